package openapi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Shape is a place in a document, mostly a schema, read as it was written.
// The zero Shape is a place that holds nothing.
type Shape struct {
	doc *Document
	ref string
	raw string
}

// Member is a property of an object's schema.
type Member struct {
	Name     string
	Required bool
	Shape    Shape
}

var (
	escapeStep   = strings.NewReplacer("~", "~0", "/", "~1", "%", "%25")
	unescapeStep = strings.NewReplacer("~1", "/", "~0", "~")
)

// IsZero reports whether there is nothing at this place.
func (s Shape) IsZero() bool { return s.raw == "" }

// Ref is the reference that Document.Schema takes for this schema.
func (s Shape) Ref() string { return s.core().ref }

// Is reports whether the schema describes values of this JSON type.
func (s Shape) Is(jsonType string) bool {
	for _, part := range s.parts() {
		if declared := part.get("type"); declared.Exists() {
			return slices.Contains(texts(declared), jsonType)
		}
		if part.get("properties").Exists() || part.get("items").Exists() {
			return jsonType == "object" && part.get("properties").Exists() || jsonType == "array" && part.get("items").Exists()
		}
	}
	return false
}

// Keyword returns the JSON of one of the schema's keywords, or "".
func (s Shape) Keyword(name string) string {
	for _, part := range append([]Shape{s}, s.parts()...) {
		if value := part.child(name); !value.IsZero() {
			return value.raw
		}
	}
	return ""
}

// Items is the schema of an array's items.
func (s Shape) Items() Shape {
	for _, part := range s.parts() {
		if items := part.child("items"); !items.IsZero() {
			return items
		}
	}
	return Shape{}
}

// Variants lists the branches of a union, or else the schema itself.
func (s Shape) Variants() []Shape {
	for _, part := range s.parts() {
		if branches := part.branches(); len(branches) > 1 {
			return branches
		}
	}
	return []Shape{s}
}

// Members lists an object's properties, with those of its allOf. Of a
// property that is declared twice it gives the last declaration that says what it holds.
func (s Shape) Members() []Member {
	var members []Member
	var required []string
	for _, part := range s.parts() {
		required = append(required, texts(part.get("required"))...)
		for name, shape := range part.child("properties").children {
			if i := slices.IndexFunc(members, func(m Member) bool { return m.Name == name }); i < 0 {
				members = append(members, Member{Name: name, Shape: shape})
			} else if shape.Keyword("type") != "" || len(shape.parts()) > 1 {
				members[i].Shape = shape
			}
		}
	}
	for i := range members {
		members[i].Required = slices.Contains(required, members[i].Name)
	}
	return members
}

// parts lists the schemas that all apply here: those behind $ref, allOf, and
// a union's only branch besides null, and then this one.
func (s Shape) parts() []Shape {
	var parts []Shape
	var seen []string
	var visit func(Shape)
	visit = func(s Shape) {
		if s.IsZero() || slices.Contains(seen, s.ref) {
			return
		}
		seen = append(seen, s.ref)
		target, _ := s.target() // A broken $ref is reported when the schema is written.
		visit(target)
		for _, part := range s.child("allOf").children {
			visit(part)
		}
		if branches := s.branches(); len(branches) == 1 {
			visit(branches[0])
		}
		parts = append(parts, s)
	}
	visit(s)
	return parts
}

// branches lists a union's branches, but for null and those that nothing satisfies.
func (s Shape) branches() []Shape {
	var branches []Shape
	for _, keyword := range []string{"anyOf", "oneOf"} {
		for _, branch := range s.child(keyword).children {
			if branch.get("type").Str != "null" && !branch.impossible() {
				branches = append(branches, branch)
			}
		}
	}
	return branches
}

// impossible recognizes how generators describe the absence of a body.
func (s Shape) impossible() bool {
	union := s.get("anyOf").Array()
	return s.raw == "false" || s.get("not").Raw == "{}" ||
		len(union) > 0 && !slices.ContainsFunc(union, func(branch gjson.Result) bool { return branch.Get("not").Raw != "{}" })
}

// core is the one schema that this one only wraps, or else itself.
func (s Shape) core() Shape {
	var described []Shape
	for _, part := range s.parts() {
		if part.get("properties").Exists() || part.get("items").Exists() {
			described = append(described, part)
		}
	}
	if len(described) == 1 {
		return described[0]
	}
	if resolved, err := s.resolve(); err == nil {
		return resolved
	}
	return s
}

// get reads a keyword, or a path of keywords.
func (s Shape) get(keyword string) gjson.Result { return gjson.Get(s.raw, keyword) }

// child is the member with this name, whatever characters the name has.
func (s Shape) child(name string) Shape {
	if raw := s.get(gjson.Escape(name)).Raw; raw != "" {
		return s.at(name, raw)
	}
	return Shape{}
}

func (s Shape) at(name, raw string) Shape {
	return Shape{s.doc, s.ref + "/" + escapeStep.Replace(name), raw}
}

// children iterates over an object's members or an array's items.
func (s Shape) children(yield func(string, Shape) bool) {
	value := gjson.Parse(s.raw)
	if value.Type != gjson.JSON {
		return
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if value.IsArray() {
			key.Str = strconv.Itoa(int(key.Num))
		}
		return yield(key.Str, s.at(key.Str, member.Raw))
	})
}

// target is what this place's $ref points to, and is zero if it has none.
func (s Shape) target() (Shape, error) {
	ref := s.get("$ref")
	if ref.Type != gjson.String {
		return Shape{}, nil
	}
	if !strings.HasPrefix(ref.Str, "#") {
		return Shape{}, fmt.Errorf("the $ref %q is outside the document and is not fetched: bundle the document into one file", ref.Str)
	}
	if target := s.doc.find(ref.Str); !target.IsZero() && ref.Str != "#" {
		return target, nil
	}
	// A JSON Schema that was pasted in still refers from its own root.
	for base := s.ref; strings.Contains(base, "/"); base = base[:strings.LastIndexByte(base, '/')] {
		root := s.doc.find(base)
		if slices.ContainsFunc([]string{"$id", "$schema", "$defs", "definitions"}, func(k string) bool { return root.get(k).Exists() }) {
			if target := s.doc.find(base + ref.Str[1:]); !target.IsZero() {
				return target, nil
			}
		}
	}
	return Shape{}, fmt.Errorf("the $ref %q points to nothing in the document", ref.Str)
}

// resolve follows $ref to the end, leaving aside what stands beside it.
func (s Shape) resolve() (Shape, error) {
	for range maxDepth {
		target, err := s.target()
		if err != nil {
			return Shape{}, err
		}
		if target.IsZero() {
			return s, nil
		}
		s = target
	}
	return Shape{}, fmt.Errorf("the $ref at %s leads only back to itself", s.ref)
}

// texts reads a string or a list of them.
func texts(value gjson.Result) []string {
	var list []string
	for _, item := range value.Array() {
		if item.Type == gjson.String {
			list = append(list, item.Str)
		}
	}
	return list
}
