package products

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
)

func TestReactiveResumeGetsHeadingsAndSaysWhatIsShared(t *testing.T) {
	t.Parallel()
	api := &reactiveMock{spec: need.Shared(t, "reactive-resume/openapi.json"), data: []byte(gjson.GetBytes(need.Shared(t, "reactive-resume/sample-resume.json"), "data").Raw)}
	routes := http.NewServeMux()
	routes.Handle("/", api)
	routes.HandleFunc("POST /api/openapi/resumes", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `"r1"`) })
	routes.HandleFunc("PUT /api/openapi/resumes/r1", func(w http.ResponseWriter, _ *http.Request) {
		api.with(func() {
			fmt.Fprintf(w, `{"id":"r1","slug":"cv","isPublic":true,"hasPassword":false,"data":%s}`, api.data)
		})
	})
	routes.HandleFunc("GET /api/auth/get-session", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"user":{"id":"u1","username":"alex"}}`) })
	server := httptest.NewServer(routes)
	defer server.Close()
	caddy := rig.Serve(t, "mcp_gateway {$SITE}/mcp {\nupstream "+server.URL+"/api/openapi\nprofile reactive-resume\n}")
	client := rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: "good"}

	rig.Equal(t, "the id", client.Call("create_resume", `{"name":"CV","slug":"cv","withSampleData":true}`).Get("id").Str, "r1")
	rig.Equal(t, "headings", client.Call("read_resume", `{"id":"r1"}`).Get("data.[summary.title,sections.skills.title,customSections.#.title]").Raw,
		`["Summary","Skills",["Experience","Cover Letter"]]`)

	rig.Equal(t, "warnings for the guide's example", client.Call("apply_resume_patch", `{"id":"r1","operations":%s}`, placingExample(client)).Get("warnings").Raw, "")
	client.Call("apply_resume_patch", operation("r1", "replace", "/sections/skills/items/1/hidden", "true"))
	client.Call("apply_resume_patch", operation("r1", "replace", "/sections/awards/hidden", "true"))
	rig.Contains(t, client.Call("update_resume", `{"id":"r1","isPublic":true}`).Get("public").Raw,
		"including its email, phone, location.", "in the layout: /sections/awards, /sections/skills/items/1, /sections/skills/items/5.", "cover letter /customSections/1")
}

// placingExample returns the guide's patch that adds a custom section and places it.
func placingExample(client rig.Client) string {
	_, example, _ := strings.Cut(client.Try("get_resume_editing_guide", "{}").Text(), "choose its id: ")
	example, _, _ = strings.Cut(example, "\n")
	return example
}
