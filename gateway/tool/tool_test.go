package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/journal/journaltest"
	"github.com/resumegate/resumegate/gateway/link"
	"github.com/resumegate/resumegate/gateway/photo"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/openapi"
)

const api = `
openapi: 3.1.0
info: {title: Notes, version: "1"}
paths:
  /notes:
    get: {operationId: listNotes, parameters: [{name: tag, in: query, schema: {type: string}}]}
  /echo:
    post:
      operationId: echo
      requestBody: {content: {application/json: {schema: {properties: {text: {}, owner: {readOnly: true}}, additionalProperties: {type: integer}}}}}
`

const documents = `
limits: {result: 400}
scopes: {secret: {title: Secrets}}
documents:
  note:
    read: "GET notes/{id}"
    write: {operation: "PUT notes/{id}", document: ""}
    list: {operation: GET notes}
`

func product(w http.ResponseWriter, r *http.Request) {
	switch r.URL.RequestURI() {
	case "/notes":
		_, _ = io.WriteString(w, `[{"id":"n1","title":"Plans"},{"id":"n2","title":"Shopping"}]`)
	case "/notes/n1", "/notes/a%20b":
		_, _ = io.WriteString(w, `{"text":"hi"}`)
	case "/pages":
		_, _ = io.WriteString(w, "{\n  \"n\": 12345678901234567890\n}\n")
	case "/pages?page=2", "/none":
		w.WriteHeader(http.StatusNoContent)
	case "/echo":
		_, _ = io.Copy(w, r.Body)
	case "/text":
		_, _ = io.WriteString(w, "Saved.")
	case "/file":
		_, _ = io.WriteString(w, "%PDF-1.7")
	case "/page":
		_, _ = io.WriteString(w, "<!doctype html>")
	case "/many":
		_, _ = io.WriteString(w, "["+strings.Repeat("0,", 150_000)+"0]")
	case "/large":
		_, _ = io.WriteString(w, strings.Repeat("x", 500))
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

// caller has every scope but "secret".
var caller = &auth.Caller{Credential: "key", Scopes: []string{config.ScopeRead, config.ScopeWrite}}

func build(t *testing.T, source string) *tool.Surface {
	t.Helper()
	var written atomic.Pointer[[]byte]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch note := written.Load(); {
		case r.URL.Path == "/notes/n1" && r.Method == http.MethodPut:
			body, _ := io.ReadAll(r.Body)
			written.Store(&body)
			_, _ = w.Write(body)
		case r.URL.Path == "/notes/n1" && note != nil:
			_, _ = w.Write(*note)
		default:
			product(w, r)
		}
	}))
	t.Cleanup(server.Close)
	base, _ := url.Parse(server.URL)
	client, kept := upstream.New(upstream.Options{Base: base}), store.OpenBolt(filepath.Join(t.TempDir(), "store.db"))
	t.Cleanup(func() { kept.Close() })
	profile, profileErr := config.Parse("p.yaml", []byte(documents+source))
	spec, specErr := openapi.Load([]byte(api))
	if err := errors.Join(profileErr, specErr); err != nil {
		t.Fatal(err)
	}
	writes, _ := journaltest.New(t, kept)
	return tool.Build(tool.Options{
		Profile: profile, API: &upstream.API{Document: spec}, Upstream: client, Store: kept, Journal: writes, History: history.New(kept, secret.Key{}), OnConflict: func() {}, Undo: true,
		Do: func(ctx context.Context, _ *auth.Caller, request openapi.Request) (*upstream.Reply, error) {
			return client.Do(ctx, request, nil)
		},
		Link: func(_ context.Context, _ *auth.Caller, request openapi.Request, _ bool) (json.RawMessage, error) {
			return json.Marshal("a link to " + request.Path)
		},
	})
}

