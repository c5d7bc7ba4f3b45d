package products

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

func TestReactiveResumeAsText(t *testing.T) {
	t.Parallel()
	sample := rawjson.Compact(need.Shared(t, "reactive-resume/sample-resume.json"))
	product := httptest.NewServer(&reactiveMock{spec: need.Shared(t, "reactive-resume/openapi.json"), data: []byte(rawjson.Get(sample, "data"))})
	t.Cleanup(product.Close)
	caddy := rig.Serve(t, "mcp_gateway {$SITE}/mcp {\nupstream "+product.URL+"/api/openapi\nprofile reactive-resume\n}")
	c := rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: "good"}

	read := c.Call("read_resume", `{"id":"r1","format":"text"}`)
	rig.Contains(t, read.Get("text").Str, "hidden: true\nname: Performance Optimization", "description (html):\n- Lead gameplay programmer")
	rig.Lacks(t, read.Get("text").Str, "<p>", "hidden: false", "rgba", "icon")
	// Each line of HTML can be copied into replace_text.
	for line := range strings.SplitSeq(read.Get("text").Str, "\n") {
		if strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "| ") {
			c.Call("preview_resume_patch", `{"id":"r1","operations":[{"op":"replace_text","path":"","find":%s,"value":"x","all":true}]}`, rawjson.Quote(line[2:]))
		}
	}
}

func TestLiveReactiveResumeAsText(t *testing.T) {
	l := startLive(t)
	id := l.keep(l.Call("create_resume", `{"name":"As text","withSampleData":true}`))
	other := l.keep(l.Call("duplicate_resume", `{"id":%q}`, id))
	read := l.Call("read_resume", `{"id":%q,"format":"text"}`, other)

	const jobs = "/sections/experience/items/@"
	_, rest, _ := strings.Cut(read.Get("text").Str, jobs)
	short, _, _ := strings.Cut(rest, "\n")
	description := strings.Replace(l.stored(other).Get("data.sections.experience.items.0.description").Str, "40%", "45% at Zürichwerk", 1)
	l.Call("apply_resume_patch", `{"id":%q,"base":%s,"operations":[{"op":"replace","path":%q,"value":%s},{"op":"move","from":"/sections/skills/items/3","path":"/sections/skills/items/0"}]}`,
		other, read.Get("base").Raw, jobs+short+"/description", rawjson.Quote(description))

	found := l.Call("search_resumes", `{"query":"ZÜRICHWERK"}`)
	diff := l.Call("diff_resumes", `{"id":%q,"otherId":%q}`, id, other)
	t.Log(found.Raw, diff.Raw)
	rig.Contains(t, found.Raw, other, jobs+short+"/description")
	rig.Contains(t, diff.Raw, "[-40-]{+45+}%{+ at Zürichwerk+}", "from index 3 to 0")
}
