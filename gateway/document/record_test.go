package document

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// record returns a world whose product holds this document. An empty schema means none.
func record(t *testing.T, form, schema, document string, configure func(*config.Document)) *world {
	p := forms[form]()
	if configure != nil {
		configure(&p.spec)
	}
	w := newWorld(t, p)
	if p.document, w.options.Schema = document, nil; schema != "" {
		w.options.Schema = compile(json.RawMessage(schema))
	}
	w.restart()
	w.read()
	return w
}

func TestAProtectedFieldCannotBeChanged(t *testing.T) {
	const document = `{"id":1,"userId":"ada","name":"Ada","meta":{"plan":"free"},"jobs":[{"id":"a","firm":"Mill","checked":false}],"refs":[{"name":"Bob","checked":false}]}`
	const item = `{"type":"array","items":{"required":["checked"],"properties":{"id":{},"firm":{},"name":{},"checked":{"readOnly":true}}}}`
	for name, w := range map[string]*world{
		"by the schema": record(t, "operations", `{"properties":{"id":{},"userId":{"readOnly":true},"name":{},
			"meta":{"properties":{"plan":{"readOnly":true}}},"jobs":`+item+`,"refs":`+item+`}}`, document, nil),
		"by the profile": record(t, "no guard", "", document, func(d *config.Document) { d.Protect = []string{"/userId", "/meta/plan", "/**/checked"} }),
	} {
		t.Log(name)
		for _, lines := range []string{
			`replace /userId "bob"`, `remove /userId`, `copy /name /userId`, `move /userId /name`, `replace /id 2`,
			`replace /meta {"plan":"gold"}`, `replace /meta {}`, `remove /meta`, `replace /meta 1`, `replace  {"name":"Ada"}`,
			`replace /jobs/0/checked true`, `replace /jobs/0 {"firm":"Mill"}`, `replace /refs/0/checked true`,
			`add /jobs/- {"firm":"Bank","checked":true}`, `replace /jobs [{"id":"a","checked":true}]`,
			// Many servers match names in any letter case.
			`add /UserId "bob"`, `add /uſerid "bob"`, `add /ID 2`, `add /Meta {}`, `add /META {"Plan":"gold"}`, `add /jobs/- {"Checked":true}`,
		} {
			w.refused(lines, "read-only")
		}
		for _, whole := range []string{`{"userId":"bob"}`, `{"USERID":"bob"}`, `{"jobs":[{"checked":true}]}`} {
			_, err := w.kind.Check(json.RawMessage(whole))
			w.contains(fmt.Sprint(err), "read-only")
		}
		if _, err := w.kind.Check(json.RawMessage(`{"name":"Bo","jobs":[{"firm":"Mill"}]}`)); err != nil {
			t.Fatal(err)
		}
		w.patch(`replace /userId "ada"; replace /refs/0/name "Bo"; add /jobs/- {"firm":"Bank"}; copy /jobs/0 /jobs/-`)
		w.want("jobs.#.checked", `[false]`)
		w.read()
		removed := w.based(`remove /jobs/0`)
		if _, err := w.try(Patch{Undo: []string{removed.Get("undo").Str}}); err != nil {
			t.Fatal(err)
		}
		w.want("jobs.0", `{"id":"a","firm":"Mill","checked":false}`)
	}
}

func TestAnUndoCannotChangeWhatIsProtectedNow(t *testing.T) {
	w := record(t, "operations", "", `{"owner":"ada"}`, nil)
	undo := w.patch(`replace /owner "bob"`).Get("undo").Str
	w.options.Config.Protect = []string{"/owner"}
	w.restart()
	_, err := w.try(Patch{Undo: []string{undo}})
	w.contains(fmt.Sprint(err), "read-only")
	w.want("owner", `"bob"`)
}

func TestAnIgnoredFieldIsHiddenKeptAndNoConflict(t *testing.T) {
	w := record(t, "no guard", "", `{"views":1,"name":"Ada","jobs":[{"id":"a","firm":"Mill","seen":1},{"id":"b","seen":2}]}`,
		func(d *config.Document) { d.Ignore = []string{"/views", "/jobs/*/seen"} })
	read := w.read()
	if got := read.Get("data").Raw; got != `{"name":"Ada","jobs":[{"id":"a","firm":"Mill"},{"id":"b"}]}` {
		t.Fatal(got)
	}
	w.outside(`replace /views 2; replace /jobs/0/seen 3`)
	w.normalize = func(document string) string { return strings.Replace(document, `"views":2`, `"views":5`, 1) }
	p := request(`replace /jobs/0 {"firm":"Bank"}; move /jobs/0 /jobs/1`)
	p.ExpectedVersion = read.Get("version").Str
	result, err := w.try(p)
	if err != nil || result.Get("stored").Exists() {
		t.Fatal(result, err)
	}
	w.want("@this", `{"views":5,"name":"Ada","jobs":[{"id":"b","seen":2},{"id":"a","firm":"Bank","seen":3}]}`)
	w.refused(`add /views 9`, "read-only")
	w.outside(`replace /jobs/1/seen 4`)
	if _, err := w.try(Patch{Undo: []string{result.Get("undo").Str}}); err != nil {
		t.Fatal(err)
	}
	w.want("@this", `{"views":5,"name":"Ada","jobs":[{"id":"a","firm":"Mill","seen":4},{"id":"b","seen":2}]}`)
}

