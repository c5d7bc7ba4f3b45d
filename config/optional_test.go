package config_test

import (
	"strings"
	"testing"

	"github.com/resumegate/resumegate/config"
)

func TestBaseOffersWhatTheProfileCanBack(t *testing.T) {
	const start = "extends: base\ndocuments:\n  resume:\n    read: GET cvs/{id}\n"
	for rest, want := range map[string]string{
		"":                                 "get_resume diff_resumes undo_resume_edit; resumes:read",
		"    list: {operation: GET cvs}\n": "list_resumes get_resume search_resumes diff_resumes undo_resume_edit; resumes:read",
		"    schema: cv.schema.json\n":     "get_resume diff_resumes get_resume_schema undo_resume_edit; resumes:read",
		"    write: {operation: 'PUT cvs/{id}', document: ''}\n":   "get_resume diff_resumes get_resume_editing_guide preview_resume_patch patch_resume undo_resume_edit; resumes:read resumes:write",
		"tools: {delete_resume: {operation: 'DELETE cvs/{id}'}}\n": "get_resume diff_resumes undo_resume_edit delete_resume; resumes:read resumes:delete",
	} {
		profile, err := config.Parse("p.yaml", []byte(start+rest))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(profile.Tools.Names(), " ") + "; " + strings.Join(profile.Scopes.Names(), " "); got != want {
			t.Errorf("%q gives %s, want %s", rest, got, want)
		}
	}
	for source, want := range map[string]string{
		start + "tools: {create_resume: {request: '{label: .name}'}}": "p.yaml:5: the tool create_resume: give it one of operation",
		start + "tools: {all: {list: resume}}":                        "p.yaml:5: the tool all: the document resume has no list",
		"extends: base":                                               "the document resume: read is missing",
	} {
		if _, err := config.Parse("p.yaml", []byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", source, err, want)
		}
	}
}
