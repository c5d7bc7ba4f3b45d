package schema

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"
)

func TestAUnionReportsTheBranchThatWasMeant(t *testing.T) {
	const (
		nested = `{"oneOf":[
			{"required":["a","meta"],"properties":{"a":{"type":"string"},"meta":{"type":"object","required":["v"],"properties":{"v":{"const":1}}}}},
			{"required":["b","meta"],"properties":{"b":{"type":"string"},"meta":{"type":"object","required":["v"],"properties":{"v":{"const":2}}}}}]}`
		untagged = `{"anyOf":[
			{"type":"object","required":["url"],"properties":{"url":{"type":"string"}}},
			{"type":"object","required":["street","city"],"properties":{"street":{"type":"string"},"city":{"type":"string"},"zip":{"type":"string"}}}]}`
		choice = `{"oneOf":[{"required":["id"]},{"required":["title"]}]}`
	)
	blocks := at(compile(t, library), "/blocks/0")
	root := func(source string) Node { return compile(t, source).Root() }
	for _, test := range []struct {
		node      Node
		doc, want string
	}{
		{blocks, `{"id":"1","kind":"steps","body":[1,true]}`, `/body/1: found true, but it must be a whole number`},
		{blocks, `{"id":"1","kind":"quote","body":[1],"ordered":true}`, `/body: found [1], but it must be a string`},
		{blocks, `{"id":"1","kind":"qoute","body":""}`, `/kind: found "qoute", but it must be one of "quote", "list", "steps"; did you mean "quote"?`},
		{blocks, `{"id":"1","body":""}`, `/kind: is required: give one of "quote", "list", "steps"`},
		{root(nested), `{"a":"","meta":{"v":2.0}}`, `/b: is required: give a string`},
		{root(nested), `{"a":"","meta":{"v":3}}`, `/meta/v: found 3, but it must be one of 1, 2`},
		{root(untagged), `{"street":"","zip":""}`, `/city: is required: give a string`},
		{root(choice), `{}`, `/id: is missing: give id or title`},
		{root(choice), `{"id":1,"title":2}`, `found {"id":1,"title":2}, but give id or title, and only one of them`},
		{root(`{"anyOf":[{"type":"integer","maximum":3},{"type":"null"}]}`), `4`, `found 4, but it must be a whole number of at most 3`},
		{root(`{"anyOf":[{"type":"integer"},{"const":"auto"},{"const":"none"}]}`), `"Auto"`, `found "Auto", but it must be a whole number, or one of "auto", "none"; did you mean "auto"?`},
	} {
		if got := lines(test.node.Validate([]byte(test.doc))); got != test.want {
			t.Errorf("%s\n got: %s\nwant: %s", test.doc, got, test.want)
		}
	}
}

// randomValue draws from so few names and scalars that values often fit schemas.
func randomValue(t *rapid.T, depth int) string {
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth == 0 || kind == 0:
		return rapid.SampledFrom([]string{`1`, `1.0`, `2.5`, `"a"`, `"1"`, `""`, `true`, `null`}).Draw(t, "scalar")
	case kind == 1:
		return array(each(make([]int, rapid.IntRange(0, 2).Draw(t, "items")), func(int) string { return randomValue(t, depth-1) }))
	}
	return someMembers(t, func() string { return randomValue(t, depth-1) })
}

func someMembers(t *rapid.T, value func() string) string {
	var members object
	for _, name := range []string{"a", "b", "id"} {
		if rapid.Bool().Draw(t, name) {
			members.add(name, value())
		}
	}
	return members.String()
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
		return array([]string{same(), same(), same()}[:rapid.IntRange(1, 3).Draw(t, "options")])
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
	var node object
	for _, keyword := range rapid.SliceOfNDistinct(rapid.SampledFrom(keywords), 0, 3, rapid.ID).Draw(t, "keywords") {
		node.add(keyword, values[keyword]())
	}
	return node.String()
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
		if err := compiler.AddResource(rootURL, parse(source)); err != nil {
			t.Fatal(err)
		}
		reference, s := compiler.MustCompile(rootURL), compile(outer, source)
		exported := compile(outer, string(s.Root().Resource("")))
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
		for _, view := range []json.RawMessage{s.Root().View("id"), s.Root().Outline("id"), s.Root().Example("id"), s.Root().Resource("id")} {
			if !json.Valid(view) {
				t.Fatalf("%s gave %s", source, view)
			}
		}
		if problems := CheckPublished(s.Published()); problems != nil {
			t.Fatalf("%s was published as %s: %v", source, s.Published(), problems)
		}
		compile(outer, string(s.Published()))
	})
}
