package products

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

// live is a gateway with only the two settings, in front of a real Reactive Resume.
type live struct {
	rig.Client
	api string
}

func startLive(t *testing.T) live {
	origin, key := os.Getenv("RESUMEGATE_LIVE_URL"), os.Getenv("RESUMEGATE_LIVE_KEY")
	if origin == "" || key == "" {
		t.Skip("opt-in: set RESUMEGATE_LIVE_URL to a Reactive Resume of your own, and RESUMEGATE_LIVE_KEY to a test user's API key")
	}
	caddy := rig.Serve(t, "mcp_gateway {$SITE}/mcp {\nupstream "+origin+"/api/openapi\nprofile reactive-resume\n}")
	return live{rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: key}, origin + "/api/openapi"}
}

func (l live) rest(method, path string) rig.Reply {
	return rig.Do(l.T, method, l.api+path, "", "x-api-key", l.Bearer)
}

func (l live) stored(id string) gjson.Result {
	return l.rest(http.MethodGet, "/resumes/"+id).Get("@this")
}

// keep has a resume that a tool made deleted when the test ends.
func (l live) keep(result gjson.Result) string {
	id := result.Get("id").Str
	l.T.Cleanup(func() { l.rest(http.MethodDelete, "/resumes/"+id) })
	return id
}

func operation(id, op, path, value string) string {
	return fmt.Sprintf(`{"id":%q,"operations":[{"op":%q,"path":%q,"value":%s}]}`, id, op, path, value)
}

func TestLiveReactiveResumeChangesNothingSilently(t *testing.T) {
	l := startLive(t)
	id := l.keep(l.Call("create_resume", `{"name":"Silent changes","withSampleData":true}`))
	l.Call("read_resume", `{"id":%q}`, id)
	const skill, job = "/sections/skills/items/0", "/sections/experience/items/0"

	before := l.stored(id).Raw
	for _, c := range [][4]string{
		{"replace", skill + "/level", "9", "5"},
		{"replace", "/metadata/template", `"onix"`, "onyx"},
		{"replace", "/metadata/page/format", `"A5"`, "a4"},
		{"replace", "/metadata/typography/body/fontSize", "99", "24"},
		{"add", job + "/roles/-", `{"period":"2020"}`, "position"},
		{"replace", job + "/website", `{"label":"Example"}`, "url"},
		{"add", "/basics/headlines", `"x"`, "headline"},
		{"replace", "/summary/content", `"<p onclick=\"go()\">x</p>"`, "onclick"},
		{"replace", "/data/basics/name", `"x"`, "/basics/name"},
	} {
		message := l.Fail("apply_resume_patch", operation(id, c[0], c[1], c[2]))
		t.Log(message)
		rig.Contains(t, message, strings.TrimSuffix(c[1], "-"), c[3])
	}
	rig.Equal(t, "the resume is unchanged", l.stored(id).Raw == before, true)

	l.Call("apply_resume_patch", operation(id, "replace", skill+"/level", `"2"`))
	rig.Equal(t, "a number sent as text", l.stored(id).Get("data.sections.skills.items.0.level").Raw, "2")
	keywords := l.stored(id).Get("data.sections.skills.items.0.keywords.#").Int()
	t.Log(l.Try("apply_resume_patch", operation(id, "add", skill+"/keywords/-", "7")).Text())
	rig.Equal(t, "the keywords survive a number", l.stored(id).Get("data.sections.skills.items.0.keywords.#").Int() >= keywords, true)
	rule := l.Try("apply_resume_patch", operation(id, "add", "/metadata/styleRules", `[{"nonsense":true}]`))
	t.Log(rule.Text())
	rig.Equal(t, "a bad style rule is refused or reported", !rule.Succeeded() || strings.Contains(rule.Text(), "stored"), true)

	var writers sync.WaitGroup
	for i := range 50 {
		writers.Go(func() {
			reply := l.Try("apply_resume_patch", operation(id, "add", "/sections/skills/items/1/keywords/-", fmt.Sprintf(`"word %d"`, i)))
			rig.Equal(t, reply.String(), reply.Succeeded(), true)
		})
	}
	writers.Wait()
	rig.Equal(t, "concurrent appends", strings.Count(l.stored(id).Raw, `"word `), 50)
}

