package products

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
)

// reactiveMock serves Reactive Resume's own OpenAPI document and sample resume,
// and answers with its recorded refusals.
type reactiveMock struct {
	sync.Mutex
	spec, data     []byte
	version, asked int
	locked, spent  bool
}

func (m *reactiveMock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.Lock()
	defer m.Unlock()
	m.asked++
	refuse := func(status int, body string) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
	body, _ := io.ReadAll(r.Body)
	whoami := r.URL.Path == "/api/auth/get-session"
	switch {
	case r.URL.Path == "/api/openapi/spec.json":
		_, _ = w.Write(m.spec)
	case m.spent && whoami:
		refuse(http.StatusTooManyRequests, `{"code":"RATE_LIMITED","details":{"tryAgainIn":1800000}}`)
	case m.spent || r.Header.Get("x-api-key") != "good":
		refuse(http.StatusUnauthorized, `{"code":"UNAUTHORIZED"}`)
	case whoami:
		_, _ = io.WriteString(w, `{"user":{"id":"u1","email":"alex@example.com"},"session":{"token":"good"}}`)
	case r.URL.Path == "/api/openapi/resumes/tags":
		_, _ = io.WriteString(w, "[]")
	case r.Method == http.MethodPatch && m.locked:
		refuse(http.StatusInternalServerError, `{"code":"RESUME_LOCKED"}`)
	case r.Method == http.MethodPatch && gjson.GetBytes(body, "expectedUpdatedAt").Exists() && gjson.GetBytes(body, "expectedUpdatedAt").Str != m.updatedAt():
		refuse(http.StatusConflict, `{"code":"RESUME_VERSION_CONFLICT"}`)
	case r.Method == http.MethodPatch:
		patch, _ := jsonpatch.DecodePatch([]byte(gjson.GetBytes(body, "operations").Raw))
		m.data, _ = patch.Apply(m.data)
		m.version++
		fallthrough
	default:
		fmt.Fprintf(w, `{"id":"r1","name":"Sample","isLocked":false,"data":%s,"updatedAt":%q}`, m.data, m.updatedAt())
	}
}

func (m *reactiveMock) updatedAt() string { return fmt.Sprintf("2027-01-01T00:00:00.%03dZ", m.version) }

func (m *reactiveMock) with(change func()) {
	m.Lock()
	defer m.Unlock()
	change()
}

func atMost(t *testing.T, what string, size, limit int) {
	t.Helper()
	if t.Logf("%s: %d bytes", what, size); size > limit {
		t.Errorf("%s takes more than %d bytes", what, limit)
	}
}

func TestReactiveResumeIsSmallAndCheap(t *testing.T) {
	t.Parallel()
	resume := gjson.GetBytes(need.Shared(t, "reactive-resume/sample-resume.json"), "data")
	api := &reactiveMock{spec: need.Shared(t, "reactive-resume/openapi.json"), data: []byte(resume.Raw)}
	server := httptest.NewServer(api)
	defer server.Close()
	caddy := rig.Serve(t, "mcp_gateway {$SITE}/mcp {\nupstream "+server.URL+"/api/openapi\nprofile reactive-resume\n}")
	client := rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: "good"}

	client.RPC("tools/list", "{}").Want(t, http.StatusOK)
	rig.Lacks(t, caddy.Log(), "left out")
	atMost(t, "the outline", len(client.Call("get_resume_schema", "{}").Raw), 4096)
	for _, section := range gjson.GetBytes(api.data, "sections.@keys").Array() {
		atMost(t, "an item of "+section.Str, len(client.Call("get_resume_schema", `{"path":"/sections/%s/items/-"}`, section.Str).Raw), 2048)
	}

	skills := client.Call("read_resume", `{"id":"r1","paths":["/sections/skills"]}`)
	view := client.Call("get_resume_schema", `{"path":"/sections/skills/items/-"}`)
	const add = `{"id":"r1","operations":[{"op":"add","path":"/sections/skills/items/-","value":%s}]}`
	api.with(func() { api.asked = 0 })
	added := client.Call("apply_resume_patch", add, view.Get("example").Raw)
	api.with(func() { rig.Equal(t, "requests for a patch after a read", api.asked, 1) })
	atMost(t, "reading the skills, their schema and adding one", len(skills.Raw)+len(view.Raw)+len(added.Raw), 6000)

	api.with(func() { api.locked = true })
	rig.Contains(t, client.Fail("apply_resume_patch", operation("r1", "replace", "/basics/name", `"Ada"`)), "locked", "unlock_resume")
	api.with(func() { api.spent = true })
	reply := client.Try("read_resume", `{"id":"r1"}`)
	rig.Equal(t, "a spent key", fmt.Sprint(reply.Status, " ", reply.Header.Get("Retry-After")), "429 1800")
}
