package schema

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// maxListed is how many names or values a message lists.
const maxListed = 30

// bounds are the tightest limits that a shape's parts set, as keywords of draft 2020-12.
type bounds struct {
	minimum, exclusiveMinimum, maximum, exclusiveMaximum, multipleOf *big.Rat
	minLength, maxLength, minItems, maxItems, minProperties          *big.Rat
	pattern                                                          jsonschema.Regexp
	unique                                                           bool
}

func (sh *shape) bounds() (b bounds) {
	const lower, upper = 1, -1
	tighten := func(bound **big.Rat, direction int, to *big.Rat) {
		if to != nil && (*bound == nil || to.Cmp(*bound) == direction) {
			*bound = to
		}
	}
	size := func(n *int) *big.Rat {
		if n == nil {
			return nil
		}
		return big.NewRat(int64(*n), 1)
	}
	for _, part := range sh.parts {
		tighten(&b.minimum, lower, part.Minimum)
		tighten(&b.exclusiveMinimum, lower, part.ExclusiveMinimum)
		tighten(&b.maximum, upper, part.Maximum)
		tighten(&b.exclusiveMaximum, upper, part.ExclusiveMaximum)
		tighten(&b.multipleOf, lower, part.MultipleOf)
		tighten(&b.minLength, lower, size(part.MinLength))
		tighten(&b.maxLength, upper, size(part.MaxLength))
		tighten(&b.minItems, lower, size(part.MinItems))
		tighten(&b.maxItems, upper, size(part.MaxItems))
		tighten(&b.minProperties, lower, size(part.MinProperties))
		if b.pattern == nil {
			b.pattern = part.Pattern
		}
		b.unique = b.unique || part.UniqueItems
	}
	return b
}

// phrase says which values of these types a shape allows, as in "a number from 0 to 5".
func (sh *shape) phrase(types typeSet) string {
	if types.has(typeNumber) {
		types |= typeNumber
	}
	if values, finite := sh.values(types); finite {
		return listValues(values)
	}
	return strings.Join(each((sh.types&types).list(), func(t namedType) string { return sh.as(t.set).phraseOne(t) }), " or ")
}

func (sh *shape) phraseOne(t namedType) string {
	if values, finite := sh.values(t.set); finite {
		return listValues(values)
	}
	b := sh.bounds()
	var limits []string
	limit := func(format string, bound *big.Rat) {
		if bound != nil {
			limits = append(limits, fmt.Sprintf(format, decimal(bound)))
		}
	}
	switch t.set {
	case typeString:
		if whole(b.minLength) == 1 {
			t.phrase = "a non-empty string"
		} else if whole(b.minLength) > 1 {
			limit("of at least %s characters", b.minLength)
		}
		limit("of at most %s characters", b.maxLength)
		if sh.format != "" {
			limits = append(limits, "in the format "+sh.format)
		}
		if b.pattern != nil {
			limits = append(limits, "matching "+clip(b.pattern.String()))
		}
	case typeNumber, typeInteger:
		if b.minimum != nil && b.maximum != nil {
			limit("from %s to "+decimal(b.maximum), b.minimum)
		} else {
			limit("of at least %s", b.minimum)
			limit("of at most %s", b.maximum)
		}
		limit("above %s", b.exclusiveMinimum)
		limit("below %s", b.exclusiveMaximum)
		limit("that is a multiple of %s", b.multipleOf)
	case typeObject:
		if len(sh.required) > 0 {
			limits = append(limits, "with "+listSome(sh.required))
		}
	case typeArray:
		if items := sh.rest().types; items != typeAny && items != 0 && sh.prefix == 0 {
			limits = append(limits, "in which each item is "+items.phrase())
		}
	}
	return strings.TrimSpace(t.phrase + " " + strings.Join(limits, " and "))
}

// whole returns a bound on a size, or 0 if there is none.
func whole(bound *big.Rat) int {
	if bound == nil {
		return 0
	}
	return int(bound.Num().Int64())
}

func listValues(values []any) string {
	texts := each(values, func(value any) string { return clip(encode(value)) })
	switch len(values) {
	case 0:
		return "left out"
	case 1:
		return texts[0]
	}
	return "one of " + listSome(texts)
}

func listSome(texts []string) string {
	if more := len(texts) - maxListed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(texts[:maxListed], ", "), more)
	}
	return strings.Join(texts, ", ")
}

// plain writes a value as JSON, but a string without its quotes.
func plain(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return encode(value)
}
