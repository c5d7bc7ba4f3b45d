package products

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
)

const (
	oldBullet = "Developed custom editor tools in C++ that reduced level designer iteration time"
	newBullet = "Built C++ editor tools for R&D that cut designers' iteration time"
	// rewordBullet and renameEmployer take a resume's id.
	rewordBullet   = `{"id":%q,"operations":[{"op":"replace_text","path":"","find":"` + oldBullet + `","value":"` + newBullet + `"}]}`
	renameEmployer = `{"id":%q,"operations":[{"op":"replace_text","path":"","find":"Cascade Studios","value":"Cascade Studios Inc","all":true}]}`
)

func TestRewordingABulletIsCheap(t *testing.T) {
	t.Parallel()
	resume := gjson.GetBytes(need.Shared(t, "reactive-resume/sample-resume.json"), "data")
	api := &reactiveMock{spec: need.Shared(t, "reactive-resume/openapi.json"), data: []byte(resume.Raw)}
	server := httptest.NewServer(api)
	defer server.Close()
	caddy := rig.Serve(t, "mcp_gateway {$SITE}/mcp {\nupstream "+server.URL+"/api/openapi\nprofile reactive-resume\n}")
	client := rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: "good"}

	atMost(t, "the result", len(client.Call("apply_resume_patch", rewordBullet, "r1").Raw), 300)
	const description = "sections.experience.items.0.description"
	want := strings.Replace(resume.Get(description).Str, oldBullet, strings.Replace(newBullet, "&", "&amp;", 1), 1)
	api.with(func() { rig.Equal(t, "the description", gjson.GetBytes(api.data, description).Str, want) })
}

func TestLiveSmallEdits(t *testing.T) {
	l := startLive(t)
	id := l.keep(l.Call("create_resume", `{"name":"Small edits","withSampleData":true}`))
	l.Call("apply_resume_patch", renameEmployer, id)
	rig.Equal(t, "sent again", l.Call("apply_resume_patch", renameEmployer, id).Get("repeated").Bool(), true)
	rig.Equal(t, "the employer", l.stored(id).Get("data.sections.experience.items.0.company").Str, "Cascade Studios Inc")

	l.Call("apply_resume_patch", rewordBullet, id)
	added := l.Call("apply_resume_patch", operation(id, "add", "/sections/education/items/-", `{"school":"MIT","degree":"BSc"}`))
	rig.Equal(t, "the product stored something else", added.Get("stored").Exists(), false)
	rig.Contains(t, l.stored(id).Get("data.sections").Raw, "editor tools for R&amp;D", `"school":"MIT"`)
	t.Log(added)
}
