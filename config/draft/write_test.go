package draft_test

import (
	"fmt"
	"testing"
)

// written shows how a draft writes, as "operation change body guard keep".
func written(d drafted) string {
	r := d.resume()
	w := r.Write
	switch {
	case w == nil:
		return "none"
	case w.Operations != nil:
		return fmt.Sprintf("%s patch:%s body:%s %s>%s %v", w.Operation, *w.Operations, r.Body, r.Version, w.Version, w.Keep)
	}
	return fmt.Sprintf("%s whole:%s body:%s %s>%s %v", w.Operation, *w.Document, r.Body, r.Version, w.Version, w.Keep)
}

func TestWrite(t *testing.T) {
	const ifMatch = "parameters: [{name: If-Match, in: header}], "
	patch := array(object("op: " + text + ", path: " + text))
	put := func(more, members string) string {
		return "put: {operationId: put, " + more + takes(object("data: "+body+members)) + "}"
	}
	bare := func(more string) string { return "patch: {operationId: patch, " + more + takes(patch) + "}" }
	for _, c := range [][3]string{
		{"no write", "delete: {}", "none"},
		{"If-Match", put(ifMatch, ""), "put whole:/data body:/data ETag>If-Match map[]"},
		{"an expected time", put("", ", expected_updated_at: "+text), "put whole:/data body:/data /updatedAt>/expected_updated_at map[]"},
		{"an expected counter by another name", put("", ", baseRevision: "+integer), "put whole:/data body:/data /version>/baseRevision map[]"},
		{"a version and a 409", put("responses: {409: {}}, ", ", version: "+integer), "put whole:/data body:/data /version>/version map[]"},
		{"a version that nothing says is checked", put("", ", version: "+integer), "put whole:/data body:/data > map[/version:/version]"},
		{"a time and a 409", put("responses: {409: {}}, ", ", updatedAt: "+text), "put whole:/data body:/data > map[/updatedAt:/updatedAt]"},
		{"a PUT keeps the rest", put("", ", title: "+text+", other: "+text), "put whole:/data body:/data > map[/title:/title]"},
		{"the body alone", "put: {operationId: put, " + takes(body) + "}", "put whole: body:/data > map[]"},
		{"a patch before a PUT", put("", "") + ", patch: {operationId: patch, " + takes(object("ops: "+patch+", title: "+text)) + "}", "patch patch:/ops body:/data > map[]"},
		{"a guard before a patch", put(ifMatch, "") + ", patch: {" + takes(object("ops: "+patch)) + "}", "put whole:/data body:/data ETag>If-Match map[]"},
		{"a bare patch applies to the record", bare(ifMatch), "patch patch: body: ETag>If-Match map[]"},
		{"so a PUT is better", bare("") + ", " + put("", ""), "put whole:/data body:/data > map[]"},
		{"only metadata", "put: {" + takes(object("title: "+text)) + "}", "none"},
		{"a member that cannot be filled", "put: {" + takes("{required: [reason], properties: {reason: {}, data: "+body+"}}") + "}", "none"},
	} {
		d := profileOf(t, api("'/resumes/{id}': {get: {"+replies(record)+"}, "+c[1]+"}"), "me")
		if got := written(d); got != c[2] {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, c[2])
		} else if w := d.resume().Write; d.misses("read-only") != (w == nil) || d.misses("No version guard") != (w != nil && w.Version == "") {
			t.Errorf("%s: it misses %q", c[0], d.Missing)
		}
	}
}

func TestWriteOfOtherShapes(t *testing.T) {
	flat := object("id: {type: string, readOnly: true}, rev: " + integer + ", person: " + body)
	d := profileOf(t, api("'/cvs/{id}': {get: {"+replies(object("data: "+flat))+"}, put: {operationId: put, responses: {409: {}}, "+takes(flat)+"}}"), "me")
	if got, want := written(d), "put whole: body:/data /data/rev>/rev map[]"; got != want {
		t.Errorf("a flat record: got %s, want %s", got, want)
	}
	inString := object("id: " + text + ", json: " + text)
	d = profileOf(t, api("'/cvs/{id}': {get: {"+replies(inString)+"}, put: {operationId: put, "+takes(inString)+"}}"), "me")
	if got, want := written(d), "put whole:/json body:/json > map[/id:/id]"; got != want || !d.resume().Write.AsString {
		t.Errorf("JSON in a string: got %s, want %s", got, want)
	}
}

func TestWhatAPutMayClearIsReported(t *testing.T) {
	for method, want := range map[string]bool{"put": true, "patch": false} {
		write := method + ": {" + takes(object("data: "+body+", title: "+text+", folder_id: "+integer)) + "}"
		if d := profileOf(t, api("'/resumes/{id}': {get: {"+replies(record)+"}, "+write+"}"), "me"); d.misses("also takes /folder_id, which") != want {
			t.Errorf("%s: it misses %q", method, d.Missing)
		}
	}
}
