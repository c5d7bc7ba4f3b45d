package document

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
)

func TestIDs(t *testing.T) {
	w := plain(t)
	w.read()
	result := w.patch(`add /skills/- {"name":"E","uses":[{"text":"1"},{"id":"","text":"2"}]}; copy /skills/@a /skills/0`)
	ids := result.Get("ids").Map()
	for path, query := range map[string]string{
		"/skills/5": "skills.5.id", "/skills/5/uses/0": "skills.5.uses.0.id", "/skills/5/uses/1": "skills.5.uses.1.id",
		"/skills/0": "skills.0.id", "/skills/0/uses/0": "skills.0.uses.0.id",
	} {
		if w.want(query, ids[path].Raw); len(ids[path].Str) != 36 {
			t.Errorf("%s has the id %s", path, ids[path])
		}
	}

	w = plain(t)
	w.read()
	w.patch(`replace /skills/0 {"name":"A","uses":[{"id":"u"}]}; replace /skills/1 {"id":"z","name":"B"}; add /skills/- {"id":"mine","name":"E"}`)
	w.want("[skills.#.id,skills.0.uses]", `[["a","b","c","d","mine"],[{"id":"u"}]]`)
	if taken := w.patch(`add /skills/- {"id":"a","name":"F"}; add /skills/- {"id":"u","name":"G"}`); len(taken.Get("ids").Map()) != 2 {
		t.Errorf("taken ids were kept: %s", taken)
	}
	if twice := w.patch(`replace /skills [{"id":"b","name":"B"},{"id":"b","name":"C"}]`); len(twice.Get("ids").Map()) != 1 {
		t.Errorf("want one new id: %s", twice)
	}
	w.refused(`replace /skills/@b/id "q"`, "does not change")
	w.refused(`remove /skills/@b/id`, "does not change")

	w.patch(`add /links/- {"url":"v"}; copy /links/@7 /links/-; add /links/- {"id":"20"}`)
	w.want("[links.#(id>1000)#.url,links.0.id,links.3.id]", `[["v","u"],7,20]`)

	// An id that the schema lists the values of is a reference, not the gateway's to make.
	w.refused(`add /order/- {"id":"skills"}`, "ids must differ")
	w.refused(`add /order/- {}`, "/order/1/id", "required")
	w.patch(`replace /order/0 {"id":"links"}`)
	w.want("order", `[{"id":"links"}]`)
}

func TestIDsWithoutASchemaFollowTheOtherItems(t *testing.T) {
	w := plain(t)
	w.options.Schema = nil
	w.restart()
	w.patch(`add /links/- {"url":"v"}; add /pages/- {"main":"n"}; add /anything "4"`)
	w.want("[links.#(id>1000).url,pages.1,anything]", `["v",{"main":"n"},"4"]`)
}

func TestValuesAreMended(t *testing.T) {
	w := plain(t)
	result := w.patch(`add /year "21000000"; replace /name "2024"; add /skills/- "{\"id\":\"e\",\"name\":\"null\",\"years\":\"\",\"level\":null,\"uses\":\"null\"}"; ` +
		`test /skills/@a/level "1"; remove /skills/@a/level; replace /tags "[\"12345678901234567890\"]"`)
	w.contains(w.document, `"year":21000000`, `"name":"2024"`, `{"id":"e","name":"null","level":0}`, `"tags":["12345678901234567890"]`)
	w.contains(result.Raw, `"filled":2`)
	w.refused(`replace /year null`, "whole number")
}

func TestErrorsSayWhatWouldWork(t *testing.T) {
	w := plain(t)
	w.read()
	for lines, words := range map[string][]string{
		`replace /data/name "A"`: {`leave that out: "/name"`},
		`replace /name "A"; replace /namee "A"; replace /hedline "A"`: {`operation 1, /namee`, `Did you mean "name"`, `operation 2, /hedline`},
		`replace /summary "A"`:                     {"Use add"},
		`remove /skills/9`:                         {"its length is 4"},
		`move /skills/0 /skills/4`:                 {"takes its item out first", "/- is the end"},
		`remove /skills/@x`:                        {`"id":"d"`},
		`remove /skills/Cobol`:                     {"is an array", `"id":"c"`},
		`test /name "B"`:                           {`test failed`, `Found: "Ada"`},
		`replace name "A"; remov /name`:            {`operation 0`, `"/name"`, `operation 1`, `Did you mean "remove"`},
		`add /summary "<a href='javascript:x()'>"`: {"/summary", "javascript: link"},
		`replace /skills/@b/level 9; add /skills/0 {"nam":"E"}; replace /namee "A"`: {
			"operation 0, /skills/2/level", "at most 5", "Found: 9", "operation 1, /skills/0/name: It is required", `operation 1, /skills/0/nam:`, "operation 2",
		},
	} {
		w.refused(lines, words...)
	}
	_, err := w.try(request(`add /skils/- {"name":"E"}; replace /skils/4/level 1; add /skills/9 {"name":"E"}; replace /skills/4/level 1`))
	if refusal, _ := errors.AsType[*PatchError](err); len(refusal.Problems) != 3 {
		t.Errorf("what follows from a failed operation is reported too: %v", err)
	}
}

