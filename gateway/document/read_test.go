package document

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/openapi"
)

func TestRead(t *testing.T) {
	p := forms["in a string"]()
	p.spec.Fields = config.Named[config.Field]{{Entry: config.Entry{Name: "title"}, Pointer: "/title"}, {Entry: config.Entry{Name: "absent"}, Pointer: "/absent"}}
	w := newWorld(t, p)
	w.document = `{"z": 1.10, "a": "<b>"}`
	if got := w.read().Raw; got != `{"id":"1","version":"0","base":"`+w.base+`","title":"Mine","data":{"z":1.10,"a":"<b>"}}` {
		t.Error(got)
	}
	w.document = `{"outer":` + testDocument + `}`
	if got := w.read("/outer/name", "/outer/links/@7", "/outer/name").Raw; got != `{"id":"1","version":"0","base":"`+w.base+`","parts":{"/outer/name":"Ada","/outer/links/@7":{"id":7,"url":"u"}}}` {
		t.Error(got)
	}
	_, err := w.kind.Read(t.Context(), w.session("me"), "1", []string{"/data/outer", "/skills/0", "/outer/links/3", "x"})
	w.contains(err.Error(), `leave that out: "/outer"`, `It may be "/outer/skills/0"`, `"id":"7"`, "start with a slash")
	_, err = w.kind.Read(t.Context(), w.session("me"), "2", nil)
	if missing, ok := errors.AsType[*upstream.Error](err); !ok || missing.Status != 404 {
		t.Error(err)
	}
}

// replying is a session whose upstream answers from a table, by query.
func replying(replies map[string]string) Session {
	return Session{Call: journal.Call{Caller: new(auth.Caller)}, Do: func(_ context.Context, request openapi.Request) (*upstream.Reply, error) {
		return &upstream.Reply{Status: 200, Body: []byte(replies[request.Query])}, nil
	}}
}

func TestABrokenReplyIsNeverPassedOn(t *testing.T) {
	w := plain(t)
	for _, reply := range []string{``, `<html>`, `{"data":{"a":1}`, `{"data":{"a":}}`, `{"data":null}`, `{"data":"{"}`, `[]`} {
		if result, err := w.kind.Read(t.Context(), replying(map[string]string{"": reply}), "1", nil); err == nil {
			t.Errorf("%s gives %s", reply, result)
		}
	}
}

func TestBodyCountsAsSeenAndVerifyDoesNot(t *testing.T) {
	w := plain(t)
	w.outside(`replace /skills/0/level 9`)
	if _, violations, err := w.kind.Verify(t.Context(), w.session("me"), "1"); err != nil || len(violations) != 1 {
		t.Errorf("%v, %v", violations, err)
	}
	w.refused(`remove /tags/1`)
	if body, shown, err := w.kind.Body(t.Context(), w.session("me"), "1"); err != nil || string(body) != w.document || shown() != nil {
		t.Errorf("%s, %v", body, err)
	}
	w.patch(`remove /skills/1`)
}

func TestFind(t *testing.T) {
	p := forms["operations"]()
	items, _ := expr.Parse(".items | map({id, title: .name})")
	next, _ := expr.Parse(`if .more then {page: (($request.page // 1) + 1)} else null end`)
	p.spec.List = &config.List{Operation: "GET docs", Items: items, Next: next}
	w := newWorld(t, p)
	pages := map[string]string{
		"":       `{"more":true,"items":[{"id":12345678901234567890,"name":"Résumé"},{"id":"b","name":"Work"}]}`,
		"page=2": `{"items":[{"id":"b","name":"Work"},{"id":"c","name":"WORK"},{"id":"d","name":"Last"}]}`,
	}
	for title, want := range map[string]string{
		"RÉSUMÉ": "12345678901234567890", "last": "d",
		"work": `Give the id of one: [{"id":"b","title":"Work"},{"id":"c","title":"WORK"}]`, "Lsat": `The nearest is: [{"id":"d"`, "zzzzzzzzz": "There are: [",
	} {
		id, err := w.kind.Find(t.Context(), replying(pages), title)
		w.contains(fmt.Sprint(id, err), want)
	}
	for page := 2; page < 2*upstream.MaxPages; page++ {
		pages[fmt.Sprint("page=", page)] = fmt.Sprintf(`{"more":true,"items":[{"id":%d}]}`, page)
	}
	if entries, err := w.kind.List(t.Context(), replying(pages)); err != nil || len(entries) != upstream.MaxPages+1 {
		t.Errorf("%d entries, %v", len(entries), err)
	}
	if id, err := w.kind.Find(t.Context(), replying(pages), "Work"); err == nil {
		t.Errorf("%s is guessed from a list that was cut short", id)
	}
}

func TestAnUnchangedReadGivesTheSameBaseOnAnyNode(t *testing.T) {
	for _, paths := range [][]string{nil, {"/skills"}} {
		w := plain(t)
		first := w.read(paths...).Get("base").Str
		cached := w.read(paths...).Get("base").Str
		w.restart()
		restarted := w.read(paths...).Get("base").Str
		w.outside(`replace /skills/0/name "Ada"`)
		if changed := w.read(paths...).Get("base").Str; cached != first || restarted != first || changed == first {
			t.Errorf("%q: the first read gave %q, the next %q, one after a restart %q, and one after a change %q", paths, first, cached, restarted, changed)
		}
	}
}

// readOnlyStore is a store on a full disk.
type readOnlyStore struct{ store.Store }

func (readOnlyStore) Commit(context.Context, string, func(store.Record) (store.Batch, error)) error {
	return errors.New("no space left")
}

func TestOnlyARepeatedReadWorksWhileTheStoreTakesNoWrites(t *testing.T) {
	for _, paths := range [][]string{nil, {"/skills"}} {
		w := plain(t)
		first := w.read(paths...).Get("base").Str
		w.options.History = history.New(readOnlyStore{w.options.Store}, secret.Key{})
		w.restart()
		if again := w.read(paths...).Get("base").Str; again != first {
			t.Errorf("%q: got the base %q, want %q", paths, again, first)
		}
		w.outside(`replace /skills/0/name "Ada"`)
		_, err := w.kind.Read(t.Context(), w.session("me"), "1", paths)
		w.contains(fmt.Sprint(err), "cannot reach its own records")
	}
}