func TestIgnoredFieldsStayWithWhatIsMovedOrReplaced(t *testing.T) {
	for _, form := range []string{"operations", "no version in the reply", "no guard"} {
		t.Log(form)
		w := record(t, form, "", `{"meta":{"logo":"m"},"jobs":[{"id":"a","logo":"a"},{"id":"b","logo":"b"}],"old":[],"refs":[{"name":"C","logo":"c"},{"name":"D","logo":"d"}]}`,
			func(d *config.Document) { d.Ignore = []string{"/**/logo"} })
		w.based(`replace /meta {"font":"b"}; replace /jobs/0 {"firm":"Bank"}; move /jobs/0 /jobs/1`)
		w.based(`replace /jobs [{"id":"a","firm":"Loom"},{"id":"b"}]; move /jobs/1 /old/-`)
		w.based(`remove /refs/0; replace /refs/0/name "Di"`)
		w.want("@this", `{"meta":{"logo":"m","font":"b"},"jobs":[{"id":"a","firm":"Loom","logo":"a"}],"old":[{"id":"b","logo":"b"}],"refs":[{"name":"Di","logo":"d"}]}`)
	}
}

// numberRows gives each item that is not a row yet the next number, as a database does.
func numberRows(w *world, next int) (sentIDs *[]string) {
	sentIDs, rows := new([]string), map[string]bool{"1": true, "2": true}
	var number func(value string) string
	number = func(value string) string {
		if !rawjson.IsContainer(value) {
			return value
		}
		return rawjson.Rewrite(value, func(_, child string) string {
			if id := rawjson.Get(child, "id"); rawjson.IsArray(value) && rawjson.IsObject(child) && !rows[id] {
				if id != "" {
					*sentIDs = append(*sentIDs, id)
				}
				child, rows[strconv.Itoa(next)] = rawjson.With(rawjson.With(child, "id", strconv.Itoa(next)), "shown", "true"), true
				next++
			}
			return number(child)
		})
	}
	w.normalize = number
	return sentIDs
}

const rows = `{"jobs":[{"id":1,"firm":"Mill"},{"id":2,"firm":"Bank"}],"awards":[]}`

func productIDs(d *config.Document) { d.NewIDs = config.ProductIDs }

func TestNewItemsGetTheProductsIDs(t *testing.T) {
	for _, form := range []string{"operations", "receipt", "no guard", "no version in the reply"} {
		t.Log(form)
		w := record(t, form, "", rows, productIDs)
		// The patch's own number for the last job is the one that the product gives the first.
		sentIDs := numberRows(w, 4)
		const lines = `add /jobs/0 {"firm":"Engine","notes":[{"text":"x"}]}; add /jobs/- {"id":4,"firm":"Loom"}; add /awards/- {"name":"Medal"}`
		base := w.base
		added := w.based(lines)
		if want := `{"/jobs/0":4,"/jobs/0/notes/0":5,"/jobs/3":6,"/awards/0":7}`; !rawjson.Equal(added.Get("ids").Raw, want) || added.Get("stored").Exists() {
			t.Fatalf("got %s, want the ids %s", added, want)
		}
		w.contains(added.Raw, `"filled":4`)
		w.contains(w.from(base, lines).Raw, `"repeated":true`)

		edited := w.based(`replace /jobs/@4/firm "Engines"; replace /jobs/3/firm "Looms"; replace /awards/0/name "Cup"`)
		if _, err := w.try(Patch{Undo: []string{added.Get("undo").Str, edited.Get("undo").Str}}); err != nil {
			t.Fatal(err)
		}
		w.want("@this", rows)

		restored, err := w.try(Patch{Undo: []string{w.based(`remove /jobs/@1`).Get("undo").Str}})
		if err != nil || restored.Get("ids").Raw != `{"/jobs/0":8}` || len(*sentIDs) > 0 {
			t.Fatal(restored, err, *sentIDs)
		}
		w.want("jobs.#.firm", `["Mill","Bank"]`)
	}
}

