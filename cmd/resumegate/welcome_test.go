package main

import (
	"regexp"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestVersionNamesCaddysAndOurs(t *testing.T) {
	output, err := rig.Command(t, t.TempDir(), "version").Output()
	if err != nil || !regexp.MustCompile(`^\S.*\nresumegate \S+\n$`).Match(output) {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestTheDemosPagesLinkToTheGateways(t *testing.T) {
	running, stop := startDemo(t, "--listen", "127.0.0.1:0")
	defer stop()
	user := rig.Visit(t)
	user.Email, user.Password = running.Users[0].Email, running.Users[0].Password
	home := user.Open(running.URL + "/")
	for path, want := range map[string]string{"/mcp/connect": "claude mcp add", "/mcp/account": user.Email} {
		rig.Contains(t, home.Body, `href="`+path+`"`)
		rig.Contains(t, user.Open(running.URL+path).Body, want)
	}
}

func TestEachSuggestionWorks(t *testing.T) {
	running, stop := startDemo(t, "--listen", "127.0.0.1:0")
	defer stop()
	assistant := rig.Client{T: t, URL: running.Endpoints["standard"], Bearer: running.Users[0].Key}
	id := assistant.Call("get_resume", `{"title":"Software Engineer"}`).Get("id").Str
	view := func() {
		shown := assistant.Try("view_resume", `{"id":%q,"images":true}`, id)
		rig.Equal(t, "pictures", len(shown.Get(`result.content.#(type=="image")#`).Array()), 1)
		report := rig.Reply{Body: shown.Text()}
		rig.Contains(t, report.Get("pages.0.starts").Str, "Alex Example")
		rig.Lacks(t, report.Body, "\uFFFD")
		rig.Equal(t, "pages", report.Get("pages.#").Int(), 1)
		rig.Equal(t, "warnings", report.Get("warnings").Raw, "")
	}
	var undo string
	calls := map[string]func(){
		"Show me my Software Engineer resume.": view,
		`Add Terraform to its skills, and say "Coached" instead of "Mentored".`: func() {
			assistant.Call("patch_resume", `{"id":%q,"operations":[{"op":"add","path":"/content/skills/-","value":{"name":"Terraform"}},
				{"op":"replace_text","path":"/content","find":"Mentored","value":"Coached"}]}`, id)
		},
		"Give it the classic template in dark green, and show me how it looks.": func() {
			undo = assistant.Call("patch_resume", `{"id":%q,"operations":[{"op":"replace","path":"/customization/template","value":"classic"},
				{"op":"replace","path":"/customization/colors/primary","value":"#1b5e20"}]}`, id).Get("undo").Str
			view()
		},
		"Undo the new look, but keep the other edits.": func() {
			assistant.Call("undo_resume_edit", `{"id":%q,"undo":[%q]}`, id, undo)
			rig.Contains(t, assistant.Call("get_resume", `{"id":%q}`, id).Raw, "sidebar", "#1f5f8b", "Terraform", "Coached")
		},
		"How does it differ from my Next role resume?": func() {
			other := assistant.Call("get_resume", `{"title":"Next role"}`).Get("id").Str
			rig.Contains(t, assistant.Call("diff_resumes", `{"id":%q,"otherId":%q}`, id, other).Raw, "Terraform", "Coached")
		},
	}
	for _, suggestion := range suggestions {
		if calls[suggestion] == nil {
			t.Fatalf("no tool calls are written for %q", suggestion)
		}
		calls[suggestion]()
	}
}
