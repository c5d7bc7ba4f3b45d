package document

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/event"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
	"github.com/resumegate/resumegate/schema"
)

// testStore is shared by all worlds, each under a prefix of its own.
var testStore store.Store

func TestMain(m *testing.M) {
	need.Seed()
	folder, err := os.MkdirTemp("", "document")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	testStore = store.OpenBolt(filepath.Join(folder, "store.db"))
	defer testStore.Close()
	m.Run()
}

const testSchema = `{"type":"object","required":["name","skills"],"properties":{
	"name":{"type":"string"},"headline":{"type":"string"},"summary":{"type":"string"},"year":{"type":"integer"},
	"tags":{"type":"array","items":{"type":"string"}},
	"pages":{"type":"array","items":{"type":"object","properties":{"main":{"type":"string"},"side":{"type":"string"}}}},
	"links":{"type":"array","items":{"type":"object","required":["id"],"properties":{"id":{"type":"integer"},"url":{"type":"string"}}}},
	"order":{"type":"array","items":{"type":"object","required":["id"],"properties":{"id":{"enum":["skills","links"]}}}},
	"skills":{"type":"array","items":{"type":"object","required":["id","name","level"],"properties":{
		"id":{"type":"string"},"name":{"type":"string","minLength":1},"level":{"type":"integer","maximum":5,"default":0},"years":{"type":"integer"},
		"uses":{"type":"array","items":{"type":"object","required":["id"],"properties":{"id":{"type":"string"},"text":{"type":"string"}}}}}}}}}`

const testDocument = `{"name":"Ada","headline":"Engineer","skills":[{"id":"a","name":"Algol","level":1,"uses":[{"id":"u","text":"x"}]},` +
	`{"id":"b","name":"Basic","level":1},{"id":"c","name":"Cobol","level":1},{"id":"d","name":"Dart","level":1}],` +
	`"tags":["x","y","z"],"pages":[{"main":"m","side":"s"}],"links":[{"id":7,"url":"u"}],"order":[{"id":"skills"}]}`

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// world is a gateway's document type in front of a product.
type world struct {
	*product
	t       tester
	kind    *Type
	options Options
	// base is the last that a result or a refusal gave.
	base string
}

var compiledTestSchema = sync.OnceValue(func() *schema.Schema { return compile(json.RawMessage(testSchema)) })

func compile(source json.RawMessage) *schema.Schema {
	compiled, err := schema.Compile(source)
	if err != nil {
		panic(err)
	}
	return compiled
}

func newWorld(t tester, p *product) *world {
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	base, _ := url.Parse(server.URL)
	p.document = testDocument
	records := store.Prefixed(testStore, secret.ID("")+"/")
	logger := slog.New(slog.DiscardHandler)
	events, _ := event.New(event.Options{Store: records, Logger: logger}) // Only a webhook can be wrong.
	w := &world{product: p, t: t, options: Options{Name: "resume", Config: p.spec, Operation: openapi.Inline, Schema: compiledTestSchema(),
		Upstream: upstream.New(upstream.Options{Base: base, Transport: server.Client().Transport}), Store: records,
		History: history.New(records, secret.Key{}), Journal: journal.New(journal.Options{Store: records, Events: events, Logger: logger}), Undo: true}}
	w.restart()
	return w
}

// restart makes the type anew, as a new process on the same store would.
func (w *world) restart() {
	var err error
	if w.kind, err = New(w.options); err != nil {
		w.t.Fatalf("%v", err)
	}
}

func (w *world) session(credential string) Session {
	client := w.options.Upstream
	return Session{Call: journal.Call{Caller: &auth.Caller{User: "ada", Credential: credential}, Tool: "patch"}, Do: func(ctx context.Context, request openapi.Request) (*upstream.Reply, error) {
		return client.Do(ctx, request, nil)
	}}
}

func (w *world) read(paths ...string) gjson.Result {
	w.t.Helper()
	result, err := w.kind.Read(context.Background(), w.session("me"), "1", paths)
	if err != nil || !json.Valid(result) {
		w.t.Fatalf("read: %s, %v", result, err)
	}
	w.base = gjson.GetBytes(result, "base").Str
	return gjson.ParseBytes(result)
}

// ops writes a patch from lines of "op path [find] [value or from]", split by semicolons.
func ops(lines string) string {
	var operations []string
	for line := range strings.SplitSeq(lines, "; ") {
		words := append(strings.SplitN(line, " ", 3), "")
		last := member("value", words[2])
		if words[0] == "move" || words[0] == "copy" {
			words[1], last = words[2], text("from", words[1])
		}
		var find string
		if words[0] == "replace_text" {
			find, last.Value, _ = strings.Cut(words[2], " ")
		}
		operations = append(operations, rawjson.Object(text("op", words[0]), member("path", rawjson.Quote(words[1])), text("find", find), last))
	}
	return rawjson.Array(operations)
}

func request(lines string) Patch {
	return Patch{Parts: []Part{{Name: "operations", Operations: json.RawMessage(ops(lines))}}}
}

func (w *world) try(p Patch) (gjson.Result, error) {
	w.t.Helper()
	outcome, err := w.kind.Patch(context.Background(), w.session("me"), "1", p)
	if err == nil && !json.Valid(outcome.Result) {
		w.t.Fatalf("the result is not JSON: %s", outcome.Result)
	}
	w.base = cmp.Or(gjson.GetBytes(outcome.Result, "base").Str, w.base)
	if refused, ok := errors.AsType[*PatchError](err); ok {
		w.base = cmp.Or(refused.Base, w.base)
	}
	return gjson.ParseBytes(outcome.Result), err
}

func (w *world) patch(lines string) gjson.Result {
	w.t.Helper()
	return w.from("", lines)
}

// based is patch with the last base that was given.
func (w *world) based(lines string) gjson.Result {
	w.t.Helper()
	return w.from(w.base, lines)
}

func (w *world) from(base, lines string) gjson.Result {
	w.t.Helper()
	p := request(lines)
	p.Base = base
	result, err := w.try(p)
	if err != nil {
		w.t.Fatalf("%s: %v", lines, err)
	}
	return result
}

// refused wants a patch to fail with all these words, and to leave no trace.
func (w *world) refused(lines string, words ...string) {
	w.t.Helper()
	before := w.get("@this")
	_, err := w.try(request(lines))
	if err == nil || w.get("@this") != before {
		w.t.Fatalf("%s: got %v and %s", lines, err, w.get("@this"))
	}
	w.contains(err.Error(), words...)
}

func (w *world) contains(got string, words ...string) {
	w.t.Helper()
	for _, word := range words {
		if !strings.Contains(got, word) {
			w.t.Fatalf("%q is missing from: %s", word, got)
		}
	}
}

// outside edits the document behind the gateway's back.
func (w *world) outside(lines string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.apply(ops(lines)); err != nil {
		w.t.Fatalf("%s: %v", lines, err)
	}
}

func (w *world) get(query string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return rawjson.Compact([]byte(gjson.Get(w.document, query).Raw))
}

func (w *world) want(query, want string) {
	w.t.Helper()
	if got := w.get(query); !rawjson.Equal(got, want) {
		w.t.Fatalf("%s is %s, want %s", query, got, want)
	}
}

// wantCalls checks the requests since it was last called.
func (w *world) wantCalls(want string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	got := strings.NewReplacer("GET", "read", "PUT", "write", "PATCH", "write").Replace(strings.Join(w.calls, " "))
	if w.calls = nil; got != want {
		w.t.Fatalf("the calls were %q, want %q", got, want)
	}
}

func plain(t *testing.T) *world { return newWorld(t, forms["operations"]()) }
