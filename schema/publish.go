package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"slices"
	"sort"
	"strings"
)

// maxPublished is the size, in bytes, that a tool's input schema stays under.
const maxPublished = 4000

// Clients refuse a node with no type, or guess that it is a string, so "any
// value" is spelled out.
const (
	anyItem  = `{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"object"},{"type":"null"}`
	anyValue = `[` + anyItem + `,{"type":"array","items":{"anyOf":[` + anyItem + `]}}]`
)

// wellKnownFormats are those that clients' validators do not stumble over.
var wellKnownFormats = []string{"date-time", "date", "time", "email", "uri", "uuid"}

// Published returns the schema as tools/list gives it: a plain object at the
// root, no references, one type a node, items for every array, and the variants
// of a union as one flat object. A large schema loses depth, then descriptions.
// Arguments still validates against the whole one.
func (s *Schema) Published() json.RawMessage { return slices.Clone(s.published()) }

func publish(root *shape) json.RawMessage {
	for _, p := range []publisher{{prose: math.MaxInt}, {prose: 200}, {prose: 60}, {}, {bare: true}} {
		text, _ := deepest(maxPublished, func(depth int) string { return p.root(root, root.names, depth) })
		if len(text) < maxPublished {
			return json.RawMessage(text)
		}
	}
	// Too many arguments even to name: keep the required ones, then the first.
	names := merge(slices.Clone(root.required), root.names...)
	keep := sort.Search(len(names), func(n int) bool { return len(publisher{bare: true}.root(root, names[:n+1], 1)) >= maxPublished })
	return json.RawMessage(publisher{bare: true}.root(root, names[:keep], 1))
}

// deepest renders ever deeper, from depth 1, while the text grows and stays under a size.
func deepest(size int, render func(depth int) string) (text string, depth int) {
	for text, depth = render(1), 1; len(text) < size; depth++ {
		deeper := render(depth + 1)
		if deeper == text || len(deeper) >= size {
			break
		}
		text = deeper
	}
	return text, depth
}

// publisher renders a published schema at one level of detail.
type publisher struct {
	prose int  // the longest description, in bytes
	bare  bool // types only
	path  []*shape
}

func (p publisher) root(sh *shape, names []string, depth int) string {
	p.path = []*shape{sh}
	node := object{`"type":"object"`}
	p.properties(&node, sh, names, depth)
	if sh.open || len(names) < len(sh.names) {
		node.add("additionalProperties", "true")
	}
	return node.String()
}

func (p publisher) properties(node *object, sh *shape, names []string, depth int) {
	var (
		properties object
		required   []string
	)
	for _, name := range names {
		if member := sh.member(name); member.types != 0 {
			properties.add(name, p.node(member, depth-1))
			if sh.requires(name) {
				required = append(required, quote(name))
			}
		}
	}
	node.add("properties", properties.String())
	if required != nil {
		node.add("required", array(required))
	}
}

func (p publisher) node(sh *shape, depth int) string {
	looped := sh.repeats(p.path)
	if looped {
		depth = 0
	}
	p.path = append(slices.Clip(p.path), sh)

	var node object
	switch types := sh.likelyTypes(); {
	case types == typeAny || types == 0:
		node.add("anyOf", anyValue)
	case len(types.list()) == 1:
		node = p.typed(sh, types.list()[0], depth, looped)
	default:
		node.add("anyOf", array(each(types.list(), func(t namedType) string { return p.typed(sh.as(t.set), t, depth, looped).String() })))
	}
	numbers := "" // Gemini takes an enum of strings only
	if values, finite := sh.values(typeNumber); finite && len(values) > 0 {
		numbers = abridge("As a number, "+listValues(values)+".", p.prose)
	}
	node.describe(abridge(sh.description(), p.prose), numbers)
	if !p.bare && sh.fallback != "null" && len(sh.fallback) <= maxName {
		node.add("default", sh.fallback)
	}
	return node.String()
}

func (p publisher) typed(sh *shape, t namedType, depth int, looped bool) object {
	node := object{`"type":` + quote(t.name)}
	switch {
	case t.set == typeArray && (looped || sh.prefix > 0 || sh.rest().likelyTypes() == typeAny):
		node.add("items", `{"anyOf":[`+anyItem+`]}`)
	case t.set == typeArray:
		node.add("items", p.node(sh.rest(), depth))
	case t.set == typeObject && depth > 0 && len(sh.names) > 0:
		p.properties(&node, sh, sh.names, depth)
	case t.set == typeObject && depth > 0 && sh.extra().likelyTypes() != typeAny:
		node.add("additionalProperties", p.node(sh.extra(), depth-1))
	}
	if p.bare {
		return node
	}
	b := sh.bounds()
	if t.set == typeString {
		// A list that would crowd out all else is left to the error message.
		if values, finite := sh.values(typeString); finite && len(encode(values)) < maxPublished/2 {
			node.add("enum", encode(values))
		}
		if slices.Contains(wellKnownFormats, sh.format) {
			node.add("format", quote(sh.format))
		}
		if b.pattern != nil && !backtracks(b.pattern) && len(b.pattern.String()) <= maxName {
			node.add("pattern", quote(b.pattern.String()))
		}
	}
	b.addTo(&node, t.set)
	return node
}

// addTo writes the inclusive bounds that concern these types.
func (b bounds) addTo(node *object, types typeSet) {
	if types.has(typeString) {
		node.bound("minLength", b.minLength)
		node.bound("maxLength", b.maxLength)
	}
	if types.has(typeNumber) {
		node.bound("minimum", b.minimum)
		node.bound("maximum", b.maximum)
	}
	if types.has(typeArray) {
		node.bound("minItems", b.minItems)
		node.bound("maxItems", b.maxItems)
	}
}

// safeInteger is the bound that generators give to every integer. It tells a model nothing.
var safeInteger = big.NewRat(1<<53-1, 1)

func (o *object) bound(name string, bound *big.Rat) {
	if bound != nil && new(big.Rat).Abs(bound).Cmp(safeInteger) < 0 {
		o.add(name, decimal(bound))
	}
}

// repeats reports whether a shape is one of those that hold it, even behind
// another reference.
func (sh *shape) repeats(holders []*shape) bool {
	return slices.ContainsFunc(holders, func(holder *shape) bool {
		return holder == sh || len(sh.names) > 0 && maps.Equal(sh.members(), holder.members())
	})
}

// likelyTypes takes a schema that has properties or items, but no type, at its word.
func (sh *shape) likelyTypes() typeSet {
	switch {
	case sh.types != typeAny:
		return sh.types
	case len(sh.names) > 0:
		return typeObject
	case sh.prefix > 0 || sh.rest() != anything:
		return typeArray
	}
	return typeAny
}

func (sh *shape) description() string {
	return strings.TrimSpace(cmp.Or(sh.keyword("description").Str, sh.keyword("title").Str))
}

// abridge cuts prose to a size, at the end of a sentence if there is one.
func abridge(text string, size int) string {
	if len(text) <= size {
		return text
	}
	if end := strings.LastIndex(text[:size], ". "); end > 0 {
		return text[:end+1]
	}
	if end := strings.LastIndex(text[:size], " "); end > 0 {
		return text[:end] + "…"
	}
	return ""
}
