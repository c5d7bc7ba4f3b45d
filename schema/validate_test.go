package schema

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestViolationsSayWhatWouldWork(t *testing.T) {
	for _, test := range []struct{ schema, doc, want string }{
		{`{"type":"number","minimum":0,"maximum":5}`, `9`, `found 9, but it must be a number from 0 to 5`},
		{`{"maximum":0.5}`, `21000000.10`, `found 21000000.10, but it must be a number of at most 0.5`},
		{`{"type":"string"}`, `2024`, `found 2024, but it must be a string; write it in quotes, as "2024"`},
		{`{"type":"string"}`, `null`, `found null, but it must be a string; use "" to leave it empty`},
		{`{"type":"array","items":{"type":"string"}}`, `"<a>"`, `found "<a>", but it must be an array in which each item is a string; put a single item in [ ]`},
		{`{"type":"string","minLength":1}`, `""`, `found "", but it must be a non-empty string`},
		{`{"maxLength":2}`, `"abc"`, `found "abc", but it must have at most 2 characters, not 3`},
		{`{"pattern":"^a+$"}`, `"b"`, `found "b", but it must be a string matching ^a+$`},
		{`{"pattern":"^(?!x)"}`, `"x"`, `found "x", but it must be a string matching ^(?!x)`},
		{`{"pattern":"^(?!x)"}`, `"y"`, ``},
		{`{"enum":["a4","letter"]}`, `"A4"`, `found "A4", but it must be one of "a4", "letter"; did you mean "a4"?`},
		{`{"const":null}`, `1`, `found 1, but it must be null`},
		{`{"maxItems":1}`, `[1,2]`, `found 2, but the number of items must be at most 1`},
		{`{"uniqueItems":true}`, `[1,2,1.0]`, `/2: found 1.0, but items must differ, and this repeats item 0`},
		{`{"contains":{"const":1}}`, `[2,3]`, `must have an item that matches {"const":1}`},
		{`{"not":{"const":1}}`, `1`, `found 1, but the schema rules this out: it must not match {"const":1}`},
		{`{"dependentRequired":{"a":["b"]}}`, `{"a":1}`, `/b: is required when "a" is given`},
		{`{"properties":{"a":{},"b":{"type":"boolean"}},"required":["a","b"]}`, `{}`, "/a: is required\n/b: is required: give true or false"},
		{`{"properties":{"name":{}},"required":["name"]}`, `{"anme":1}`, `/name: is required; was "anme" meant to be "name"?`},
		{`{"properties":{"name":{},"url":{}},"additionalProperties":false}`, `{"nme":1,"z":2}`,
			"/nme: found 1, but there is no such member; did you mean \"name\"? The members are name, url\n/z: found 2, but there is no such member; the members are name, url"},
		{`{"allOf":[{"properties":{"name":{}}}],"unevaluatedProperties":false}`, `{"nme":1}`, `/nme: found 1, but there is no such member; did you mean "name"? The members are name`},
		{`{"items":{"propertyNames":{"pattern":"^a"}}}`, `[{"b":1},{"a":1}]`, `/0/b: found 1, but its name must be a string matching ^a`},
		{`{}`, `{"a":1,"\u0061":2}`, `/a: found 2, but this name is given more than once: give it once`},
		{`{}`, `{"a"`, `this is not valid JSON: unexpected end of JSON input`},
		{`{"items":{"type":"null"}}`, `[null,null,1,null,null,null,null,null,null,null,2]`, "/2: found 1, but it must be null\n/10: found 2, but it must be null"},
	} {
		if got := lines(compile(t, test.schema).Validate(json.RawMessage(test.doc))); got != test.want {
			t.Errorf("%s on %s\n got: %s\nwant: %s", test.schema, test.doc, got, test.want)
		}
	}
}

