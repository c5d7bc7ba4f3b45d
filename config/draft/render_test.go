package draft_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/journal/journaltest"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/sample"
	"github.com/resumegate/resumegate/openapi"
)

// user calls a draft's tools, as they stand, against a product.
type user struct {
	t          *testing.T
	surface    *tool.Surface
	client     *upstream.Client
	credential http.Header
}

func (u user) Do(ctx context.Context, _ *auth.Caller, request openapi.Request) (*upstream.Reply, error) {
	return u.client.Do(ctx, request, u.credential)
}

func (user) Link(_ context.Context, _ *auth.Caller, request openapi.Request, _ bool) (json.RawMessage, error) {
	return json.Marshal(map[string]string{"url": request.Path})
}

func connect(t *testing.T, d drafted, product http.Handler, key string) user {
	t.Helper()
	server := httptest.NewServer(product)
	t.Cleanup(server.Close)
	base, _ := url.Parse(server.URL + d.doc.BasePath())
	records := store.OpenBolt(filepath.Join(t.TempDir(), "store"))
	t.Cleanup(func() { records.Close() })
	u := user{t: t, client: upstream.New(upstream.Options{Base: base, Errors: d.Errors}), credential: http.Header{}}
	u.credential.Set(d.Keys.Header, key)
	writes, _ := journaltest.New(t, records)
	u.surface = tool.Build(tool.Options{
		Profile: d.Profile, API: &upstream.API{Document: d.doc}, Upstream: u.client, Do: u.Do, Link: u.Link,
		Store: records, Journal: writes, History: history.New(records, secret.Key{}), OnConflict: func() {},
	})
	if len(u.surface.LeftOut) > 0 {
		t.Fatalf("%v\n%s", u.surface.LeftOut, d.YAML)
	}
	return u
}

func (u user) try(name, args string, values ...any) (gjson.Result, error) {
	u.t.Helper()
	if u.surface.Tool(name) == nil {
		u.t.Fatalf("there is no tool %s", name)
	}
	result := u.surface.Tool(name).Run(u.t.Context(), tool.Request{Caller: &auth.Caller{Credential: "key", AllScopes: true}}, fmt.Appendf(nil, args, values...))
	return gjson.ParseBytes(result.Text), result.Err
}

func (u user) call(name, args string, values ...any) gjson.Result {
	u.t.Helper()
	result, err := u.try(name, args, values...)
	if err != nil {
		u.t.Fatalf("%s: %v", name, err)
	}
	return result
}

const replace = `{"id":%s,"operations":[{"op":"replace","path":%q,"value":%s}]}`

func TestTheSamplesDraftWorks(t *testing.T) {
	product, err := sample.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer product.Close()
	account, err := product.AddUser("ada@example.com")
	if err != nil {
		t.Fatal(err)
	}
	d := profileOf(t, string(sample.OpenAPI), "me")
	if got, want := written(d), "patchResume patch:/operations body:/data /updatedAt>/expectedUpdatedAt map[]"; got != want {
		t.Fatalf("got %s", got)
	}
	// A draft has no photo tool, and says so.
	if len(d.Missing) != 1 || !strings.Contains(d.Missing[0], "uploadPhoto") {
		t.Fatalf("missing %q", d.Missing)
	}
	u := connect(t, d, product, account.Key)
	id := u.call("create_resume", `{"name":"First"}`).Get("id").Raw
	u.call("patch_resume", replace, id, "/coverLetter", `"Hello"`)
	read := u.call("get_resume", `{"title":"First"}`)
	if read.Get("data.coverLetter").Str != "Hello" {
		t.Errorf("got %s", read)
	}
	if _, err := u.try("patch_resume", replace, id, "/content", "4"); err == nil {
		t.Error("an invalid resume was stored")
	}
	u.call("import_resume", `{"data":%s}`, read.Get("data").Raw)
	copied := u.call("duplicate_resume", `{"id":%s}`, id).Get("id").Raw
	u.call("lock_resume", `{"id":%s}`, copied)
	if _, err := u.try("delete_resume", `{"id":%s}`, copied); err == nil {
		t.Error("the lock did not hold")
	}
	u.call("unlock_resume", `{"id":%s}`, copied)
	u.call("delete_resume", `{"id":%s}`, copied)
	u.call("move_to_folder", `{"id":%s,"folderId":%s}`, id, u.call("create_folder", `{"name":"Old"}`).Get("id").Raw)
	u.call("restore_resume_version", `{"id":%s,"versionId":%s}`, id, u.call("list_resume_versions", `{"id":%s}`, id).Get("0.id").Raw)
	u.call("download_resume_pdf", `{"id":%s}`, id)
	if list := u.call("list_resumes", `{}`); list.Get("resumes.#").Int() != 2 || u.call("get_resume", `{"id":%s}`, id).Get("data.coverLetter").Str != "" {
		t.Errorf("got %s", list)
	}
}