func TestAnIDThatTheProductReplacesIsMatched(t *testing.T) {
	w := record(t, "operations", "", rows, nil)
	numberRows(w, 70)
	if added := w.patch(`add /jobs/- {"firm":"Loom"}`); added.Get("ids").Raw != `{"/jobs/2":70}` || added.Get("stored").Exists() {
		t.Fatal(added)
	}
	w.based(`remove /jobs/2`)
	w.want("@this", rows)
}

func TestAProductMayGiveEveryItemANewID(t *testing.T) {
	w := record(t, "no guard", "", rows, nil)
	w.normalize = strings.NewReplacer(`"id":1`, `"id":11`, `"id":2`, `"id":12`).Replace
	if result := w.based(`replace /jobs/0/firm "Loom"`); result.Get("stored").Exists() || result.Get("ids").Raw != `{"/jobs/0":11,"/jobs/1":12}` {
		t.Fatal(result)
	}
	w.normalize = nil
	w.based(`remove /jobs/1`)
	w.want("jobs", `[{"id":11,"firm":"Loom"}]`)
}

func TestALostReplyIsMatchedByContent(t *testing.T) {
	for _, form := range []string{"operations", "no guard"} {
		w := record(t, form, "", rows, productIDs)
		numberRows(w, 70)
		w.faults = []fault{lostReply}
		added := w.patch(`add /jobs/- {"firm":"Loom"}`)
		w.want("jobs.#.id", `[1,2,70]`)
		if _, err := w.try(Patch{Undo: []string{added.Get("undo").Str}}); err != nil || added.Get("ids").Raw != `{"/jobs/2":70}` {
			t.Fatal(added, err)
		}
		w.want("@this", rows)

		// Someone else's new item is not ours.
		w.faults, w.beforeWrite = []fault{lostWrite}, func() { w.outside(`add /jobs/- {"firm":"Other"}`) }
		_, err := w.try(request(`add /jobs/- {"firm":"Forge"}`))
		w.contains(fmt.Sprint(err), "outcome is unknown")
	}
}

func TestANewItemIsSentWithAnIDOfTheRightKind(t *testing.T) {
	const mongo = `{"jobs":[{"_id":"64b7f0c2a1d3e4f5a6b7c8d9"}],"awards":[]}`
	for _, c := range []struct{ key, newIDs, schema, document, lines, query, want string }{
		{"_id", "", "", mongo, `add /jobs/- {"firm":"x"}`, "jobs.1", `{"firm":"x"}`},
		{"_id", "", "", mongo, `add /awards/- {"_id":"mine","firm":"x"}`, "awards.0", `{"firm":"x"}`},
		{"_id", "", "", mongo, `copy /jobs/0 /jobs/-; move /jobs/0 /awards/-`, "[jobs,awards]", `[[{}],[{"_id":"64b7f0c2a1d3e4f5a6b7c8d9"}]]`},
		{"_id", "", `{"properties":{"jobs":{"items":{"required":["_id"]}}}}`, `{"jobs":[]}`, `add /jobs/- {}`, "jobs", `[{}]`},
		{"", "", `{"properties":{"jobs":{"items":{"required":["id"],"properties":{"id":{"type":"integer","readOnly":true}}}}}}`, `{"jobs":[{"id":1}]}`, `add /jobs/- {"id":9}`, "jobs", `[{"id":1},{}]`},
		{"", config.NumberIDs, "", rows, `add /jobs/- {"id":"new"}`, "jobs.2", `{"id":3}`},
		{"", config.NumberIDs, "", rows, `add /awards/- {"id":"new"}`, "awards.0", `{"id":3}`},
		{"", config.NumberIDs, "", rows, `replace /jobs [{"id":2},{"firm":"x"}]`, "jobs.#.id", `[2,3]`},
		{"", config.NumberIDs, "", rows, `remove /jobs/1; add /jobs/- {"firm":"x"}`, "jobs.#.id", `[1,3]`},
		{"", config.NumberIDs, "", `{"jobs":[{"id":"7"}]}`, `add /jobs/- {}`, "jobs.1", `{"id":"8"}`},
		{"", config.NumberIDs, "", `{"jobs":[]}`, `add /jobs/- {}`, "jobs", `[{"id":1}]`},
	} {
		w := record(t, "no guard", c.schema, c.document, func(d *config.Document) { d.IDs, d.NewIDs = c.key, c.newIDs })
		result := w.based(c.lines)
		if got := w.get(c.query); got != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.lines, c.document, got, c.want)
		} else if result.Get("stored").Exists() {
			t.Errorf("%s on %s: an item that was left with no id is no loss: %s", c.lines, c.document, result)
		}
	}
}