func TestAViolationKeepsItsIdentity(t *testing.T) {
	s := compile(t, `{"properties":{"text":{"maxLength":5},"list":{"maxItems":1}},"required":["a"],"additionalProperties":false}`)
	identities := func(doc string) (all []string) {
		for _, v := range s.Validate([]byte(doc)) {
			if v.Found != nil && (!json.Valid(v.Found) || len(v.Found) > 200) {
				t.Errorf("Found is %s", v.Found)
			}
			all = append(all, v.Rule+" "+v.Path.String()+" "+string(v.Found))
		}
		return all
	}
	long := strings.Repeat("é", 500)
	before := identities(`{"text":"` + long + `1","list":[1,2],"x":{"a":1,"b":2}}`)
	after := identities(`{"x":{"b":2, "a":1},"list":[1,3],"text":"` + long + `2"}`)
	if len(before) != 4 || len(after) != 4 {
		t.Fatal(before, after)
	}
	for i, same := range []bool{true, true, false, true} {
		if (before[i] == after[i]) != same {
			t.Errorf("%s became %s", before[i], after[i])
		}
	}
}

func TestLimitsHideNoOtherViolation(t *testing.T) {
	s := compile(t, `{"properties":{"n":{"type":"integer","multipleOf":3},"z":{"type":"string"}}}`)
	for _, value := range []string{`1e999999`, `1e-999999`, `1E+99999999999999999999`, strings.Repeat("9", 100_000)} {
		got := s.Validate([]byte(`{"n":` + value + `,"z":[]}`))
		if len(got) != 2 || got[0].Rule != "limit" || got[1].Rule != "type" {
			t.Errorf("%.30s: %s", value, lines(got))
		}
	}
	got := s.Validate([]byte(`{"deep":` + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + `,"z":1}`))
	if len(got) != 2 || got[0].Rule != "limit" || len(got[0].Path) != maxDepth || len(got[0].String()) > 400 {
		t.Error(lines(got))
	}
	if got := s.Validate([]byte(`{"n":3e400,"deep":` + strings.Repeat("[", maxDepth-1) + strings.Repeat("]", maxDepth-1) + `}`)); got != nil {
		t.Error(lines(got))
	}
}

func TestAFloodOfViolationsIsCounted(t *testing.T) {
	got := compile(t, `{"items":{"type":"string"}}`).Validate([]byte("[" + strings.Repeat("1,", 2999) + "1]"))
	if len(got) != maxViolations+1 || !strings.Contains(got[maxViolations].Message, "2000 more") {
		t.Error(len(got), got[len(got)-1])
	}
}

func TestReactiveResumeViolations(t *testing.T) {
	s, sample := reactiveResume(t)
	if got := s.Validate(sample); got != nil {
		t.Fatal(lines(got))
	}
	for _, test := range []struct{ path, value, want string }{
		{"/sections/skills/items/0/level", `9`, `found 9, but it must be a number from 0 to 5`},
		{"/sections/skills/items/0/keywords", `["Go",5]`, `/1: found 5, but it must be a string; write it in quotes, as "5"`},
		{"/metadata/page/format", `"A5"`, `found "A5", but it must be one of "a4", "letter", "free-form"`},
		{"/sections/experience/items/0/roles/-", `{"id":"r","position":""}`, "/description: is required: give a string\n/period: is required: give a string"},
		{"/sections/awards/items/0/website", `{"url":""}`, `/label: is required: give a string`},
		{"/customSections/0", `{"id":"c","title":"","hidden":false,"type":"languages","items":[{"id":"i","hidden":false,"language":"Go","fluency":"","level":9}]}`,
			`/items/0/level: found 9, but it must be a number from 0 to 5`},
	} {
		if got := lines(at(s, test.path).Validate([]byte(test.value))); got != test.want {
			t.Errorf("%s: %s", test.path, got)
		}
	}
}

func BenchmarkValidateResume(b *testing.B) {
	s, sample := reactiveResume(b)
	b.SetBytes(int64(len(sample)))
	b.ReportAllocs()
	for b.Loop() {
		if s.Validate(sample) != nil {
			b.Fatal("the sample is invalid")
		}
	}
}

func BenchmarkValidateItem(b *testing.B) {
	s, _ := reactiveResume(b)
	node := at(s, "/sections/skills/items/-")
	item := []byte(`{"id":"42c1","hidden":false,"icon":"","iconColor":"","name":"Go","proficiency":"Expert","level":4,"keywords":["HTTP","JSON"]}`)
	b.ReportAllocs()
	for b.Loop() {
		if node.Validate(item) != nil {
			b.Fatal("the item is invalid")
		}
	}
}
