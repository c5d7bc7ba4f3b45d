package render

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestView(t *testing.T) {
	s := library(t)
	const id = `"id":{"type":"string","description":"` + idNote + `"}`
	for path, want := range map[string]string{
		"/owner":  `{"type":["object","null"],"properties":{"id":{"type":"string","description":"A UUID."}},"required":["id"]}`,
		"/counts": `{"type":"object","additionalProperties":{"type":"integer"}}`,
		"/extras": `{"type":"object","properties":{"note":{"type":"string"}},"patternProperties":{"^x-":{"type":"boolean"}}}`,
		"/place":  `{"type":"array","minItems":2,"prefixItems":[{"type":"number"},{"type":"string"}],"items":{"not":{}}}`,
		"/shelves/-": `{"type":"object","properties":{` + id + `,"name":{"type":"string"},"level":{"type":"integer","minimum":0,"maximum":5,"default":1},` +
			`"shelves":{"type":"array","items":{"type":"object","description":"Nests: it has the same form as the one that holds it."}}},"required":["name"]}`,
		"/blocks/-": `{"type":"object","properties":{` + id + `},"anyOf":[` +
			`{"properties":{"body":{"type":"string"},"kind":{"const":"quote"}},"required":["body","kind"]},` +
			`{"properties":{"body":{"type":"array","items":{"type":"integer"}},"ordered":{"type":"boolean"},"kind":{"enum":["list","steps"]}},"required":["body","kind"]}]}`,
		"/blocks/-/body": `{"type":["string","array"],"anyOf":[{"title":"kind=quote","type":"string"},{"title":"kind=list|steps","type":"array","items":{"type":"integer"}}]}`,
	} {
		if got := string(View(at(s, path), "id", nil)); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", path, got, want)
		}
	}
}

func TestViewsOfReactiveResumeKeepWhatMatters(t *testing.T) {
	s, _ := reactiveResume(t)
	for _, test := range []struct{ path, query, want string }{
		{"/sections/skills/items/-", "properties.level.maximum", "5"},
		{"/sections/experience/items/-", "properties.description.description", "HTML"},
		{"/sections/experience/items/-", "properties.roles.items.required", `["position","period","description"]`},
		{"/sections/skills", "properties.items.items.properties.@keys", `["id","hidden","icon","iconColor","name","proficiency","level","keywords"]`},
		{"/customSections/-", "properties.type.enum.#", "14"},
		{"/customSections/0/items/-", `anyOf.#(title=="type=cover-letter").description`, "recipient"},
		{"/metadata", "properties.page.description", "Members: gapX"},
	} {
		view := View(at(s, test.path), "id", nil)
		if got := gjson.GetBytes(view, test.query).String(); !strings.Contains(got, test.want) {
			t.Errorf("%s: %s is %q in %s", test.path, test.query, got, view)
		}
	}
}

func TestViewsOfMultiplyingUnionsEnd(t *testing.T) {
	choice := `{"anyOf":[{"items":{"$ref":"#"}},{"prefixItems":[{"$ref":"#"}]},{"minItems":2}]}`
	n := compile(t, `{"type":"array","allOf":[`+strings.Repeat(choice+",", 9)+choice+`]}`).Root()
	if view := View(n, "id", nil); len(view) > 2*maxView || gjson.GetBytes(view, "type").Str != "array" {
		t.Error(string(view))
	}
}

func TestViewsOfAHugeObjectStaySmall(t *testing.T) {
	n := compile(t, many(2000, `{"type":"string"}`)).Root()
	if view, outline := View(n, "id", nil), Outline(n, "id", nil); len(view) > maxView || len(outline) > maxOutline || !strings.Contains(string(view), "field0") {
		t.Errorf("%s\n%s", view, outline)
	}
}

func TestViewNamesARepeatedPatternOnce(t *testing.T) {
	n := compile(t, `{"type":"object","patternProperties":{"^a":{}},"allOf":[{"patternProperties":{"^a":{}}}]}`).Root()
	if got := string(View(n, "id", nil)); got != `{"type":"object","patternProperties":{"^a":{}}}` {
		t.Error(got)
	}
}
