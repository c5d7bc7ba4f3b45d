package document

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// openSchema is in the style of JSON Resume: all is optional, any key is allowed and no item has an id.
const openSchema = `{"type":"object","additionalProperties":true,"$defs":{"list":{"type":["array","null"],"items":{"type":"object","additionalProperties":true,
	"properties":{"title":{"type":"string"},"highlights":{"type":"array","items":{"type":"string"}},
		"endDate":{"type":"string","pattern":"^\\d{4}$","description":"e.g. 2014"}}}}},
	"properties":{"name":{"type":"string","pattern":"^[\\p{L}\\s]+$","description":null},"work":{"$ref":"#/$defs/list"},"awards":{"$ref":"#/$defs/list"},
		"talks":{"$ref":"#/$defs/list"},"strict":{"type":"object","required":["kind"],"properties":{"kind":{"type":"string"},"items":{"$ref":"#/$defs/list"}}},
		"extra":{"type":["object","null"],"properties":{"more":{"type":"object","required":["shown"],
			"properties":{"shown":{"type":"boolean","default":true},"items":{"$ref":"#/$defs/list"}}}}}}}`

func openWorld(t *testing.T) *world {
	w := plain(t)
	w.options.Schema, w.document = compile(json.RawMessage(openSchema)), `{"name":"Ada","work":[{"title":"A"},{"title":"B","titel":1}],"talks":null,"extra":null}`
	w.restart()
	w.read()
	return w
}

func TestAnAddMakesTheAbsentArraysAndObjectsThatTheSchemaNames(t *testing.T) {
	for lines, want := range map[string][2]string{
		`add /awards/- {"title":"X"}; add /awards/- {"title":"Y"}`: {"awards", `[{"title":"X"},{"title":"Y"}]`},
		`add /awards/0 {"title":"X"}`:                              {"awards", `[{"title":"X"}]`},
		`add /talks/- {"title":"X"}`:                               {"talks", `[{"title":"X"}]`},
		`add /work/1/highlights/- "x"`:                             {"work.1.highlights", `["x"]`},
		`add /extra/more/items/- {"title":"X"}`:                    {"extra", `{"more":{"shown":true,"items":[{"title":"X"}]}}`},
		`add /strict/kind "k"`:                                     {"strict", `{"kind":"k"}`},
		`copy /work/0 /awards/-`:                                   {"[work.#,awards]", `[2,[{"title":"A"}]]`},
		`move /work/0 /talks/-`:                                    {"[work.#,talks]", `[1,[{"title":"A"}]]`},
	} {
		// The product applies the resolved patch with a library that makes no parents.
		w := openWorld(t)
		w.patch(lines)
		w.want(want[0], want[1])
	}
	w := openWorld(t)
	w.refused(`add /awrads/- {}`, `has no "awrads"`)
	w.refused(`add /extra/mroe/items/- {}`, "/extra is null")
	w.refused(`add /awards/1 {}`, `has no "awards"`)
	w.refused(`add /awards/0/title "X"`, `has no "awards"`)
	w.refused(`replace /awards/0 {}`, `has no "awards"`)
	w.refused(`add /strict/items/- {}`, "/strict/kind", "required")
	// Once item 0 is out, index 1 is no longer the item that lacks the array.
	w.refused(`move /work/0 /work/1/highlights/-`, "has no index 1")
	w.refused(`add /awards/- 5`, "must be an object")
	w.refused(`add /hobbies/- "Go"`, `add the whole array at "/hobbies"`)
}

func TestAKeyThatLooksLikeASlipGetsANoteInsideAValueToo(t *testing.T) {
	w := openWorld(t)
	const note = unknownKey + ` Did you mean "highlights"?`
	for _, c := range [][2]string{
		{`replace /work/1 {"title":"C","titel":2,"salary":1}`, ""},
		{`add /work/0/higlights ["x"]`, note},
		{`add /work/- {"title":"C","higlights":["x"]}`, "/work/2/higlights: " + note},
		{`add /awards [{"higlights":[]},{"higlights":[]}]`, "/awards/0/higlights: " + note},
	} {
		if got := w.patch(c[0]).Get("changes.0.note").Str; got != c[1] {
			t.Errorf("%s: the note is %q", c[0], got)
		}
	}
}

func TestPatternsAreMetAndExplained(t *testing.T) {
	w := openWorld(t)
	w.patch("replace /name \"山田\u3000太郎\"")
	w.refused(`add /work/0/endDate "Present"`, "or left out", "e.g. 2014")
}

func TestGuidancePromisesIDsOnlyWhereItemsHaveThem(t *testing.T) {
	for w, want := range map[*world]bool{plain(t): true, openWorld(t): false} {
		outline, _ := w.kind.SchemaView("")
		guide := w.kind.Guide(GuideNames{})
		for _, guidance := range []string{string(outline), guide, w.kind.ItemAdvice()} {
			if regexp.MustCompile(`@|\bids?\b`).MatchString(guidance) != want {
				t.Errorf("ids: want %v in %s", want, guidance)
			}
		}
		examples := regexp.MustCompile("```json\n(.*)").FindAllStringSubmatch(guide, -1)
		if len(examples) < 4 {
			t.Fatalf("too few examples: %s", guide)
		}
		for _, example := range examples {
			w.read()
			if _, err := w.try(Patch{Parts: []Part{{Operations: json.RawMessage(strings.ReplaceAll(example[1], exampleID, "b"))}}}); err != nil {
				t.Errorf("%s: %v", example[1], err)
			}
		}
	}
}

func TestManyFilledDefaultsAreNoReasonToReadAgain(t *testing.T) {
	for _, receipt := range []bool{false, true} {
		w := openWorld(t)
		w.receipt, w.normalize = receipt, strings.NewReplacer(`"X"`, `"X","highlights":[]`).Replace
		result := w.patch(fmt.Sprintf(`add /awards [%s{}]`, strings.Repeat(`{"title":"X"},`, 2*maxStored)))
		if result.Get("note").Exists() || result.Get("filled").Int() != 2*maxStored {
			t.Error(result)
		}
	}
}
