package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// choiceOption matches the end of the location of a union's option.
var choiceOption = regexp.MustCompile(`/(anyOf|oneOf)/\d+$`)

// explain puts a finding about a document into words.
func (s *Schema) explain(f finding, document any) Violation {
	v := Violation{Path: f.path, Rule: "schema"}
	if keywords := f.err.ErrorKind.KeywordPath(); len(keywords) > 0 {
		v.Rule = keywords[0]
	}
	value, found := lookup(document, f.path)
	if found {
		v.Found = shorten(encode(value))
	}
	// The object or array that holds a missing or unwanted member.
	holder, _ := lookup(document, f.err.InstanceLocation)
	sh := s.shapeAt(f.err.SchemaURL)
	size := func(got int, format string, want int) {
		v.Found, v.Message = json.RawMessage(strconv.Itoa(got)), fmt.Sprintf(format, want)
	}

	switch k := f.err.ErrorKind.(type) {
	case *kind.Required:
		v.Message = sh.missing(f.path[len(f.path)-1], holder)
		if at := choiceOption.FindStringIndex(f.err.SchemaURL); at != nil && s.shapeAt(f.err.SchemaURL[:at[0]]).choice() != "" {
			v.Message = "is missing: give " + s.shapeAt(f.err.SchemaURL[:at[0]]).choice()
		}
	case *kind.DependentRequired:
		v.Message = fmt.Sprintf("is required when %q is given", k.Prop)
	case *kind.Dependency:
		v.Message = fmt.Sprintf("is required when %q is given", k.Prop)
	case *kind.AdditionalProperties:
		v.Message = sh.unknown("member", f.path[len(f.path)-1])
	case *kind.FalseSchema:
		v.Rule, v.Message = "false", "no value is allowed here"
		if parent, ok := strings.CutSuffix(f.err.SchemaURL, "/unevaluatedProperties"); ok && len(f.path) > 0 {
			v.Rule, v.Message = "unevaluatedProperties", s.shapeAt(parent).unknown("member", f.path[len(f.path)-1])
		}
	case *badName:
		v.Message = "its name must be " + s.all(k.rule).phrase(typeString)
	case *kind.UniqueItems:
		v.Message = fmt.Sprintf("items must differ, and this repeats item %d", k.Duplicates[0])
	case *unmatched:
		return k.union.explain(v, value)
	case *kind.OneOf:
		v.Message = "it fits more than one of the forms allowed here, and must fit exactly one"
		if choice := sh.choice(); choice != "" {
			v.Message = "give " + choice + ", and only one of them"
		}
	case *kind.Not:
		v.Rule, v.Message = "not", "the schema rules this out: it must not match "+clip(sh.keyword("not").Raw)
	case *kind.MinItems:
		size(k.Got, "the number of items must be at least %d", k.Want)
	case *kind.MaxItems:
		size(k.Got, "the number of items must be at most %d", k.Want)
	case *kind.AdditionalItems:
		size(sh.prefix+k.Count, "the number of items must be at most %d", sh.prefix)
	case *kind.MinProperties:
		size(k.Got, "the number of members must be at least %d", k.Want)
	case *kind.MaxProperties:
		size(k.Got, "the number of members must be at most %d", k.Want)
	case *kind.Contains:
		v.Found, v.Message = nil, "must have an item that matches "+clip(sh.keyword("contains").Raw)
	case *kind.MinContains:
		size(len(k.Got), "at least %d items must match ", k.Want)
		v.Message += clip(sh.keyword("contains").Raw)
	case *kind.MaxContains:
		size(len(k.Got), "at most %d items may match ", k.Want)
		v.Message += clip(sh.keyword("contains").Raw)
	case *kind.MaxLength:
		v.Message = fmt.Sprintf("it must have at most %d characters, not %d", k.Want, k.Got)
	case *kind.Type:
		v.Message = "it must be " + sh.phrase(typeAny) + sh.hint(value)
	case *kind.Const, *kind.Enum:
		v.Message = oneOfMessage(sh.enum, value)
	default: // a bound, a pattern or a format
		v.Message = "it must be " + sh.phrase(typeOf(value))
	}
	return v
}

func (s *Schema) shapeAt(location string) *shape {
	return s.all(present(s.located[location])...)
}