func TestReactiveResumesDraftWorks(t *testing.T) {
	d := profileOf(t, string(need.Shared(t, "reactive-resume/openapi.json")), "listResumeTags")
	for _, left := range []string{"deleteAccount", "exportAccountData", "createAiProvider", "setResumePassword"} {
		if _, tools, _ := strings.Cut(string(d.YAML), "\ntools:"); strings.Contains(tools, left) {
			t.Errorf("%s is offered or suggested", left)
		}
	}
	stored := need.Shared(t, "reactive-resume/sample-resume.json")
	var sent json.RawMessage
	u := connect(t, d, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPatch && r.URL.Path == "/api/openapi/resumes/r1" {
			_ = json.NewDecoder(r.Body).Decode(&sent)
			stored = bytes.ReplaceAll(stored, []byte(gjson.GetBytes(stored, "data.basics.name").Raw), []byte(`"Ada"`))
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(stored)
	}), "key")
	u.call("get_resume", `{"id":"r1"}`)
	if _, err := u.try("patch_resume", replace, `"r1"`, "/sections/skills/items/0/level", "9"); err == nil || sent != nil {
		t.Errorf("a level of 9 was sent: %s", sent)
	}
	u.call("patch_resume", replace, `"r1"`, "/basics/name", `"Ada"`)
	if gjson.GetBytes(sent, "expectedUpdatedAt").Raw != gjson.GetBytes(stored, "updatedAt").Raw || !strings.Contains(gjson.GetBytes(sent, "operations").Raw, `"/basics/name"`) {
		t.Errorf("sent %s", sent)
	}
}

// desk serves testdata/swagger.yaml.
type desk struct{ cvs []cv }

type cv struct {
	ID       int             `json:"cv_id"`
	Label    string          `json:"label"`
	Revision int             `json:"revision"`
	Content  json.RawMessage `json:"content"`
}

func (d *desk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	id, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/v2/cvs/"))
	i := slices.IndexFunc(d.cvs, func(c cv) bool { return c.ID == id })
	var put struct{ CV cv }
	switch {
	case r.Header.Get("X-Desk-Token") != "key":
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path == "/v2/cvs":
		page, _ := strconv.Atoi(r.FormValue("page"))
		pages := slices.Collect(slices.Chunk(d.cvs, 2))
		_ = json.NewEncoder(w).Encode(map[string]any{"results": pages[page-1], "meta": map[string]int{"total_pages": len(pages)}})
	case i < 0:
		w.WriteHeader(http.StatusNotFound)
	case r.Method == http.MethodDelete:
		d.cvs = slices.Delete(d.cvs, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	case r.Method == http.MethodPut && (json.NewDecoder(r.Body).Decode(&put) != nil || put.CV.Revision != d.cvs[i].Revision):
		w.WriteHeader(http.StatusConflict)
	default:
		if r.Method == http.MethodPut {
			d.cvs[i] = cv{id, put.CV.Label, put.CV.Revision + 1, put.CV.Content}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"ok": true, "result": d.cvs[i]})
	}
}

func TestASwaggerDraftWorks(t *testing.T) {
	swagger, err := os.ReadFile("testdata/swagger.yaml")
	if err != nil {
		t.Fatal(err)
	}
	product := new(desk)
	for id := 1; id <= 5; id++ {
		product.cvs = append(product.cvs, cv{id, fmt.Sprint("CV ", id), 1, json.RawMessage(`{"person":"Ada","about":"","jobs":[]}`)})
	}
	d := profileOf(t, string(swagger), "")
	if len(d.Missing) != 1 || !d.misses("multipart") {
		t.Errorf("it misses %q", d.Missing)
	}
	u := connect(t, d, product, "key")
	if list := u.call("list_resumes", `{}`); list.Get("resumes.#.id").Raw != `["1","2","3","4","5"]` || strings.Contains(list.Raw, "Ada") {
		t.Errorf("got %s", list)
	}
	u.call("get_resume", `{"title":"CV 5"}`)
	// Someone edits in the product after that read, and the patch must not undo it.
	product.cvs[4] = cv{5, "Renamed", 2, json.RawMessage(`{"person":"Ada","about":"New","jobs":[]}`)}
	u.call("patch_resume", replace, "5", "/person", `"Grace"`)
	if got := product.cvs[4]; got.Label != "Renamed" || got.Revision != 3 || string(got.Content) != `{"person":"Grace","about":"New","jobs":[]}` {
		t.Errorf("got %+v, %s", got, got.Content)
	}
	if u.call("delete_resume", `{"id":1}`); len(product.cvs) != 4 {
		t.Error("nothing was deleted")
	}
}