func TestAPatchOfVeryManyValuesIsRefused(t *testing.T) {
	plain(t).refused(`replace /tags [`+strings.Repeat(`"x",`, 60_000)+`"x"]`, "past a limit")
}

func TestParts(t *testing.T) {
	w := plain(t)
	w.read()
	parts := func(skills string) Patch {
		return Patch{Whole: true, Parts: []Part{
			{Name: "name", Operations: json.RawMessage(ops(`add /name "Grace"`))},
			{Name: "skillOps", Root: rawjson.Pointer{"skills"}, Operations: json.RawMessage(ops(skills))},
		}}
	}
	_, err := w.try(parts(`replace /0/level 9`))
	w.contains(err.Error(), "skillOps, operation 0, /0/level:")
	w.want("name", `"Ada"`)
	result, err := w.try(parts(`move /1 /0`))
	if err != nil || result.Get("data").Raw != w.document {
		t.Fatalf("%s, %v", result, err)
	}
	w.want("[name,skills.0.id]", `["Grace","b"]`)
}

func TestCheck(t *testing.T) {
	w := plain(t)
	body, err := w.kind.Check(json.RawMessage(`"{\"name\":\"A\",\"year\":\"1843\",\"skills\":[{\"id\":\"a\",\"name\":\"B\"},{\"id\":\"a\",\"name\":\"C\"}]}"`))
	if got := gjson.GetBytes(body, "[year,skills.0.id,skills.1.level]").Raw; err != nil || got != `[1843,"a",0]` || gjson.GetBytes(body, "skills.1.id").Str == "a" {
		t.Errorf("%s, %v", body, err)
	}
	_, err = w.kind.Check(json.RawMessage(`{"namee":"A","skills":[],"summary":"<script>"}`))
	w.contains(err.Error(), "/name: It is required", `did you mean "name"`, "<script> element")
	_, err = w.kind.Check(json.RawMessage(w.read().Raw))
	w.contains(err.Error(), `only what is inside "data"`)
	if _, err := w.kind.Check(json.RawMessage(`4`)); err == nil {
		t.Error("a number is taken")
	}
}

func TestTextThatCannotBeStoredIsRefused(t *testing.T) {
	w := plain(t)
	for value, want := range map[string]string{`"a\u0000b"`: `"a\u0000`, `"a\ud83d"`: `\ud83d,`, `"\uDE00\ud83d"`: `\uDE00,`, `"\\\u0000"`: `\u0000,`} {
		w.refused(`replace /name `+value, "Take it out", want)
		w.refused(`add /skills/- {"name":`+value+`}`, "Take it out")
	}
	if _, err := w.kind.Check(json.RawMessage(`{"name":"\u0000","skills":[]}`)); err == nil {
		t.Error("a new document may hold U+0000")
	}
	w.refused("replace /name \"Jos\xe9\"", "not UTF-8")
	const text = `"\ud83d\ude00 \u00e9 \\u0000 \\ud800"`
	w.patch(`replace /name ` + text)
	w.contains(w.document, text)

	// Half of a stored pair, and the stored name of an escape, are new all the same.
	w.refused(`replace /headline "\ud83d"`, "Take it out")
	w.refused(`replace /headline "\u0000"`, "Take it out")

	w.outside(`replace /headline "a\udc00"`)
	w.read()
	w.patch(`replace /headline "b\udc00"`)
}

func TestAStrayKeyOfAnOpenObjectIsNotAdvisedAndIsPointedOut(t *testing.T) {
	w := plain(t)
	w.options.Schema = compile(json.RawMessage(`{"additionalProperties":true,"properties":{"headline":{},"job":{"properties":{"title":{}}}}}`))
	w.restart()
	w.patch(`add /job {"title":"T"}`)
	for path, want := range map[string]string{"/hedline": `Did you mean "headline"`, "/title": `It may be "/job/title"`} {
		if _, err := w.try(request(`replace ` + path + ` "A"`)); strings.Contains(err.Error(), "Use add") {
			t.Errorf("a slip is to be made a key: %v", err)
		}
		w.contains(w.patch(`add `+path+` "A"`).Get("changes.0.note").Str, "does not name", want)
	}
	w.refused(`replace /extra 1`, "Use add")
	if result := w.patch(`add /extra 1`); result.Get("changes.0.note").Exists() {
		t.Errorf("a key that is no slip gets a note: %s", result)
	}
}

func TestAPathThatSkipsAStepIsGivenWhole(t *testing.T) {
	w := plain(t)
	w.options.Schema = nil
	w.restart()
	w.patch(`add /sections {"jobs":{"title":"J","items":[{"id":"j","at":{"city":"C"}}]}}`)
	w.refused(`remove /sections/jobs/0`, `It may be "/sections/jobs/items/0"`)
	w.refused(`replace /sections/jobs/@j/at {}`, `It may be "/sections/jobs/items/@j/at"`)
	w.refused(`replace /sections/jobs/items/@j/city "D"`, `It may be "/sections/jobs/items/@j/at/city"`)
}

func TestAViolationBesideAnEditNamesItsOperation(t *testing.T) {
	w := plain(t)
	w.options.Schema = compile(json.RawMessage(`{"properties":{"job":{"dependentRequired":{"end":["start"]}}}}`))
	w.restart()
	w.patch(`add /job {}`)
	w.refused(`add /job/end 1; replace /name "G"`, "operation 0, /job/start")
}
