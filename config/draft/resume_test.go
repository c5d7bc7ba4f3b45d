package draft_test

import (
	"slices"
	"testing"
)

func TestBodyAndSchema(t *testing.T) {
	const named = "\ndefinitions: {Resume: {properties: {x: {}}}, ResumeContent: " + body + "}"
	for _, c := range []struct{ name, reply, more, body, schema string }{
		{"a member", record, "", "/data", "#/paths/~1cvs~1{id}/get/responses/200/content/application~1json/schema/properties/data"},
		{"an inline copy of a named schema", record, named, "/data", "#/definitions/ResumeContent"},
		{"envelopes", object("status: " + text + ", data: " + object("resume: "+record)), named, "/data/resume/data", "#/definitions/ResumeContent"},
		{"JSON:API", object("data: " + object("id: "+text+", attributes: "+object("title: "+text+", content: "+body))), named, "/data/attributes/content", "#/definitions/ResumeContent"},
		{"JSON in a string", object("id: " + text + ", content: {type: string, description: The CV as JSON.}"), named, "/content", "#/definitions/ResumeContent"},
		{"a free object", object("id: " + text + ", content: {type: object}"), "", "/content", ""},
		{"the record itself", "{$ref: '#/definitions/Flat'}", "\ndefinitions: {Flat: " + object("id: "+text+", person: "+body+", content: "+text) + "}", "", "#/definitions/Flat"},
		{"a schema in another file", object("id: " + text + ", data: " + object("a: {$ref: far.json}")), "", "/data", ""},
		{"a schema that holds itself", "{$ref: '#/definitions/Loop'}", "\ndefinitions: {Loop: " + object("id: "+text+", kids: "+array("{$ref: '#/definitions/Loop'}")) + "}", "", "#/definitions/Loop"},
	} {
		d := profileOf(t, api("'/cvs/{id}': {get: {"+replies(c.reply)+"}}")+c.more, "me")
		if r := d.resume(); r.Body != c.body || r.Schema.Ref != c.schema || d.misses("not validated") != (c.schema == "") {
			t.Errorf("%s: got\n%s", c.name, d.YAML)
		}
	}
}

func TestWhichOperationReads(t *testing.T) {
	item := func(path, id, reply, more string) string {
		return "'" + path + "': {get: {operationId: " + id + ", " + replies(reply) + "}" + more + "}"
	}
	put := ", put: {" + takes(record) + "}"
	for name, paths := range map[string][]string{
		"a resume before a larger thing": {item("/jobs/{id}", "no", record, put), item("/me/resumes/{id}", "yes", body, "")},
		"the writable one":               {item("/public/resumes/{id}", "no", record, ""), item("/resumes/{id}", "yes", record, put)},
		"content before its summary":     {item("/cvs/{id}", "no", object("id: "+text), put), item("/cvs/{id}/content", "yes", body, put)},
		"another name":                   {item("/tags/{id}", "no", object("id: "+text), put), item("/dossiers/{id}", "yes", record, put)},
		"not an administrator's":         {item("/admin/resumes/{id}", "no", record, put), item("/resumes/{id}", "yes", record, "")},
	} {
		if got := profileOf(t, api(paths...), "me").resume().Read; got != "yes" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestHTML(t *testing.T) {
	data := object("a: {type: string, format: html}, b: {type: string, description: 'Plain text, no HTML.'}, c: " +
		array("{oneOf: ["+object("d: {type: string, description: As HTML.}")+", "+object("e: {type: string, contentMediaType: text/html}")+"]}"))
	d := profileOf(t, api("'/cvs/{id}': {get: {"+replies(object("id: "+text+", data: "+data))+"}}"), "me")
	if got := d.resume().HTML; !slices.Equal(got, []string{"/a", "/c/*/d", "/c/*/e"}) {
		t.Errorf("got %v", got)
	}
}
