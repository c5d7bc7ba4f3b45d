package render

import (
	"slices"
	"strconv"
	"testing"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// everyNode visits each place below a node, in every branch of its unions.
func everyNode(n schema.Node, path string, holders []*schema.Shape, visit func(path string, n schema.Node)) {
	sh := n.Shape()
	if sh.Types == 0 || slices.Contains(holders, sh) {
		return
	}
	visit(path, n)
	holders = append(slices.Clip(holders), sh)
	for _, u := range sh.Unions {
		for i, option := range u.Options {
			everyNode(n.With(option), path+"("+strconv.Itoa(i)+")", holders, visit)
		}
	}
	for _, name := range n.Properties() {
		everyNode(n.Child(name, nil), path+"/"+name, holders, visit)
	}
	if slices.Contains(n.Types(), "array") {
		everyNode(n.Child("0", nil), path+"/0", holders, visit)
	}
}

// withIDs gives an id to each item that needs one, and fails if it has one already.
func withIDs(t *testing.T, n schema.Node, value string) string {
	if !rawjson.IsContainer(value) {
		return value
	}
	text := rawjson.Rewrite(value, func(token, child string) string { return withIDs(t, n.Child(token, []byte(value)), child) })
	if !n.IsItem() || !rawjson.IsObject(value) || !slices.Contains(n.Required(), "id") {
		return text
	}
	if rawjson.Get(value, "id") != "" {
		t.Errorf("%s has an id", text)
	}
	return rawjson.Object(append(rawjson.Members(text), member("id", `"1"`))...)
}

func checkEveryNode(t *testing.T, s *schema.Schema) (nodes int) {
	everyNode(s.Root(), "", nil, func(path string, n schema.Node) {
		nodes++
		example, view := Example(n, "id", nil), View(n, "id", nil)
		if got := n.Validate([]byte(withIDs(t, n, string(example)))); got != nil {
			t.Errorf("%s: %s: %s", path, example, lines(got))
		}
		if size := len(view) + len(example); path != "" && size > maxView {
			t.Errorf("%s takes %d bytes", path, size)
		}
		if n.IsItem() {
			for _, source := range [][]byte{view, Resource(n, "id")} {
				if got := compile(t, string(source)).Validate(example); got != nil {
					t.Errorf("%s: %s refuses %s: %s", path, source, example, lines(got))
				}
			}
		}
	})
	return nodes
}

func TestEveryNodeHasAValidExampleAndASmallView(t *testing.T) {
	t.Run("library", func(t *testing.T) { checkEveryNode(t, library(t)) })
	t.Run("reactive-resume", func(t *testing.T) {
		s, _ := reactiveResume(t)
		if nodes := checkEveryNode(t, s); nodes < 600 {
			t.Errorf("only %d nodes were visited", nodes)
		}
	})
}

func TestExample(t *testing.T) {
	for source, want := range map[string]string{
		`{"type":"string","minLength":6}`:                                                                     `"Textxx"`,
		`{"type":"string","minLength":1,"maxLength":2}`:                                                       `"T"`,
		`{"type":"string","pattern":"^#[0-9a-f]{6}$"}`:                                                        `"#aaaaaa"`,
		`{"type":"string","pattern":"^(?=.*\\d)","examples":["a1"]}`:                                          `"a1"`,
		`{"type":"string","format":"email"}`:                                                                  `"name@example.com"`,
		`{"type":"integer","exclusiveMinimum":7,"multipleOf":5}`:                                              `10`,
		`{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":1}`:                                         `0.5`,
		`{"type":"integer","exclusiveMaximum":0}`:                                                             `-1`,
		`{"type":"integer","minimum":2,"default":1}`:                                                          `2`,
		`{"enum":["a","b"],"default":"b"}`:                                                                    `"b"`,
		`{"minItems":2,"uniqueItems":true,"items":{"type":"integer"}}`:                                        `[0,1]`,
		`{"type":"array","contains":{"const":3}}`:                                                             `[3]`,
		`{"required":["id"],"properties":{"id":{"type":"string"},"b":{}}}`:                                    `{"id":""}`,
		`{"items":{"required":["id"],"properties":{"id":{"type":"string"}}}}`:                                 `[{}]`,
		`{"type":["object","null"],"required":["next"],"properties":{"next":{"$ref":"#"}}}`:                   `{"next":null}`,
		`{"properties":{"a":{"const":1},"b":{"const":2}},"required":["a"],"if":{},"then":{"required":["b"]}}`: `{"a":1,"b":2}`,
	} {
		if got := string(Example(compile(t, source).Root(), "id", nil)); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}