func TestLiveReactiveResumeTools(t *testing.T) {
	l := startLive(t)
	id := l.keep(l.Call("create_resume", `{"name":"Live tools","tags":["live-test"],"withSampleData":true}`))
	byID := fmt.Sprintf(`{"id":%q}`, id)
	rig.Equal(t, "listed", l.Call("list_resumes", `{"tags":["live-test"]}`).Get("resumes.#.id").Raw, `["`+id+`"]`)
	rig.Contains(t, l.Call("list_resume_tags", "{}").Raw, "live-test")
	rig.Equal(t, "by title", l.Call("read_resume", `{"title":"live TOOLS"}`).Get("id").Str, id)
	rig.Equal(t, "analysis", l.Call("get_resume_analysis", byID).Raw, `{"analysis":null}`)
	rig.Equal(t, "views", l.Call("get_resume_statistics", byID).Get("views").Raw, "0")
	rig.Contains(t, l.Try("get_resume_editing_guide", "{}").Text(), "apply_resume_patch")

	locale := operation(id, "replace", "/metadata/page/locale", `"de-DE"`)
	l.Call("preview_resume_patch", locale)
	rig.Equal(t, "after a preview", l.stored(id).Get("data.metadata.page.locale").Str, "en-US")
	l.Call("apply_resume_patch", locale)
	for tool, arguments := range map[string]string{"duplicate_resume": byID, "import_resume": `{"data":` + l.stored(id).Get("data").Raw + `}`} {
		result := l.Call(tool, arguments)
		rig.Equal(t, tool+" keeps all", l.stored(l.keep(result)).Get("data").Raw, l.stored(id).Get("data").Raw)
		rig.Contains(t, result.Get("url").Str, "/builder/"+result.Get("id").Str)
	}
	dropped := l.Call("import_resume", `{"data":`+strings.Replace(l.stored(id).Get("data").Raw, `"styleRules":[]`, `"styleRules":[{"nonsense":true}]`, 1)+`}`)
	l.keep(dropped)
	rig.Equal(t, "what an import lost", dropped.Get("notStoredAsSent").Raw, `["/metadata/styleRules/0/nonsense"]`)
	l.Call("apply_resume_patch", operation(id, "replace", "/basics/name", `"Mistake"`))
	l.Call("restore_resume_version", `{"id":%q,"versionId":%q}`, id, l.Call("list_resume_versions", byID).Get("versions.1.id").Str)
	rig.Lacks(t, l.stored(id).Raw, "Mistake")

	rig.Contains(t, l.Fail("update_resume", byID), "at least one")
	shared := l.Call("update_resume", `{"id":%q,"isPublic":true}`, id)
	rig.Contains(t, shared.Get("shareUrl").Str, "/"+l.stored(id).Get("slug").Str)
	rig.Lacks(t, shared.Raw, l.Bearer, "null")
	rig.Equal(t, "PDF", fmt.Sprintf("%.5s", rig.Do(t, http.MethodGet, l.Call("download_resume_pdf", byID).Get("url").Str, "").Body), "%PDF-")
	rig.Contains(t, l.RPC("resources/read", `{"uri":"resume://`+id+`"}`).Body, "de-DE")
	rig.Contains(t, l.RPC("prompts/get", `{"name":"improve_resume","arguments":`+byID+`}`).Body, "de-DE", "apply_resume_patch")

	rig.Equal(t, "tags beside a filler", l.Call("update_resume", `{"id":%q,"name":"Live","slug":"","tags":[]}`, id).Get("[name,tags]").Raw, `["Live",["live-test"]]`)
	rig.Equal(t, "erased tags", l.Call("update_resume", `{"id":%q,"tags":[]}`, id).Get("[tags,oldTags]").Raw, `[[],["live-test"]]`)
	const letter = `{"id":%q,"target":"cover-letter"}`
	rig.Equal(t, "the letter", fmt.Sprintf("%.5s", rig.Do(t, http.MethodGet, l.Call("download_resume_pdf", letter, id).Get("url").Str, "").Body), "%PDF-")
	rig.Contains(t, l.Fail("download_resume_pdf", letter, l.keep(l.Call("create_resume", `{"name":"Blank"}`))), "no visible cover letter")

	job := l.Call("add_job", `{"company":"Example","role":"Engineer","url":"https://example.com/job","resumeId":"","jobDescription":""}`).Get("id").Str
	defer l.rest(http.MethodDelete, "/applications/"+job)
	l.Call("update_application", `{"id":%q,"status":"","notes":"Call back"}`, job)
	for _, filler := range []string{`""`, `null`, `"null"`} {
		rig.Equal(t, "notes beside "+filler, l.Call("update_application", `{"id":%q,"status":"interview","notes":%s}`, job, filler).Get("notes").Str, "Call back")
	}
	rig.Contains(t, l.Fail("update_application", `{"id":%q,"status":null,"notes":null}`, job), "status, notes or both")
	rig.Equal(t, "erased notes", l.Call("update_application", `{"id":%q,"notes":""}`, job).Get("[notes,oldNotes]").Raw, `["","Call back"]`)
	rig.Equal(t, "the job", l.Call("get_application", `{"id":%q}`, job).Get("[status,sourceUrl]").Raw, `["interview","https://example.com/job"]`)
	rig.Contains(t, l.Call("list_applications", `{"status":"interview"}`).Raw, job)

	l.Call("lock_resume", byID)
	rig.Contains(t, l.Fail("apply_resume_patch", operation(id, "replace", "/basics/headline", `"x"`)), "unlock_resume")
	rig.Contains(t, l.Fail("preview_resume_patch", operation(id, "replace", "/basics/headline", `"x"`)), "is locked")
	rig.Contains(t, l.Fail("delete_resume", byID), "locked")
	l.Call("unlock_resume", byID)
	l.Call("delete_resume", byID)
	rig.Equal(t, "deleted", l.rest(http.MethodGet, "/resumes/"+id).Status, http.StatusNotFound)
}

