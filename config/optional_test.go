package config_test

import (
	"regexp"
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

func TestAnOptionalToolDoesNotBreakAProfileThatInheritsIt(t *testing.T) {
	const noWrites = `patch_resume: null, create_resume: null, import_resume: null, duplicate_resume: null, update_resume: null, lock_resume: null,
  unlock_resume: null, restore_resume_version: null, create_folder: null, move_to_folder: null`
	const noTracker = "list_applications: null, get_application: null, add_job: null, update_application: null"
	for source, gone := range map[string]string{
		"extends: standard\nscopes: {'resumes:write': null}\ntools: {" + noWrites + "}":                         "photo",
		"extends: standard\ntools: {" + noWrites + "}":                                                          "photo",
		"extends: reactive-resume\nscopes: {'jobs:read': null, 'jobs:write': null}\ntools: {" + noTracker + "}": "application|job",
	} {
		profile, err := config.Parse("p.yaml", []byte(source))
		if err != nil {
			t.Errorf("%q: %v", source, err)
		} else if offered := strings.Join(append(profile.Tools.Names(), profile.Scopes.Names()...), " "); regexp.MustCompile(gone).MatchString(offered) {
			t.Errorf("%q offers %s", source, offered)
		}
	}
	_, err := config.Parse("p.yaml", []byte("extends: standard\ntools: {view_resume: {scope: 'resume:read'}}"))
	if err == nil || !strings.Contains(err.Error(), `did you mean "resumes:read"`) {
		t.Errorf("a misspelt scope gives %v", err)
	}
}

func TestAProfilesOwnToolReplacesAnOptionalOneOfAnotherKind(t *testing.T) {
	for _, name := range []string{"search_resumes", "diff_resumes", "view_resume", "upload_resume_photo"} {
		profile, err := config.Parse("p.yaml", []byte("extends: standard\ntools: {"+name+": {operation: GET own}}"))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if tool := profile.Tools.Find(name); tool.Operation != "GET own" || tool.Document()+tool.Event+tool.Title != "" || tool.Optional {
			t.Errorf("%s is %+v", name, tool)
		}
	}
}