func TestTools(t *testing.T) {
	for _, c := range []struct {
		spec, arguments, want string
		wrote                 bool
	}{
		{`{operation: GET pages, next: "{page: 2}"}`, `{}`, `[{"n":12345678901234567890}]`, false},
		{`{operation: GET none, next: "{page: 2}"}`, `{}`, `[]`, false},
		{`{operation: GET file}`, `{}`, `a link to`, false},
		{`{operation: POST file}`, `{}`, `which this tool cannot pass on`, true},
		{`{operation: POST page}`, `{}`, `something other than JSON`, false},
		{`{operation: POST large}`, `{}`, `The change was made. Its result is too large to show.`, true},
		{`{operation: GET none, read_only: false}`, `{}`, `{"ok":true}`, true},
		{`{steps: [{operation: POST none}, {operation: GET missing}]}`, `{}`, `The product accepted a change, so check before you repeat it. After that: Not found.`, true},
		{`{steps: [{operation: POST none, when: "false"}]}`, `{}`, `{"ok":true}`, false},
		{`{operation: GET notes, result: 'error("No luck.")'}`, `{}`, `No luck.`, false},
		{`{operation: GET notes, request: "1"}`, `{}`, `must give an object of arguments`, false},
		{`{operation: GET notes, scope: secret}`, `{}`, `This needs the permission secret.`, false},
		{`{operation: GET notes, other_scopes: [secret]}`, `{}`, `This needs the permission secret.`, false},
		{`{steps: [{operation: POST none, file: '{type: "a/b\r\nX: y", base64: ""}'}]}`, `{}`, `a type such as`, false},
		{`{operation: POST none, writes: note, args: {id: An id.}}`, `{"id":"n1"}`, `{"ok":true}`, true},
		{`{operation: echo}`, `{"text":"a","stars":3}`, `{"text":"a","stars":3}`, true},
		{`{operation: echo}`, `{"owner":3}`, `no value is allowed here`, false},
		{`{operation: echo, args: {stars: {type: integer}}}`, `{"stars":3}`, `{"stars":3}`, true},
		{`{operation: echo, args: {stars: {type: integer}}}`, `{"stars":3,"more":1}`, `no such argument`, false},
		{`{steps: [{operation: listNotes, when: "false"}, {operation: echo}]}`, `{"tag":"t","text":"a"}`, `{"text":"a"}`, true},
		{`{read: note}`, `{"title":"plans"}`, `"data":{"text":"hi"}`, false},
		{`{read: note}`, `{"id":"n1","title":"Plans"}`, `Give exactly one of id and title.`, false},
		{`{patch: note, parts: {text: {set: /text}, edits: {patch: /more}}}`, `{"id":"n1","edits":[]}`, `Give at least one of text, edits.`, false},
		{`{patch: note, parts: {text: {set: /text}, edits: {patch: /more}}}`, `{"id":"n1","edits":[],"text":"new"}`, `"path":"/text"`, true},
		{`{preview: note, verdict: true}`, `{"id":"n1","operations":[{"op":"remove","path":"/no"}]}`, `{"ok":false,"errors":[`, false},
	} {
		surface := build(t, "tools: {it: "+c.spec+"}")
		result := surface.Tool("it").Run(t.Context(), tool.Request{Caller: caller}, []byte(c.arguments))
		if got := fmt.Sprintf("%s %v", result.Text, result.Err); !strings.Contains(got, c.want) || result.Wrote != c.wrote {
			t.Errorf("%s: got %s, wrote %t; want %s", c.spec, got, result.Wrote, c.want)
		}
	}
}

func TestWhatCannotWorkIsLeftOut(t *testing.T) {
	for spec, want := range map[string]string{
		`{operation: listNote}`:                       `did you mean "listNotes"?`,
		`{operation: listNotes, args: {tags: Tags.}}`: `no request maps it; did you mean "tag"?`,
		`{operation: listNotes, writes: note}`:        "writes needs an argument named id",
	} {
		surface := build(t, "tools: {it: "+spec+", other: {text: Hi}}")
		if got := fmt.Sprint(surface.LeftOut); !strings.Contains(got, want) || len(surface.Tools) != 1 {
			t.Errorf("%s: got %s", spec, got)
		}
	}
}

func TestAPromptEmbedsAndCompletes(t *testing.T) {
	surface := build(t, `
resources: {note: {uri: "note://{id}", read: note}}
prompts: {review: {text: "Review {id} for {goal}.", embed: ["note://{id}"], args: {id: {complete: note}, "goal?": {}}}}`)
	for _, c := range []struct{ id, goal, want string }{
		{"a b", "{id}", `Review a b for {id}. [{note://a%20b application/json {"text":"hi"}}]`},
		{"n1", "null", "Review n1 for (not given)."},
		{"", "", "needs the argument id"},
		{"n3", "", "Not found."},
	} {
		result, embedded := surface.Prompts[0].Get(t.Context(), caller, map[string]string{"id": c.id, "goal": c.goal})
		if got := fmt.Sprintf("%s %s %v\n", result.Text, embedded, result.Err); !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
	for _, c := range [][4]string{{"review", "id", "n", "n1 n2"}, {"note://{id}", "id", "SHOP", "n2"}, {"review", "goal", "", ""}, {"other", "id", "", ""}} {
		if ids, err := surface.Complete(t.Context(), caller, c[0], c[1], c[2]); err != nil || strings.Join(ids, " ") != c[3] {
			t.Errorf("%q: got %v, %v", c, ids, err)
		}
	}
}

func TestEveryToolThatReachesADocumentHasADefaultScope(t *testing.T) {
	surface := build(t, "tools: {get: {read: note}, edit: {patch: note}, undo: {undo: note}}")
	for name, want := range map[string]string{"get": config.ScopeRead, "edit": config.ScopeWrite, "undo": config.ScopeWrite} {
		if got := surface.Tool(name).Scope; got != want {
			t.Errorf("%s needs the scope %q, want %q", name, got, want)
		}
	}
}

func TestAnUndoToolNeedsItsPatchToolsScope(t *testing.T) {
	surface := build(t, "tools: {edit: {patch: note, scope: secret}, undo: {undo: note}}")
	if got := surface.Tool("undo").Scope; got != "secret" {
		t.Errorf("it needs the scope %q, want secret", got)
	}
}

func TestAPhotoNeedsAllItsToolsScopes(t *testing.T) {
	surface := build(t, `tools: {add_photo: {photo: note, other_scopes: [secret], upload: {operation: POST echo, patch: "[]"}}}`)
	result := surface.Tool("add_photo").Receive(t.Context(), tool.Request{Caller: caller}, "n1", photo.Photo{MediaType: "image/png"})
	if !errors.Is(result.Err, link.ErrWithdrawn) {
		t.Errorf("got %v", result.Err)
	}
}
