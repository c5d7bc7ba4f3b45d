package draft_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/config"
)

func TestNoToolWritesTheBodyPastThePatch(t *testing.T) {
	members := object("title: " + text + ", data: " + body + ", expectedVersion: " + integer + ", password: " + text)
	d := profileOf(t, api(
		"'/resumes/{id}': {get: {"+replies(record)+"}, put: {operationId: replace, "+takes(members)+"}, patch: {"+takes(members)+"}}",
		"'/resumes/{id}/content': {put: {operationId: replaceContent, "+takes(body)+"}}",
		"'/resumes/{id}/jobs': {post: {operationId: addJob}}",
		"'/resumes/{id}/copy': {post: {"+takes(object("title: "+text+", data: "+body))+"}}",
		"/resumes: {post: {"+takes("{required: [data], properties: {data: "+body+"}}")+"}}",
	), "me")
	want := []string{"get_resume", "get_resume_schema", "get_resume_editing_guide", "preview_resume_patch", "patch_resume", "create_resume", "duplicate_resume", "update_resume"}
	if !slices.Equal(d.Tools.Names(), want) || strings.Contains(string(d.YAML), "replaceContent") {
		t.Fatalf("got\n%s", d.YAML)
	}
	for _, name := range []string{"duplicate_resume", "update_resume"} {
		if got := d.Tools.Find(name).Args.Names(); !slices.Equal(got, []string{"id", "title"}) {
			t.Errorf("%s takes %v", name, got)
		}
	}
	if got := d.Tools.Find("create_resume").Validate; got["data"] != "resume" {
		t.Errorf("a new resume is not validated: %v", got)
	}
}

func TestScopesAndHints(t *testing.T) {
	d := profileOf(t, api(
		"'/resumes/{id}': {get: {"+replies(record)+"}, delete: {}}", "/resumes: {get: {}, post: {}}", "'/resumes/{id}/lock': {post: {}, delete: {}}",
	), "me")
	for name, want := range map[string]struct {
		scope                 string
		readOnly, destructive bool
	}{
		"list_resumes": {"resumes:read", true, false}, "create_resume": {"resumes:write", false, false}, "delete_resume": {"resumes:delete", false, true},
		"lock_resume": {"resumes:write", false, false}, "unlock_resume": {"resumes:write", false, true},
	} {
		tool := d.Tools.Find(name)
		if tool.Scope != want.scope || (tool.ReadOnly != nil && *tool.ReadOnly) != want.readOnly || (tool.Destructive != nil && *tool.Destructive) != want.destructive {
			t.Errorf("%s: got %+v", name, tool)
		}
	}
	if scope := d.Scopes.Find("resumes:delete"); scope.Default || !scope.Risky {
		t.Errorf("got %+v", scope)
	}
}

func TestASuggestionLoadsOnceTurnedOn(t *testing.T) {
	d := profileOf(t, api(readOne, "/jobs: {get: {operationId: getResume}, post: {operationId: 'POST /jobs'}}"), "me")
	on := regexp.MustCompile(`(?m)^  # (\w+: \{)`).ReplaceAll(d.YAML, []byte("  $1"))
	profile, err := config.Parse("on.yaml", on)
	if err != nil || profile.Tools.Find("get_resume_2").Operation != "getResume" || profile.Tools.Find("post_jobs").Operation != "POST jobs" {
		t.Errorf("%v\n%s", err, on)
	}
}

func TestAPDFIsOfferedUnlessItIsDescribedAsJSON(t *testing.T) {
	for reply, want := range map[string]bool{"responses: {200: {content: {application/pdf: {}}}}": true, replies("{}"): true, replies(object("job: " + text)): false} {
		d := profileOf(t, api(readOne, "'/resumes/{id}/pdf': {get: {"+reply+"}}"), "me")
		if got := d.Tools.Find("download_resume_pdf") != nil; got != want {
			t.Errorf("%s: got %v", reply, got)
		}
	}
}
