package document

import (
	"fmt"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// undoable patches from a fresh read, and returns the undo token.
func (w *world) undoable(lines string) string {
	w.t.Helper()
	w.read()
	return w.based(lines).Get("undo").Str
}

func (w *world) undo(tokens ...string) gjson.Result {
	w.t.Helper()
	result, err := w.try(Patch{Undo: tokens})
	if err != nil {
		w.t.Fatalf("undo: %v", err)
	}
	return result
}

func (w *world) undoRefused(token string, words ...string) {
	w.t.Helper()
	writes := len(w.history)
	_, err := w.try(Patch{Undo: []string{token}})
	if w.contains(fmt.Sprint(err), append(words, "Nothing was written")...); len(w.history) != writes {
		w.t.Fatalf("a refused undo wrote %s", w.document)
	}
}

func TestAnUndoKeepsEveryOtherChange(t *testing.T) {
	for _, c := range []struct{ patch, outside, query, want string }{
		{`replace /name "G"`, `replace /headline "H"`, `[name,headline]`, `["Ada","H"]`},
		{`remove /skills/1`, `add /skills/0 {"id":"e","name":"E","level":1}; replace /skills/2/level 3`, `[skills.#.id,skills.3.level]`, `[["e","a","b","c","d"],3]`},
		{`remove /skills/1`, `remove /skills/1`, `skills.#.id`, `["a","b","d"]`},
		{`add /skills/1 {"id":"e","name":"E"}`, `move /skills/1 /skills/4`, `skills.#.id`, `["a","b","c","d"]`},
		{`move /skills/0 /skills/3`, `replace /skills/3/level 4`, `[skills.#.id,skills.0.level]`, `[["a","b","c","d"],4]`},
		{`replace /skills/0 {"name":"R","level":1}`, `replace /skills/0/level 4`, `skills.0`, `{"id":"a","name":"Algol","level":4,"uses":[{"id":"u","text":"x"}]}`},
		{`remove /tags/1; add /tags/- "w"`, `add /tags/0 "v"`, `tags`, `["v","x","y","z"]`},
		{`add /summary "S"; remove /headline`, `replace /name "G"`, `[name,headline,summary]`, `["G","Engineer"]`},
	} {
		for _, form := range []string{"operations", "receipt", "sorted keys", "no guard"} {
			w := newWorld(t, forms[form]())
			token := w.undoable(c.patch)
			w.outside(c.outside)
			w.restart()
			w.undo(token)
			w.want(c.query, c.want)
		}
	}
}

func TestAnUndoIsRefusedWhereItsTargetHasChanged(t *testing.T) {
	for _, c := range []struct{ patch, outside, want string }{
		{`replace /name "G"`, `replace /name "H"`, `undo 0, /name: This has changed since that edit`},
		{`add /skills/- {"id":"e","name":"E"}`, `replace /skills/4/level 3`, `/skills/@e: This has changed`},
		{`replace /skills/1/level 2`, `remove /skills/1`, "no longer there"},
		{`remove /headline`, `add /headline "Poet"`, `Found: "Poet"`},
		{`remove /skills/1`, `add /skills/0 {"id":"b","name":"B","level":2}`, "has the id"},
	} {
		w := plain(t)
		token := w.undoable(c.patch)
		w.outside(c.outside)
		w.undoRefused(token, c.want)
	}
}

func TestAnUndoHasOneEffectAndCanBeUndone(t *testing.T) {
	w := plain(t)
	token := w.undoable(`remove /tags/1`)
	redo := w.undo(token).Get("undo").Str
	w.read()
	w.contains(w.undo(token).Raw, `"repeated":true`)
	w.want("tags", `["x","y","z"]`)
	_, err := w.try(Patch{Undo: []string{token, token}})
	w.contains(fmt.Sprint(err), "has been used")
	w.undo(redo)
	w.want("tags", `["x","z"]`)
	for _, wrong := range []string{"", "x", redo[:len(redo)-1] + "!", w.base} {
		w.undoRefused(wrong, "is not the undo")
	}
}

func TestAnUndoPutsBackWhatAPatchCouldNotSend(t *testing.T) {
	w := plain(t)
	// It is larger than a patch may be, and the schema allows neither its level nor its key.
	w.outside(`add /skills/0 {"id":"e","name":"` + strings.Repeat("word ", 1<<20) + `","level":9,"legacy":1}`)
	first := w.document
	w.undo(w.patch(`remove /skills/@e`).Get("undo").Str)
	if !rawjson.Equal(w.document, first) {
		t.Errorf("got %.300s", w.document)
	}
}

func TestAnUndoFollowsWhatTheProductMadeOfAWrite(t *testing.T) {
	w := plain(t)
	stamp := 0
	w.normalize = func(document string) string {
		var tags []string
		for _, tag := range gjson.Get(document, "tags").Array() {
			tags = append(tags, tag.Raw)
		}
		slices.Sort(tags)
		stamp++
		members := slices.DeleteFunc(rawjson.Members(document), func(m rawjson.Member) bool { return m.Name == "tags" || m.Name == "year" })
		return rawjson.Object(append(members, member("tags", rawjson.Array(tags)), member("year", fmt.Sprint(stamp)))...)
	}
	token := w.undoable(`add /tags/- "a"`)
	w.outside(`replace /name "G"`)
	w.undo(token)
	w.want("[name,tags]", `["G",["x","y","z"]]`)
}

func TestWithoutUndoNoRecordIsKept(t *testing.T) {
	w := plain(t)
	w.options.Undo = false
	w.restart()
	if token := w.undoable(`remove /skills/1`); token != "" {
		t.Errorf("got the token %s", token)
	}
	records, _ := w.options.Store.List(t.Context(), "", "", 0)
	for _, record := range records {
		if strings.Contains(record.Key, "undo") {
			t.Errorf("the store has %s", record.Key)
		}
	}
}

// Several chats edit through two nodes, and then undo all that they did.
func TestUndoingARunGivesTheFirstDocumentBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := anyWorld(t)
		nodes := newNodes(w)
		w.read()
		bases := []string{w.base, w.base, ""}
		var tokens []string
		for range rapid.IntRange(1, 8).Draw(t, "patches") {
			nodes.route(t)
			chat := rapid.IntRange(0, len(bases)-1).Draw(t, "chat")
			if rapid.Bool().Draw(t, "reads") {
				bases[chat] = w.read().Get("base").Str
			} else if rapid.Bool().Draw(t, "reads as text") {
				w.readText()
				bases[chat] = w.base
			}
			more := rapid.SampledFrom([]string{`add /tags/0 "w"`, "remove /tags/1", "move /tags/0 /tags/-", "copy /pages/0 /pages/0", `replace /tags ["z","x"]`, "move /headline /summary",
				`replace_text /tags/1 y "why"`, `replace_text /pages m "main"`})
			p := request(strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.Custom(anyOperation), more), 1, 3).Draw(t, "operations"), "; "))
			p.Base = bases[chat]
			if result, _ := w.try(p); result.Get("undo").Exists() {
				tokens = append(tokens, result.Get("undo").Str)
			}
		}
		for len(tokens) > 0 {
			nodes.route(t)
			from := rapid.IntRange(0, len(tokens)-1).Draw(t, "oldest to undo")
			w.undo(rapid.Permutation(tokens[from:]).Draw(t, "order")...)
			tokens = tokens[:from]
		}
		w.want("@this", testDocument)
	})
}

func TestBasesRepeatsAndUndoOutliveAMoveOfTheProduct(t *testing.T) {
	w := plain(t)
	base := w.read().Get("base").Str
	token := w.from(base, `remove /skills/0`).Get("undo").Str

	moved := httptest.NewServer(w.product)
	defer moved.Close()
	address, _ := url.Parse(moved.URL)
	w.options.Upstream = upstream.New(upstream.Options{Base: address, Transport: moved.Client().Transport})
	w.restart()

	w.contains(w.from(base, `remove /skills/0`).Raw, `"repeated":true`)
	w.from(base, `remove /skills/2`)
	w.want("skills.#.id", `["b","d"]`)
	w.undo(token)
	w.want("skills.#.id", `["a","b","d"]`)
}