// choice words a union whose options only require members, as in "id or title".
// It is "" for any other shape.
func (sh *shape) choice() string {
	for _, u := range sh.unions {
		if !slices.ContainsFunc(u.shapes, func(option *shape) bool { return len(option.names) > 0 || len(option.required) == 0 }) {
			return strings.Join(each(u.shapes, func(option *shape) string { return strings.Join(option.required, " with ") }), " or ")
		}
	}
	return ""
}

// explain words a value that fits none of the options by its type or tag.
func (u *union) explain(v Violation, value any) Violation {
	if _, ok := value.(map[string]any); ok && u.tag != nil {
		v.Path = slices.Concat(v.Path, u.tag.path)
		tag, found := lookup(value, u.tag.path)
		if !found {
			return Violation{v.Path, "required", nil, "is required: give " + listValues(u.tag.all)}
		}
		return Violation{v.Path, "enum", shorten(encode(tag)), oneOfMessage(u.tag.all, tag)}
	}
	var (
		values  []any
		phrases []string
		hint    string
	)
	v.Rule = "type"
	for _, option := range u.shapes {
		if option.types.has(typeOf(value)) {
			v.Rule = "enum"
		}
		if listed, finite := option.values(typeAny); finite {
			values = mergeValues(values, listed)
		} else {
			phrases, hint = merge(phrases, option.phrase(typeAny)), cmp.Or(hint, option.hint(value))
		}
	}
	if len(values) > 0 || len(phrases) == 0 {
		phrases = append(phrases, listValues(values))
	}
	v.Message = "it must be " + strings.Join(phrases, ", or ") + cmp.Or(nearValue(values, value), hint)
	return v
}

func oneOfMessage(values []any, value any) string {
	return "it must be " + listValues(values) + nearValue(values, value)
}

func nearValue(values []any, value any) string {
	texts := each(values, plain)
	if near := Nearest(plain(value), texts); near != "" {
		return fmt.Sprintf("; did you mean %s?", encode(values[slices.Index(texts, near)]))
	}
	return ""
}

// hint names the likely fix for a value of the wrong type.
func (sh *shape) hint(value any) string {
	text, _ := value.(string)
	text = strings.TrimSpace(text)
	switch t := typeOf(value); {
	case sh.enum != nil:
		return nearValue(sh.enum, value)
	case (strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{")) && sh.types.has(typeArray|typeObject) && !json.Valid([]byte(text)):
		return "; what the string holds is not valid JSON: " + syntaxError([]byte(text))
	case t.has(typeNumber|typeBoolean) && sh.types.has(typeString):
		return fmt.Sprintf("; write it in quotes, as %q", plain(value))
	case t == typeNull && sh.types.has(typeString) && sh.accepts(""):
		return `; use "" to leave it empty`
	case t != typeNull && sh.types.has(typeArray) && sh.rest().types.has(t):
		return "; put a single item in [ ]"
	}
	return ""
}

// missing words a required member that an object lacks.
func (sh *shape) missing(name string, holder any) string {
	message := "is required"
	member := sh.member(name)
	if member.types != typeAny {
		message += ": give " + member.phrase(typeAny)
	}
	if members, _ := holder.(map[string]any); len(members) <= maxViolations && len(sh.names) > 0 {
		strangers := slices.DeleteFunc(slices.Sorted(maps.Keys(members)), func(given string) bool {
			return sh.members()[given] != nil || len(given) > maxName
		})
		if near := Nearest(name, strangers); near != "" {
			message += fmt.Sprintf("; was %q meant to be %q?", near, name)
		}
	}
	return message
}

// unknown words a member or argument that the schema does not name.
func (sh *shape) unknown(noun, name string) string {
	message := "there is no such " + noun
	known := each(sh.names, clip)
	for pattern := range sh.keyword("patternProperties").ForEach {
		known = append(known, "any name matching "+clip(pattern.Str))
	}
	if len(known) == 0 {
		return message + ": none is taken here"
	}
	if near := Nearest(name, sh.names); near != "" && near != name {
		return fmt.Sprintf("%s; did you mean %q? The %ss are %s", message, near, noun, listSome(known))
	}
	return fmt.Sprintf("%s; the %ss are %s", message, noun, listSome(known))
}