func TestWhatTheProductIgnoresIsNotReportedAsStored(t *testing.T) {
	for _, form := range []string{"operations", "receipt", "no guard"} {
		w := record(t, form, "", `{"name":"Ada","title":"Dr","jobs":[{"id":"a"}],"at":1}`, nil)
		writes := 1
		w.normalize = func(document string) string {
			writes++
			return fmt.Sprintf(`{"name":%s,"title":"Dr","jobs":[{"id":"a"}],"at":%d}`, rawjson.Get(document, "name"), writes)
		}
		// The same call is tried again, since it has not landed.
		for _, lines := range []string{`remove /title`, `remove /jobs/@a`, `add /jobs/- {"firm":"x"}`, `add /jobs/- {"firm":"x"}`} {
			_, err := w.try(request(lines))
			w.contains(fmt.Sprint(err), "was not stored")
		}
		result := w.patch(`remove /title; replace /name "Bo"`)
		if w.contains(result.Get("stored").Raw, `{"path":"/title","value":"Dr","removed":false}`); result.Get("filled").Exists() {
			t.Fatal(result)
		}
	}
}

// A product that saves rows by their ids would overwrite row 3, which is another resume's.
func TestANewItemIsNotSentWithALikelyRowsNumber(t *testing.T) {
	const whole = `{"id":1,"jobs":[{"id":1,"firm":"Mill"},{"id":2,"firm":"Bank"}],"awards":[]}`
	for _, c := range []struct{ document, lines string }{
		{rows, `add /jobs/- {"firm":"Loom"}`},
		{rows, `copy /jobs/0 /jobs/-`},
		{whole, `add /jobs/- {"id":3,"firm":"Loom"}`},
		{whole, `replace /jobs [{"id":1},{"id":2},{"id":3}]`},
	} {
		w := record(t, "no guard", "", c.document, nil)
		sentIDs := numberRows(w, 70)
		added := w.based(c.lines)
		if len(*sentIDs) != 1 || len((*sentIDs)[0]) < 9 || added.Get("ids").Raw != `{"/jobs/2":70}` {
			t.Errorf("%s: sent the ids %v, and got %s", c.lines, *sentIDs, added)
		}
		w.want("jobs.#.id", `[1,2,70]`)
	}
	w := record(t, "no guard", "", whole, nil)
	w.based(`remove /jobs/0; add /jobs/- {"id":1,"firm":"Mill"}`)
	w.want("jobs.#.id", `[2,1]`)
}

func TestEditsAreUndonePastAnItemThatCameBackWithANewID(t *testing.T) {
	for _, together := range []int{3, 2, 1} {
		w := record(t, "no guard", "", rows, productIDs)
		numberRows(w, 70)
		tokens := []string{
			w.undoable(`add /jobs/- {"firm":"Loom","notes":[{"text":"x"}]}`),
			w.undoable(`replace /jobs/2/firm "Looms"; replace /jobs/2/notes/0/text "y"`),
			w.undoable(`remove /jobs/2`),
		}
		w.undo(tokens[3-together:]...)
		for i := 2 - together; i >= 0; i-- {
			w.undo(tokens[i])
		}
		w.want("@this", rows)
	}

	// A later change to the item still stands.
	w := record(t, "no guard", "", rows, productIDs)
	numberRows(w, 70)
	added := w.undoable(`add /jobs/- {"firm":"Loom"}`)
	w.undo(w.undoable(`remove /jobs/2`))
	w.outside(`replace /jobs/2/firm "Theirs"`)
	w.undoRefused(added, "has changed since")
}

func TestAnUndoThatWasLostCanBeSentAgainAfterARead(t *testing.T) {
	w := record(t, "no guard", "", rows, productIDs)
	numberRows(w, 70)
	undo := Patch{Undo: []string{w.undoable(`remove /jobs/0`)}}
	w.faults = []fault{lostWrite}
	for range 2 {
		_, err := w.try(undo)
		w.contains(fmt.Sprint(err), "outcome is unknown", "Read the resume")
	}
	w.read()
	w.undo(undo.Undo...)
	w.want("jobs.#.firm", `["Mill","Bank"]`)
}

func TestAnIDWithASlashReachesNoOtherResource(t *testing.T) {
	w := plain(t)
	for _, id := range []string{"1/jobs/2", "1/", "../1"} {
		_, err := w.kind.Read(t.Context(), w.session("me"), id, nil)
		w.contains(fmt.Sprint(err), "slash")
	}
	w.wantCalls("")
}

func TestAnIDThatIsNoWholeNumberReachesNoRow(t *testing.T) {
	w := record(t, "no guard", "", rows, func(d *config.Document) { d.IDType = config.IntegerID })
	w.wantCalls("read")
	for _, id := range []string{"1,2", "1&id=eq.2", "1/jobs/2", "../1", "1.0"} {
		_, err := w.kind.Read(t.Context(), w.session("me"), id, nil)
		w.contains(fmt.Sprint(err), "whole number")
	}
	w.wantCalls("")
}
