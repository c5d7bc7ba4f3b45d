package openapi

import (
	"bytes"
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
)

func init() { need.Seed() }

func load(t testing.TB, text string) *Document {
	t.Helper()
	d, err := Load([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// only loads a document with one operation, and any further top-level lines.
func only(t testing.TB, route, operation string, more ...string) *Operation {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	return load(t, "openapi: 3.1.0\npaths: {'"+path+"': {"+method+": "+operation+"}}\n"+strings.Join(more, "\n")).Operations()[0]
}

// compile proves a schema valid 2020-12 and self-contained.
func compile(t testing.TB, schema json.RawMessage) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:test", decode(t, schema)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:test")
	if err != nil {
		t.Fatalf("%v\n%.400s", err, schema)
	}
	return compiled
}

func decode(t testing.TB, raw []byte) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		t.Fatalf("%v\n%.400s", err, raw)
	}
	return value
}

func TestLoadRefuses(t *testing.T) {
	for in, want := range map[string]string{
		`{"error":"Not found"}`: "not an OpenAPI document",
		`[1]`:                   "not an OpenAPI document",
		`OK`:                    "not an OpenAPI document",
		`<html>`:                "HTML",
		`swagger: "1.2"`:        `version is "1.2"`,
	} {
		if _, err := Load([]byte(in)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", in, err, want)
		}
	}
}

func TestEveryOperationHasItsOwnID(t *testing.T) {
	d := load(t, `
openapi: 3.0
info: {title: 2024}
paths:
  x-note: {get: {}}
  /resumes: {summary: All, get: {}, post: {operationId: get_resumes}}
  /resumes/{resumeId}: {get: {}, put: {operationId: save}, patch: {operationId: save}}
  /other: {$ref: '#/components/pathItems/Other'}
components: {pathItems: {Other: {delete: {}}}}
`)
	var ids []string
	for _, o := range d.Operations() {
		if found, _ := d.Operation(o.ID); found != o {
			t.Errorf("%s is not found by its id", o.ID)
		}
		ids = append(ids, o.ID)
	}
	if want := []string{"get_resumes_2", "get_resumes", "get_resumes_by_resume_id", "save", "save_2", "delete_other"}; !slices.Equal(ids, want) {
		t.Errorf("got %v, want %v", ids, want)
	}
	if _, found := d.Operation("none"); found || d.Title() != "2024" {
		t.Errorf("found %v, title %q", found, d.Title())
	}
}

func TestAFaultStaysInItsOperation(t *testing.T) {
	d := load(t, `
openapi: 3.0.3
paths:
  /remote: {post: {requestBody: {content: {application/json: {schema: {properties: {a: {$ref: '#/components/schemas/Far'}}}}}}}}
  /part: {post: {requestBody: {content: {application/json: {schema: {allOf: [{$ref: 'base.yaml'}, {properties: {a: {}}}]}}}}}}
  /file: {get: {parameters: [{$ref: 'common.yaml#/page'}]}}
  /typo: {post: {requestBody: {$ref: '#/components/requestBodies/None'}}}
  /loop: {get: {parameters: [{name: a, in: query, schema: {$ref: '#/components/schemas/Loop'}}]}}
  /upload: {post: {requestBody: {content: {multipart/form-data: {}}}}}
  /brace/{id: {get: {}}
  /fine: {get: {responses: {200: {content: {application/json: {schema: {$ref: '#/components/schemas/Far'}}}}}}}
components:
  schemas:
    Far: {items: {$ref: 'https://example.com/far.json'}}
    Loop: {$ref: '#/components/schemas/Loop'}
`)
	for i, want := range []string{"example.com/far.json", "base.yaml", "common.yaml", "points to nothing", "back to itself", "multipart/form-data", "brace"} {
		o := d.Operations()[i]
		if _, err := o.Request(nil); o.Unusable == nil || err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), o.ID) {
			t.Errorf("%s: got %v, want %q", o.ID, err, want)
		}
		compile(t, o.Input())
	}
	if o, _ := d.Operation("get_fine"); o.Unusable != nil || replySchema(o) != nil {
		t.Errorf("a reply that cannot be described: %v, %s", o.Unusable, replySchema(o))
	}
	for _, ref := range []string{"#/components/schemas/Far", "#/components/schemas/Loop", "#/components/schemas/None", "#/openapi", "#", "Far"} {
		if _, err := d.Schema(ref); err == nil || !strings.Contains(err.Error(), ref) {
			t.Errorf("%s: got %v", ref, err)
		}
	}
}

func TestBasePath(t *testing.T) {
	for in, want := range map[string]string{
		"openapi: 3.1.0": "",
		"openapi: 3.1.0\nservers: [{url: /api/}]": "/api",
		"openapi: 3.1.0\nservers: [{url: 'https://{host}/v{n}', variables: {host: {default: example.com}, n: {default: '2'}}}]": "/v2",
		"swagger: '2.0'\nbasePath: /v1": "/v1",
	} {
		if got := load(t, in).BasePath(); got != want {
			t.Errorf("%s: got %q, want %q", in, got, want)
		}
	}
}

func TestReactiveResume(t *testing.T) {
	d := load(t, string(need.Shared(t, "reactive-resume/openapi.json")))
	if len(d.Operations()) != 69 || d.KeyHeader() != "x-api-key" {
		t.Fatalf("%d operations, key in %q", len(d.Operations()), d.KeyHeader())
	}
	for _, o := range d.Operations() {
		compile(t, o.Input())
		if output := replySchema(o); output != nil {
			compile(t, output)
		}
		if o.ReturnsFile != (o.ID == "downloadResumePdf") || (o.Unusable != nil) != (o.ID == "attachApplicationDocument") {
			t.Errorf("%s: file %v, unusable %v", o.ID, o.ReturnsFile, o.Unusable)
		}
	}
	schema, err := d.Schema("#/components/schemas/ResumeData")
	if err != nil {
		t.Fatal(err)
	}
	if err := compile(t, schema).Validate(decode(t, []byte(gjson.GetBytes(need.Shared(t, "reactive-resume/sample-resume.json"), "data").Raw))); err != nil {
		t.Error(err)
	}
	for _, c := range [][3]string{
		{"listResumes", `{"tags":["a"],"sort":"name"}`, "GET /resumes?tags%5B%5D=a&sort=name"},
		{"updateResume", `{"id":"r","name":"N","other":1}`, `PUT /resumes/r application/json {"name":"N"}`},
		{"deleteResume", `{"id":"r"}`, "DELETE /resumes/r"},
	} {
		o, _ := d.Operation(c[0])
		check(t, o, c[1], c[2])
	}
	if o, _ := d.Operation("deleteResume"); replySchema(o) != nil {
		t.Errorf("an empty reply has the schema %s", replySchema(o))
	}
}

func BenchmarkLoad(b *testing.B) {
	data := need.Shared(b, "reactive-resume/openapi.json")
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := heap()
	var d *Document
	for b.Loop() {
		d, _ = Load(data)
	}
	b.ReportMetric(heap()-before, "B-held")
	runtime.KeepAlive(d)
	runtime.KeepAlive(data)
}

func BenchmarkInput(b *testing.B) {
	o, _ := load(b, string(need.Shared(b, "reactive-resume/openapi.json"))).Operation("importResume")
	for b.Loop() {
		o.Input()
	}
}
