package openapi

import (
	"strings"
	"testing"
)

func TestKeyHeader(t *testing.T) {
	const a, b, bearer = "a: {type: apiKey, in: header, name: X-A}", "b: {type: apiKey, in: header, name: X-B}", "t: {type: http, scheme: Bearer}"
	for _, c := range [][3]string{
		{a + "," + b, "[]", "X-A"}, {a + "," + b, "[{b: []}]", "X-B"}, {bearer + "," + a, "[]", "X-A"}, {bearer, "[]", "Authorization"},
		{"q: {type: apiKey, in: query, name: key}", "[]", ""}, {"", "[{missing: []}]", ""},
	} {
		if got := load(t, "openapi: 3.1.0\nsecurity: "+c[1]+"\ncomponents: {securitySchemes: {"+c[0]+"}}").KeyHeader(); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestCredentialsAndFramingAreNotArguments(t *testing.T) {
	parameters := "{name: key, in: query}, {name: 'bad name', in: header}"
	for name := range strings.FieldsSeq("authorization Cookie Host Content-Length content_type Connection Transfer-Encoding Proxy-Authorization x-token X-Forwarded-For X-HTTP-Method-Override") {
		parameters += ", {in: header, required: true, name: " + name + "}"
	}
	o := only(t, "get /r", "{parameters: ["+parameters+"]}",
		"components: {securitySchemes: {h: {type: apiKey, in: header, name: X-Token}, q: {type: apiKey, in: query, name: key}}}")
	if got := string(o.Input()); got != `{"type":"object","properties":{}}` {
		t.Errorf("got %s", got)
	}
	if r, err := o.Request(arguments(t, `{"authorization":"x","Host":"x","x-token":"x","key":"x"}`)); err != nil || r.Header != nil || r.Query != "" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestPublic(t *testing.T) {
	for _, c := range []struct {
		operation, document string
		want                bool
	}{
		{"{}", "", false}, {"{}", "security: [{k: []}]", false}, {"{}", "security: []", true},
		{"{security: []}", "security: [{k: []}]", true}, {"{security: [{k: []}, {}]}", "", true}, {"{security: [{k: []}]}", "security: []", false},
	} {
		if got := only(t, "get /r", c.operation, c.document).Public; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// A success of a public operation must not pass for proof that a key is live.
func TestAnUnmarkedOperationAmongMarkedOnesIsPublic(t *testing.T) {
	for other, want := range map[string]bool{"{security: [{k: []}]}": true, "{security: []}": false, "{}": false} {
		d, err := Load([]byte("openapi: 3.1.0\npaths: {/health: {get: {}}, /cvs: {get: " + other + "}}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := d.Operations()[0].Public; got != want {
			t.Errorf("beside %s: got %v", other, got)
		}
	}
}
