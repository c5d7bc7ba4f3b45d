package products

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
)

func TestKnownProductWorksAsWritten(t *testing.T) {
	t.Parallel()
	resume := gjson.GetBytes(need.Shared(t, "reactive-resume/sample-resume.json"), "data")
	server := httptest.NewServer(&reactiveMock{spec: need.Shared(t, "reactive-resume/openapi.json"), data: []byte(resume.Raw)})
	defer server.Close()
	caddy := rig.New(t)
	manual := rig.ReadManual(t, "../../../docs/known-product.md", "127.0.0.1:3000", strings.TrimPrefix(server.URL, "http://"),
		"https://resumes.example.com", caddy.Origin, "resumes.example.com {", caddy.Origin+" {\nbind 127.0.0.1")
	caddy.Write("Caddyfile", manual.Block("caddyfile", "mcp_gateway"))
	caddy.Start()

	user := rig.Visit(t)
	user.Key = "good"
	assistant := user.Register(caddy.Origin+"/mcp", "An assistant").SignIn("", "resumes:read", "resumes:write")
	rig.Client{T: t, URL: assistant.Gateway, Bearer: assistant.Access}.Call("apply_resume_patch", operation("r1", "replace", "/basics/name", `"Ada"`))
	rig.Equal(t, "the name, through the site", rig.Do(t, "GET", caddy.Origin+"/api/openapi/resumes/r1", "", "x-api-key", "good").Get("data.basics.name").Str, "Ada")
}
