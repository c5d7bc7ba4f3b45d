package products

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
)

// trackerReplay answers the tracker's calls as Reactive Resume was recorded to.
type trackerReplay struct {
	rig.Client
	mu   sync.Mutex
	last string
}

func (r *trackerReplay) lastRequest() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.last
}

func startTrackerReplay(t *testing.T) *trackerReplay {
	recorded := map[string]string{}
	for line := range strings.Lines(string(need.Shared(t, "reactive-resume/exchanges.jsonl"))) {
		request := gjson.Get(line, "request")
		call := request.Get("method").Str + " " + request.Get("path").Str
		if gjson.Get(line, "response.status").Int() == http.StatusOK && strings.Contains(call, "/applications") {
			recorded[call] = cmp.Or(recorded[call], gjson.Get(line, "response.body").Raw)
		}
	}
	replay, rest := &trackerReplay{}, &reactiveMock{spec: need.Shared(t, "reactive-resume/openapi.json")}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, "/applications") {
			rest.ServeHTTP(w, r)
			return
		}
		replay.mu.Lock()
		defer replay.mu.Unlock()
		replay.last = r.Method + " " + strings.TrimPrefix(r.RequestURI, "/api/openapi") + " " + bodyOf(r)
		w.Header().Set("Content-Type", "application/json")
		if strings.Contains(r.URL.Path, "/ai/") {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"code":"BAD_REQUEST","message":%q}`, noProvider)
		} else if reply, found := recorded[r.Method+" "+r.URL.Path]; found {
			_, _ = io.WriteString(w, reply)
		} else {
			t.Errorf("%s was not recorded", replay.last)
		}
	}))
	t.Cleanup(server.Close)
	caddy := rig.Serve(t, "mcp_gateway {$SITE}/mcp {\nupstream "+server.URL+"/api/openapi\nprofile reactive-resume\n}")
	replay.Client = rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: "good"}
	return replay
}

// bodyOf shows a request's file, or else its JSON with the members in order.
func bodyOf(r *http.Request) string {
	if file, header, err := r.FormFile("file"); err == nil {
		content, _ := io.ReadAll(file)
		return header.Filename + " " + header.Header.Get("Content-Type") + " " + string(content)
	}
	body, _ := io.ReadAll(r.Body)
	return gjson.GetBytes(body, `@pretty:{"sortKeys":true}|@ugly`).Raw
}

func TestReactiveResumeTracker(t *testing.T) {
	t.Parallel()
	replay := startTrackerReplay(t)
	var job string
	walkTracker(t, replay.Client, "r1", "remote", func(c trackerCall, id string) {
		if job = id; !strings.HasPrefix(replay.lastRequest(), c.request) {
			t.Errorf("for %s the product got\n%s\nwant\n%s", c.theirs, replay.lastRequest(), c.request)
		}
	})

	for changes, want := range map[string]string{
		`"status":"offer","notes":"","url":"","removeTags":[]`: `{"status":"offer"}`,
		`"url":""`:                     `{"sourceUrl":null}`,
		`"notes":""`:                   `{"notes":""}`,
		`"addTags":["a","remote","a"]`: `{"tags":["remote","a"]}`,
		`"removeTags":["remote"]`:      `{"tags":[]}`,
		`"removeContacts":["Kim"],"addContacts":[{"name":"Kim","role":"CTO"}]`: `{"contacts":[{"name":"Kim","role":"CTO","type":""}]}`,
	} {
		replay.Call("update_application", `{"id":%q,%s}`, job, changes)
		rig.Equal(t, changes, replay.lastRequest(), "PUT /applications/"+job+" "+want)
	}
	for _, c := range [][3]string{
		{"update_application", `"removeContacts":["Kym"]`, `No contact is named "Kym"`},
		{"save_application_entry", `"date":"2020-01-01"`, "text"},
		{"delete_from_application", `"entryId":"e","file":"resume"`, "either"},
		{"delete_from_application", `"file":null`, "either"},
		{"attach_application_file", `"kind":"resume","fileName":"a.pdf","dataBase64":"aGVsbG8="`, "must be a PDF"},
		{"attach_application_file", `"kind":"resume","fileName":"a.pdf","dataBase64":"JVBERi..."`, "not valid base64"},
	} {
		rig.Contains(t, replay.Fail(c[0], `{"id":%q,%s}`, job, c[1]), c[2])
	}
}

func TestReactiveResumeTrackerPermissions(t *testing.T) {
	t.Parallel()
	tools := startTrackerReplay(t).RPC("tools/list", "{}").Get("result.tools")
	size := 0
	for name, want := range map[string]string{
		"list_applications": `["jobs:read"]`, "get_application": `["jobs:read"]`, "get_application_stats": `["jobs:read"]`,
		"add_job": `["jobs:write"]`, "import_applications": `["jobs:write"]`, "update_application": `["jobs:write"]`,
		"update_applications": `["jobs:write"]`, "save_application_entry": `["jobs:write"]`, "attach_application_file": `["jobs:write"]`,
		"delete_from_application": `["jobs:delete","jobs:read"]`, "delete_applications": `["jobs:delete","jobs:read"]`, "extract_job_details": `["jobs:write"]`,
		"ask_application_ai": `["jobs:write","resumes:read"]`, "tailor_application_with_ai": `["jobs:write","resumes:write"]`,
	} {
		tool := tools.Get(`#(name=="` + name + `")`)
		size += len(tool.Raw)
		rig.Equal(t, name, tool.Get("securitySchemes.0.scopes").Raw, want)
		rig.Equal(t, name+" speaks of credit", strings.Contains(tool.Get("description").Str, "AI credit"), tool.Get("annotations.openWorldHint").Bool())
	}
	atMost(t, "the tracker's tools", size, 14000)
}
