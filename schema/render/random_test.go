package render

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema/internal/lists"
)

// randomValue draws from so few names and scalars that values often fit schemas.
func randomValue(t *rapid.T, depth int) string {
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth == 0 || kind == 0:
		return rapid.SampledFrom([]string{`1`, `1.0`, `2.5`, `"a"`, `"1"`, `""`, `true`, `null`}).Draw(t, "scalar")
	case kind == 1:
		return rawjson.Array(lists.Map(make([]int, rapid.IntRange(0, 2).Draw(t, "items")), func(int) string { return randomValue(t, depth-1) }))
	}
	return someMembers(t, func() string { return randomValue(t, depth-1) })
}

func someMembers(t *rapid.T, value func() string) string {
	var members []rawjson.Member
	for _, name := range []string{"a", "b", "id"} {
		if rapid.Bool().Draw(t, name) {
			members = append(members, rawjson.Member{Name: name, Value: value()})
		}
	}
	return rawjson.Object(members...)
}

// randomSchema refers to its root only from inside a member or item.
func randomSchema(t *rapid.T, depth int) string {
	same := func() string { return randomSchema(t, depth-1) }
	child := func() string {
		if rapid.IntRange(0, 5).Draw(t, "recurse") == 5 {
			return `{"$ref":"#"}`
		}
		return same()
	}
	pick := func(texts ...string) func() string {
		return func() string { return rapid.SampledFrom(texts).Draw(t, "text") }
	}
	options := func() string {
		return rawjson.Array([]string{same(), same(), same()}[:rapid.IntRange(1, 3).Draw(t, "options")])
	}
	properties := func() string { return someMembers(t, child) }
	keywords := []string{"type", "const", "enum", "required", "additionalProperties"}
	if depth > 0 {
		keywords = append([]string{"oneOf", "anyOf", "properties", "allOf", "items", "prefixItems", "patternProperties", "not", "if", "then", "unevaluatedProperties"}, keywords...)
	}
	values := map[string]func() string{
		"type":  pick(`"object"`, `"null"`, `"string"`, `"integer"`, `"array"`, `["object","null"]`, `["number","string"]`),
		"const": func() string { return randomValue(t, 0) }, "enum": pick(`["a",1]`, `[null,"a"]`, `[{"a":1},2.5]`),
		"required": pick(`["a"]`, `["b"]`, `["a","id"]`), "additionalProperties": pick(`false`, `true`, `{"type":"integer"}`),
		"oneOf": options, "anyOf": options, "allOf": options, "prefixItems": options, "properties": properties,
		"items": child, "not": same, "if": same, "then": same, "unevaluatedProperties": pick(`false`),
		"patternProperties": func() string { return `{"^a":` + child() + `}` },
	}
	var node []rawjson.Member
	for _, keyword := range rapid.SliceOfNDistinct(rapid.SampledFrom(keywords), 0, 3, rapid.ID).Draw(t, "keywords") {
		node = append(node, rawjson.Member{Name: keyword, Value: values[keyword]()})
	}
	return rawjson.Object(node...)
}

// Our unions skip options and our resources are rewritten: neither may change a verdict.
func TestVerdictsAreTheLibrarys(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		source := randomSchema(t, 3)
		parse := func(text string) any {
			value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
			if err != nil {
				t.Fatal(err)
			}
			return value
		}
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("schema://local/root", parse(source)); err != nil {
			t.Fatal(err)
		}
		reference, s := compiler.MustCompile("schema://local/root"), compile(outer, source)
		exported := compile(outer, string(Resource(s.Root(), "")))
		for range 20 {
			doc := json.RawMessage(randomValue(t, 3))
			valid := reference.Validate(parse(string(doc))) == nil
			if got := s.Validate(doc); (got == nil) != valid {
				t.Fatalf("%s on %s: valid is %v, but got %v", source, doc, valid, got)
			}
			if got := exported.Validate(doc); (got == nil) != valid {
				t.Fatalf("the resource of %s on %s: valid is %v, but got %v", source, doc, valid, got)
			}
			if coerced := s.Root().Coerce(doc); !json.Valid(coerced) || valid && string(coerced) != string(doc) {
				t.Fatalf("%s: %s was coerced to %s", source, doc, coerced)
			}
			if got := s.Root().Resolve(doc).Validate(doc); valid && got != nil {
				t.Fatalf("%s: %s resolved to a branch that refuses it: %v", source, doc, got)
			}
		}
		for _, view := range []json.RawMessage{View(s.Root(), "id", nil), Outline(s.Root(), "id", nil), Example(s.Root(), "id", nil), Resource(s.Root(), "id")} {
			if !json.Valid(view) {
				t.Fatalf("%s gave %s", source, view)
			}
		}
		if problems := CheckPublished(Published(s)); problems != nil {
			t.Fatalf("%s was published as %s: %v", source, Published(s), problems)
		}
		compile(outer, string(Published(s)))
	})
}