func TestLiveReactiveResumeUndoKeepsTheUsersOwnWork(t *testing.T) {
	l := startLive(t)
	id := l.keep(l.Call("create_resume", `{"name":"Undo","withSampleData":true}`))
	first, base := l.stored(id), l.Call("read_resume", `{"id":%q}`, id).Get("base").Str
	userEdit := func(operations string) {
		rig.Do(t, http.MethodPatch, l.api+"/resumes/"+id, `{"operations":`+operations+`}`, "x-api-key", l.Bearer).Want(t, http.StatusOK)
	}
	patch := func(operations string) string {
		return l.Call("apply_resume_patch", `{"id":%q,"base":%q,"operations":%s}`, id, base, operations).Get("undo").Str
	}
	const skills = "data.sections.skills.items.#.id"
	ids := first.Get(skills).Array()

	// The user moves the last skill to the top. The assistant's calls are all written from its one read.
	userEdit(fmt.Sprintf(`[{"op":"move","from":"/sections/skills/items/%d","path":"/sections/skills/items/0"}]`, len(ids)-1))
	reordered := l.stored(id)
	tokens := []string{
		patch(`[{"op":"remove","path":"/sections/skills/items/1"}]`),
		patch(`[{"op":"replace","path":"/sections/experience/items","value":[]},{"op":"replace","path":"/basics/headline","value":"Poet"}]`),
		patch(`[{"op":"add","path":"/sections/skills/items/-","value":{"name":"Go","hidden":false,"icon":"","proficiency":""}}]`),
	}
	rig.Lacks(t, l.stored(id).Get(skills).Raw, ids[1].Str)
	rig.Contains(t, l.stored(id).Get(skills).Raw, ids[0].Str, ids[2].Str)
	userEdit(`[{"op":"replace","path":"/basics/phone","value":"+1 555 0100"}]`)

	redo := l.Call("undo_resume_edit", `{"id":%q,"undo":[%q,%q,%q]}`, id, tokens[0], tokens[1], tokens[2]).Get("undo").Str
	want := strings.Replace(reordered.Get("data").Raw, reordered.Get("data.basics.phone").Raw, `"+1 555 0100"`, 1)
	rig.Equal(t, "all is back but the user's edits", rawjson.Equal(l.stored(id).Get("data").Raw, want), true)

	userEdit(`[{"op":"replace","path":"/basics/headline","value":"Mine"}]`)
	rig.Contains(t, l.Fail("undo_resume_edit", `{"id":%q,"undo":[%q]}`, id, redo), "/basics/headline", `"Mine"`)
}
