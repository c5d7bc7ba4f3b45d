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
	want := strings.Fields("get_resume diff_resumes get_resume_schema get_resume_editing_guide preview_resume_patch patch_resume undo_resume_edit create_resume duplicate_resume update_resume")
	if !slices.Equal(d.Tools.Names(), want) || strings.Contains(string(d.YAML), "replaceContent") {
		t.Fatalf("got %v\n%s", d.Tools.Names(), d.YAML)
	}
	for _, name := range []string{"duplicate_resume", "update_resume"} {
		if got := d.Tools.Find(name).Args.Names(); len(got) != 2 || got[0] != "id" || got[1] != "name" && got[1] != "title" {
			t.Errorf("%s takes %v", name, got)
		}
	}
	if got := d.Tools.Find("create_resume").Validate; got["data"] != "resume" {
		t.Errorf("a new resume is not validated: %v", got)
	}
}

func TestScopesAndHints(t *testing.T) {
	d := profileOf(t, api(
		"'/resumes/{id}': {get: {"+replies(record)+"}, delete: {}}", "/resumes: {get: {}, post: {}}", "'/resumes/{id}/versions': {get: {}}", "'/resumes/{id}/lock': {post: {}, delete: {}}",
	), "me")
	for name, want := range map[string]struct {
		scope                 string
		readOnly, destructive bool
	}{
		"list_resume_versions": {"resumes:read", true, false}, "create_resume": {"resumes:write", false, false}, "delete_resume": {"resumes:delete", false, true},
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
	on := turnedOn(d)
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

// turnedOn is a draft with its suggested operations no longer in comments.
func turnedOn(d drafted) []byte {
	return regexp.MustCompile(`(?m)^(?:(  )# (\w+: \{(?:operation|download))|# (tools:))`).ReplaceAll(d.YAML, []byte("$1$2$3"))
}

func TestAnUpdateThatTakesContentIsNoTool(t *testing.T) {
	members := object("title: " + text + ", summary: " + text + ", sections: " + array(body))
	for _, reply := range []string{"{}", object("id: " + text + ", title: " + text), members} {
		d := profileOf(t, api("'/resumes/{id}': {get: {"+replies(reply)+"}, patch: {operationId: update, "+takes(members)+"}}"), "me")
		profile, err := config.Parse("on.yaml", turnedOn(d))
		if err != nil || slices.ContainsFunc(profile.Tools, func(tool config.Tool) bool { return tool.Operation == "update" }) {
			t.Errorf("%v\n%s", err, d.YAML)
		}
	}
}

func TestWhatRemovesIsDestructiveWhateverItsMethod(t *testing.T) {
	d := profileOf(t, api(readOne, "'/resumes/{id}/delete': {post: {operationId: one}}", "/resumes/deleteAll: {post: {operationId: all}}",
		"/resumes: {delete: {operationId: every}}", "'/notes/remove/{id}': {get: {operationId: note}}", "/tidy: {post: {operationId: tidy, summary: Deletes old drafts}}",
	), "me")
	if got := d.Tools.Names(); !slices.Equal(got, []string{"get_resume", "diff_resumes", "get_resume_schema", "undo_resume_edit", "delete_resume"}) || d.Tools.Find("delete_resume").Operation != "one" {
		t.Fatalf("got %v\n%s", d.Tools.Names(), d.YAML)
	}
	profile, err := config.Parse("on.yaml", turnedOn(d))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"delete_resume", "all", "every", "note", "tidy"} {
		if tool := profile.Tools.Find(name); tool.Scope != "resumes:delete" || !*tool.Destructive || tool.ReadOnly != nil && *tool.ReadOnly {
			t.Errorf("%s: got %+v", name, tool)
		}
	}
}

func TestAnUncertainToolIsOnlyACommentWithItsReason(t *testing.T) {
	sections := object("id: " + text + ", experience: " + array(body) + ", skills: " + array(text))
	for _, c := range [][3]string{
		{"'/people/{id}': {get: {" + replies(sections) + "}, delete: {}}", "delete_resume", "does not say that it acts on a resume"},
		{"'/cvs/{id}': {get: {" + replies(object("id: "+text+", password: "+text)) + "}}, /cvs: {get: {}}", "list_resumes", "may show each resume's password"},
		{readOne + ", /resumes: {post: {summary: Create or update a resume}}", "create_resume", "may do more"},
		{readOne + ", /resumes: {post: {" + takes("{required: [userId], properties: {userId: {}}}") + "}}", "create_resume", "could name another user"},
		{"'/cvs/{id}': {get: {" + replies(record) + "}, put: {" + takes(record) + "}}", "update_resume", "may clear"},
	} {
		if d := profileOf(t, api(c[0]), "me"); d.Tools.Find(c[1]) != nil || !strings.Contains(strings.Join(d.Guessed, " "), c[2]) || !strings.Contains(string(d.YAML), "# "+c[1]+":") {
			t.Errorf("%s: got\n%s", c[2], d.YAML)
		}
	}
}
