package source

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

func TestAReadThatGets204IsNotFound(t *testing.T) {
	api, err := New("resume", config.Document{Read: "GET docs/{id}"}, upstream.New(upstream.Options{Base: &url.URL{}}), openapi.Inline)
	if err != nil {
		t.Fatal(err)
	}
	document, err := api.Open(func(context.Context, openapi.Request) (*upstream.Reply, error) {
		return &upstream.Reply{Status: http.StatusNoContent}, nil
	}, "1")
	if err != nil {
		t.Fatal(err)
	}
	_, err = document.Load(t.Context(), nil, nil)
	if failure, ok := errors.AsType[*upstream.Error](err); !ok || failure.Status != http.StatusNotFound {
		t.Errorf("got %v", err)
	}
}

// An outline of any other part of the reply would have patches judged against the wrong text.
func TestScanReadsTheBodyOrNothing(t *testing.T) {
	for name, c := range map[string]struct {
		spec    config.Document
		reply   string
		scanned bool
	}{
		"the whole reply":        {config.Document{}, `{"a":[1]}`, true},
		"a member":               {config.Document{Body: "/data"}, `{"meta":{"data":[0]},"data":{"a":1},"more":[2]}`, true},
		"a name with an escape":  {config.Document{Body: "/data"}, `{"d\u0061ta":{"a":1}}`, true},
		"a name that is doubled": {config.Document{Body: "/data"}, `{"data":{"a":1},"data":{"a":2}}`, true},
		"a row's member":         {config.Document{Body: "/1/data"}, `[{"data":{"a":0}},{"data":{"a":1}}]`, true},
		"an indented reply":      {config.Document{Body: "/data"}, "{\r\n  \"data\": {\r\n    \"a\": 1\r\n  }\r\n}\r\n", true},
		"JSON in a string":       {config.Document{Body: "/data"}, `{"data":"{\"data\":{\"a\":1}}"}`, true},
		"a row by its id":        {config.Document{Body: "/@b"}, `[{"id":"a"},{"id":"b"}]`, false},
		"an ignored field":       {config.Document{Ignore: []string{"/b"}}, `{"a":1,"b":2}`, false},
		"a long reply":           {config.Document{}, `["` + strings.Repeat("a", 2*maxValues) + `"]`, false},
	} {
		c.spec.Read = "GET docs/{id}"
		var got, want []string
		snapshot, err := apiFor(t, c.spec).parse(&upstream.Reply{Body: []byte(c.reply)}, func(r *rawjson.Reader) { got = append(got, string(r.Skip())) })
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if c.scanned {
			want = []string{snapshot.Body}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: scan read %q, want %q", name, got, want)
		}
	}
}
