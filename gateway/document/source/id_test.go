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

func apiFor(t *testing.T, spec config.Document) *API {
	t.Helper()
	api, err := New("resume", spec, upstream.New(upstream.Options{Base: &url.URL{}}), openapi.Inline)
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func TestTheSpellingsOfOneIDShareAnAddress(t *testing.T) {
	inPath, inBody := config.Document{Read: "GET cvs/{id}"}, config.Document{Read: "POST cvs/get", ID: "/id"}
	for _, c := range []struct {
		spec config.Document
		a, b string
		same bool
	}{
		{inPath, "7", "007", true},
		{inPath, "0", "00", true},
		{inPath, "0a", "a", false},
		{inPath, "abc", "ABC", false},
		{inPath, "0b7e2c1a-5f3d-4c6e-8a9b-0c1d2e3f4a5b", "0B7E2C1A-5F3D-4C6E-8A9B-0C1D2E3F4A5B", true},
		{inBody, "64b7f0c2a1d3e4f5a6b7c8d9", "64B7F0C2A1D3E4F5A6B7C8D9", true},
		{inBody, "1", "2", false},
		{config.Document{Read: "GET cvs/{id}", IDType: config.StringID}, "7", "007", false},
		{config.Document{Read: "GET cv", ID: config.None}, "user7", "user007", false},
		{config.Document{Read: "GET cv", ID: config.None}, "7", "007", false},
	} {
		api := apiFor(t, c.spec)
		a, errA := api.Open(nil, c.a)
		b, errB := api.Open(nil, c.b)
		if errA != nil || errB != nil || (a.Address() == b.Address()) != c.same {
			t.Errorf("%s with %s and %s: want the same address: %v (%v, %v)", c.spec.Read, c.a, c.b, c.same, errA, errB)
		}
	}
}

func TestAnIDInABodyHasTheProductsType(t *testing.T) {
	for _, c := range []struct{ idType, reply, want string }{
		{"", `{"id":7,"cv":{}}`, `{"id":"7"}{"key":7,"cv":{"a":1}}`},
		{"", `{"owner_id":7,"id":"7","cv":{}}`, `{"id":"7"}{"key":"7","cv":{"a":1}}`},
		{"", `{"rev":7,"cv":{}}`, `{"id":"7"}{"key":"7","cv":{"a":1}}`},
		{config.IntegerID, `{"cv":{}}`, `{"id":7}{"key":7,"cv":{"a":1}}`},
	} {
		var sent string
		api := apiFor(t, config.Document{Read: "POST cvs/get", ID: "/id", IDType: c.idType, Body: "/cv",
			Write: &config.Write{Operation: "PUT cvs", ID: "/key", Document: new("/cv")}})
		document, _ := api.Open(func(_ context.Context, request openapi.Request) (*upstream.Reply, error) {
			sent += string(request.Body)
			return &upstream.Reply{Status: http.StatusOK, Body: []byte(c.reply)}, nil
		}, "7")
		base, err := document.Load(t.Context(), nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		if document.Save(t.Context(), Change{Base: base, Body: `{"a":1}`}); sent != c.want {
			t.Errorf("%s: sent %s, want %s", c.reply, sent, c.want)
		}
		if _, err := api.Open(nil, `7,"all":true`); (err != nil) != (c.idType == config.IntegerID) {
			t.Errorf("an id that is no number: %v", err)
		}
	}
}
