package openapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// bundle writes schemas of any OpenAPI version as JSON Schema 2020-12, and
// gathers what they refer to under $defs.
type bundle struct {
	out []byte
	err error
	// forRequest leaves out the properties that are readOnly.
	forRequest bool
	// refs has the new reference for each place that is referred to.
	refs    map[string]string
	names   map[string]bool
	pending []Member
	depth   int
}

func newBundle(forRequest bool) *bundle {
	return &bundle{forRequest: forRequest, refs: map[string]string{}, names: map[string]bool{}}
}

// standalone writes one schema with all that it refers to.
func standalone(root Shape) (json.RawMessage, error) {
	b := newBundle(false)
	if target, _ := root.target(); target.IsZero() {
		b.refs[root.ref] = "#"
	}
	b.object(root, b.unwrapped(root, ""), nil)
	return b.finish()
}

// finish adds $defs to the object that has been written.
func (b *bundle) finish() (json.RawMessage, error) {
	if len(b.pending) > 0 {
		b.out = append(appendKey(b.out[:len(b.out)-1], "$defs"), '{')
		for i := 0; i < len(b.pending); i++ {
			b.out = appendKey(b.out, b.pending[i].Name)
			b.schema(b.pending[i].Shape, nil)
		}
		b.out = append(b.out, "}}"...)
	}
	return b.out, b.err
}

// unwrapped is keywordsOf with a mere $ref replaced by its target's keywords,
// so that a reader sees the type at once, and with this description if there is one.
func (b *bundle) unwrapped(s Shape, description string) keywords {
	var outer keywords
	if description != "" {
		outer = keywords{{"description", Shape{raw: string(appendString(nil, description))}}}
	}
	if _, err := s.resolve(); err != nil {
		b.err = cmp.Or(b.err, err)
		return nil
	}
	for {
		own := slices.DeleteFunc(keywordsOf(s), func(k keyword) bool { return outer.get(k.name) != "" })
		target, _ := s.target()
		if !strings.HasPrefix(target.raw, "{") || slices.ContainsFunc(own, func(k keyword) bool { return k.name != "$ref" && !annotations[k.name] }) {
			return append(own, outer...)
		}
		s, outer = target, append(slices.DeleteFunc(own, func(k keyword) bool { return k.name == "$ref" }), outer...)
	}
}

// schema writes a schema. omitted names the properties that the schemas beside it in an allOf leave out.
func (b *bundle) schema(s Shape, omitted []string) {
	if b.depth++; b.depth > maxDepth {
		b.err = cmp.Or(b.err, fmt.Errorf("a schema nests more than %d deep", maxDepth))
	} else if s.raw == "true" || s.raw == "false" {
		b.out = append(b.out, s.raw...)
	} else {
		b.object(s, keywordsOf(s), omitted)
	}
	b.depth--
}

func (b *bundle) object(s Shape, list keywords, omitted []string) {
	if b.forRequest && (list.get("properties") != "" || list.get("allOf") != "" || list.get("required") != "") {
		for _, member := range s.Members() {
			if member.Shape.Keyword("readOnly") == "true" {
				omitted = append(slices.Clip(omitted), member.Name)
			}
		}
	}
	nullable := list.get("nullable") == "true" || list.get("x-nullable") == "true"
	b.out = append(b.out, '{')
	if nullable && slices.ContainsFunc(list, func(k keyword) bool { return holdsList[k.name] || k.name == "$ref" || k.name == "const" }) {
		// A second type would not get null past these.
		b.out = append(b.out, `"anyOf":[{`...)
		for _, k := range list {
			if !annotations[k.name] {
				b.keyword(k, list, omitted, false)
			}
		}
		b.out = append(b.out, `},{"type":"null"}]`...)
		list = slices.DeleteFunc(list, func(k keyword) bool { return !annotations[k.name] })
	}
	for _, k := range list {
		b.keyword(k, list, omitted, nullable)
	}
	b.out = append(b.out, '}')
}

func (b *bundle) keyword(k keyword, list keywords, omitted []string, nullable bool) {
	name, raw := modernize(k.name, k.value.raw, list, nullable)
	switch {
	case raw == "":
	case name == "$ref":
		b.out = appendString(appendKey(b.out, name), b.reference(k.value))
	case name == "required":
		b.out = appendNames(b.out, name, slices.DeleteFunc(texts(gjson.Parse(raw)), func(n string) bool { return slices.Contains(omitted, n) }))
	case holdsSchema[name]:
		b.out = appendKey(b.out, name)
		b.schema(k.value, nil)
	case holdsList[name]:
		if name == "prefixItems" {
			omitted = nil
		}
		b.out = append(appendKey(b.out, name), '[')
		for _, item := range k.value.children {
			b.out = appendComma(b.out)
			b.schema(item, omitted)
		}
		b.out = append(b.out, ']')
	case holdsMap[name]:
		b.out = append(appendKey(b.out, name), '{')
		for key, member := range k.value.children {
			if !slices.Contains(omitted, key) {
				b.out = appendKey(b.out, key)
				b.schema(member, nil)
			}
		}
		b.out = append(b.out, '}')
	default:
		b.out = append(appendKey(b.out, name), raw...)
	}
}

// reference returns what a $ref becomes, and queues its target.
func (b *bundle) reference(value Shape) string {
	holder := Shape{value.doc, strings.TrimSuffix(value.ref, "/$ref"), `{"$ref":` + value.raw + "}"}
	if _, err := holder.resolve(); err != nil {
		b.err = cmp.Or(b.err, err)
		return ""
	}
	target, _ := holder.target()
	if b.refs[target.ref] == "" {
		name := notInArgumentName.ReplaceAllString(target.ref[strings.LastIndexByte(target.ref, '/')+1:], "_")
		name = freeName(name, func(name string) bool { return b.names[name] })
		b.names[name], b.refs[target.ref] = true, "#/$defs/"+name
		b.pending = append(b.pending, Member{Name: name, Shape: target})
	}
	return b.refs[target.ref]
}

// appendNames adds a list of distinct names to an open object, unless it is empty.
func appendNames(out []byte, key string, names []string) []byte {
	if len(names) == 0 {
		return out
	}
	out = append(appendKey(out, key), '[')
	for i, name := range names {
		if !slices.Contains(names[:i], name) {
			out = appendString(appendComma(out), name)
		}
	}
	return append(out, ']')
}
