package openapi

import (
	"encoding/json"
	"strings"
	"testing"
)

func arguments(t testing.TB, text string) map[string]json.RawMessage {
	t.Helper()
	var args map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &args); err != nil {
		t.Fatal(err)
	}
	return args
}

// line shows a request as "METHOD path?query content-type body".
func line(r Request, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.TrimSpace(r.Method + " " + strings.TrimSuffix(r.Path+"?"+r.Query, "?") + " " + r.Header.Get("Content-Type") + " " + string(r.Body))
}

func check(t *testing.T, o *Operation, args, want string) {
	t.Helper()
	if got := line(o.Request(arguments(t, args))); got != want {
		t.Errorf("%s\n got %s\nwant %s", args, got, want)
	}
}

func jsonBody(required, schema string) string {
	return "{requestBody: {required: " + required + ", content: {application/json: {schema: " + schema + "}}}}"
}

func TestBodies(t *testing.T) {
	const (
		object = "{properties: {b: {}, a: {}, id: {}, made: {readOnly: true}}}"
		form   = `{requestBody: {content: {multipart/form-data: {}, application/x-www-form-urlencoded: {
			schema: {properties: {name: {}, tags: {}, ids: {}, meta: {}, deep: {}}}, encoding: {ids: {explode: false}, deep: {style: deepObject}}}}}}`
	)
	for _, c := range []struct{ name, operation, args, want string }{
		{"values keep their bytes", jsonBody("true", object), `{"id":1,"a":{"z":21000000, "y":"<&>"},"b":12345678901234567890.10}`,
			` application/json {"b":12345678901234567890.10,"a":{"z":21000000, "y":"<&>"}}`},
		{"only what is declared", jsonBody("true", object), `{"id":1,"admin":true,"made":1,"a":null}`, ` application/json {"a":null}`},
		{"id in path and body", jsonBody("true", object), `{"id":1,"body_id":2}`, ` application/json {"id":2}`},
		{"required, nothing given", jsonBody("true", object), `{"id":1}`, ` application/json {}`},
		{"optional, nothing given", jsonBody("false", object), `{"id":1}`, ``},
		{"an array", jsonBody("true", "{type: array}"), `{"id":1,"body":[1.0]}`, ` application/json [1.0]`},
		{"a free object", jsonBody("true", "{type: object}"), `{"id":1,"body":{"x":1}}`, ` application/json {"x":1}`},
		{"a free object, not given", jsonBody("true", "{type: object}"), `{"id":1}`, ` application/json {}`},
		{"a union", jsonBody("true", "{oneOf: [{properties: {a: {}}}, {properties: {b: {}}}]}"), `{"id":1,"body":{"b":1}}`, ` application/json {"b":1}`},
		{"an object or null", jsonBody("false", "{anyOf: ["+object+", {type: 'null'}]}"), `{"id":1,"a":1}`, ` application/json {"a":1}`},
		{"allOf", jsonBody("true", "{allOf: ["+object+", {properties: {c: {}}}]}"), `{"id":1,"c":3,"a":1}`, ` application/json {"a":1,"c":3}`},
		{"a member named body", jsonBody("true", "{properties: {body: {}}}"), `{"id":1,"body":"x"}`, ` application/json {"body":"x"}`},
		{"a member that clients cannot name", jsonBody("true", "{properties: {'@type': {}}}"), `{"id":1,"type":"x"}`, ` application/json {"@type":"x"}`},
		{"a form", form, `{"id":1,"name":"a&b=c d","tags":["x","y"],"ids":[1,2],"meta":{"k":1},"deep":{"k":1}}`,
			` application/x-www-form-urlencoded name=a%26b%3Dc%20d&tags=x&tags=y&ids=1,2&meta=%7B%22k%22%3A1%7D&deep%5Bk%5D=1`},
		{"text", "{requestBody: {content: {text/markdown: {}}}}", `{"id":1,"body":"# é"}`, ` text/markdown; charset=utf-8 # é`},
		{"JSON before others", "{requestBody: {content: {application/xml: {}, text/json: {}, 'application/json; charset=utf-8': {}}}}", `{"id":1,"body":1}`, ` application/json 1`},
		{"any type", "{requestBody: {content: {'*/*': {}}}}", `{"id":1,"body":1}`, ` application/json 1`},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := only(t, "post /r/{id}", strings.ReplaceAll(c.operation, "\t", " "))
			check(t, o, c.args, "POST /r/1"+c.want)
			compile(t, o.Input())
		})
	}
}

func TestRequestWithBody(t *testing.T) {
	for _, c := range [][3]string{
		{"application/json-patch+json: {}", `[ {"op":"add"} ]`, `application/json-patch+json [ {"op":"add"} ]`},
		{"application/json: {}, application/json-patch+json: {}", `[]`, `application/json-patch+json []`},
		{"application/json: {}, application/json-patch+json: {}", `{}`, `application/json {}`},
		{"application/vnd.api+json: {}", `{}`, `application/vnd.api+json {}`},
		{"", `{}`, `application/json {}`},
		{"application/x-www-form-urlencoded: {}", `{"doc":{"a":1},"v":2}`, `application/x-www-form-urlencoded doc=%7B%22a%22%3A1%7D&v=2`},
	} {
		o := only(t, "patch /r/{id}", "{parameters: [{name: If-Match, in: header, required: true}], requestBody: {content: {"+c[0]+"}}}")
		if got := line(o.RequestWithBody(arguments(t, `{"id":"x","body":1}`), json.RawMessage(c[1]))); got != "PATCH /r/x "+c[2] {
			t.Errorf("%s: got %s", c[0], got)
		}
	}
}

func TestHeaderArguments(t *testing.T) {
	o := only(t, "get /r", "{parameters: [{name: x-tenant, in: header}, {name: X-List, in: header}]}")
	r, err := o.Request(arguments(t, `{"x-tenant":"a b/c","X-List":[1,"é"]}`))
	if err != nil || len(r.Header) != 2 || r.Header.Get("X-Tenant") != "a b/c" || r.Header.Get("X-List") != "1,é" {
		t.Errorf("got %v, %v", r.Header, err)
	}
	for _, value := range []string{`"a\r\nX-Admin: 1"`, `"a\nb"`, `["a\u0000"]`} {
		if _, err := o.Request(arguments(t, `{"x-tenant":`+value+`}`)); err == nil || !strings.Contains(err.Error(), "x-tenant") {
			t.Errorf("%s: got %v", value, err)
		}
	}
}

func BenchmarkRequest(b *testing.B) {
	for _, c := range [][4]string{
		{"path", "get /resumes/{id}", "{}", `{"id":"0198c5a2-7c1e-7d3a-9f10-3b5c7e9a1d24"}`},
		{"query", "get /resumes", "{parameters: [{name: tags, in: query, style: deepObject}, {name: sort, in: query}]}", `{"tags":["a","b"],"sort":"name"}`},
		{"body", "put /resumes/{id}", jsonBody("true", "{properties: {name: {}, slug: {}, tags: {}}}"), `{"id":"r1","name":"Name","tags":["a"]}`},
	} {
		b.Run(c[0], func(b *testing.B) {
			o, args := only(b, c[1], c[2]), arguments(b, c[3])
			for b.Loop() {
				if _, err := o.Request(args); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
