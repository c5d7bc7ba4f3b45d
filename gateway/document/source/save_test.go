package source

import (
	"context"
	"net/http"
	"net/url"
	"testing"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/openapi"
)

// open returns a document whose read gives version 1, and whose write gets this status and body.
func open(t *testing.T, write *config.Write, status int, body string) (Document, *Snapshot) {
	t.Helper()
	api, err := New("resume", config.Document{Read: "GET docs/{id}", Body: "/data", Version: "/version", Write: write}, upstream.New(upstream.Options{Base: &url.URL{}}), openapi.Inline)
	if err != nil {
		t.Fatal(err)
	}
	document, err := api.Open(func(_ context.Context, request openapi.Request) (*upstream.Reply, error) {
		if request.Method == http.MethodGet {
			return &upstream.Reply{Status: http.StatusOK, Body: []byte(`{"data":{"a":1},"version":1}`)}, nil
		}
		if status != http.StatusOK {
			return nil, &upstream.Error{Status: status}
		}
		return &upstream.Reply{Status: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: []byte(body)}, nil
	}, "1")
	if err != nil {
		t.Fatal(err)
	}
	base, err := document.Load(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return document, base
}

func TestSaveSaysWhatBecameOfAChange(t *testing.T) {
	for name, c := range map[string]struct {
		guard, body string
		status      int
		want        Status
		stored      bool
	}{
		"the new document":      {guard: "/expected", status: 200, body: `{"data":{"a":2},"version":2}`, want: Saved, stored: true},
		"a receipt":             {guard: "/expected", status: 200, body: `{"data":{"ok":true},"version":2}`, want: Saved},
		"the old version":       {guard: "/expected", status: 200, body: `{"data":{"a":2},"version":1}`, want: Saved},
		"half a reply":          {guard: "/expected", status: 200, body: `{"data":{"a":`, want: Unknown},
		"a guarded 409":         {guard: "/expected", status: 409, want: Conflict},
		"a 412 after If-Match":  {guard: config.IfMatch, status: 412, want: Conflict},
		"a 409 with no guard":   {status: 409, want: Failed},
		"another refusal":       {guard: "/expected", status: 422, want: Failed},
		"a crash":               {guard: "/expected", status: 500, want: Unknown},
		"a crash with no guard": {status: 500, want: Unknown},
	} {
		document, base := open(t, &config.Write{Operation: "PUT docs/{id}", Document: new("/data"), Version: c.guard}, c.status, c.body)
		got := document.Save(t.Context(), Change{Base: base, Body: `{"a":2}`})
		if got.Status != c.want || (got.Stored != nil) != c.stored || (got.Err == nil) != (c.want == Saved) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnOldSnapshotIsABaseOnlyIfGuardedAndComplete(t *testing.T) {
	for name, c := range map[string]struct {
		write *config.Write
		want  bool
	}{
		"guarded":        {&config.Write{Operation: "PUT docs/{id}", Document: new(""), Version: config.IfMatch}, true},
		"no guard":       {&config.Write{Operation: "PUT docs/{id}", Document: new("")}, false},
		"lacks the kept": {&config.Write{Operation: "PUT docs/{id}", Document: new(""), Version: config.IfMatch, Keep: map[string]string{"/title": "/title"}}, false},
		"read-only":      {nil, false},
	} {
		if document, base := open(t, c.write, 0, ""); document.CanSaveFrom(base) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
