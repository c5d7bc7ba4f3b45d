package survey

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

// draftFrom runs mcp init on an OpenAPI document, and returns the profile's path.
func draftFrom(t *testing.T, source string) string {
	t.Helper()
	profile := filepath.Join(t.TempDir(), "profile.yaml")
	if !strings.HasPrefix(source, "http") {
		source, _ = filepath.Abs(source)
	}
	if out, err := rig.New(t).Command("mcp", "init", "--openapi", source, "--output", profile).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return profile
}

func TestADraftForResumeMatcher(t *testing.T) {
	t.Parallel()
	tryMatchersDraft(t, mockMatcher(t), "testdata/matcher.yaml")
}

func TestLiveDraftForResumeMatcher(t *testing.T) {
	t.Parallel()
	origin := liveURL(t, "RESUMEGATE_LIVE_RESUME_MATCHER")
	tryMatchersDraft(t, origin, origin+"/openapi.json")
}

func tryMatchersDraft(t *testing.T, origin, document string) {
	api := origin + "/api/v1/resumes"
	id := uploadToMatcher(t, api, "drafted.pdf")
	rig.Do(t, http.MethodPatch, api+"/"+id, matcherSeed).Want(t, http.StatusOK)
	record := func() rig.Reply { return rig.Do(t, http.MethodGet, api+"?resume_id="+id, "") }
	_, owner := withoutAccounts(t, scenario{
		upstream: origin, profile: draftFrom(t, document), id: id,
		list: "/workExperience", field: "company", itemID: "id", item: `{"title":"Chef","company":"Hotel"}`,
		stored: func() gjson.Result { return record().Get("data.processed_resume.workExperience") },
	}).run(t)

	rig.Equal(t, "tools", owner.tools(),
		"list_resumes get_resume search_resumes diff_resumes get_resume_schema get_resume_editing_guide preview_resume_patch patch_resume undo_resume_edit update_resume download_resume_pdf")
	owner.call("update_resume", `{"id":%q,"name":"Drafted"}`, id)
	rig.Equal(t, "the new name", record().Get("data.title").Str, "Drafted")
	owner.call("delete_resume", `{"id":%q}`, id)
	record().Want(t, http.StatusNotFound)
}

// job is an item of the product that testdata/sections.yaml describes.
type job struct {
	ID   int    `json:"id"`
	Firm string `json:"firm"`
}

func TestADraftSignsInAndEditsSectionsBelowTheUser(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	jobs, last := []job{{1, "Mill"}, {2, "Inn"}, {3, "Farm"}}, 3
	product := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var sent struct{ Firm string }
		_ = r.ParseForm()
		_ = json.NewDecoder(r.Body).Decode(&sent)
		i := slices.IndexFunc(jobs, func(j job) bool { return r.URL.Path == "/me/experience/"+strconv.Itoa(j.ID) })
		w.Header().Set("Content-Type", "application/json")
		reply := json.NewEncoder(w).Encode
		switch route := r.Method + " " + r.URL.Path; {
		case route == "POST /token" && r.PostFormValue("username") == "ada@example.com" && r.PostFormValue("password") == "her password":
			_ = reply(map[string]string{"access_token": "her-token"})
		case r.Header.Get("Authorization") != "Bearer her-token":
			w.WriteHeader(http.StatusUnauthorized)
		case route == "GET /me":
			_ = reply(map[string]string{"id": "ada", "email": "ada@example.com", "api_key": "her-key"})
		case route == "GET /me/skills":
			_ = reply([]job{})
		case route == "GET /me/experience":
			page, _ := strconv.Atoi(r.FormValue("page"))
			pages := slices.Collect(slices.Chunk(jobs, 2))
			_ = reply(map[string]any{"items": pages[max(page, 1)-1], "pages": len(pages)})
		case route == "POST /me/experience":
			last++
			jobs = append(jobs, job{last, sent.Firm})
			_ = reply(jobs[len(jobs)-1])
		case i >= 0 && r.Method == http.MethodPut:
			jobs[i].Firm = sent.Firm
			_ = reply(jobs[i])
		case i >= 0 && r.Method == http.MethodDelete:
			jobs = slices.Delete(jobs, i, i+1)
			w.WriteHeader(http.StatusNoContent)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(product.Close)
	_, owner := scenario{upstream: product.URL, profile: draftFrom(t, "testdata/sections.yaml"), owner: func(string) *rig.Visitor {
		owner := rig.Visit(t)
		owner.Email, owner.Password = "ada@example.com", "her password"
		return owner
	}}.start(t)

	rig.Lacks(t, owner.call("get_resume", `{}`).Raw, "her-key")
	owner.patch("", `{"op":"replace","path":"/experience/@3/firm","value":"Dairy"},{"op":"remove","path":"/experience/@1"},{"op":"add","path":"/experience/-","value":{"firm":"Hotel"}}`)
	rig.Contains(t, owner.call("get_resume_schema", `{"path":"/experience/-"}`).Raw, "firm")
	owner.fail("patch_resume", `{"operations":[{"op":"replace","path":"/email","value":"eve@example.com"}]}`)
	mu.Lock()
	defer mu.Unlock()
	if want := []job{{2, "Inn"}, {3, "Dairy"}, {4, "Hotel"}}; !slices.Equal(jobs, want) {
		t.Errorf("got %v, want %v", jobs, want)
	}
}
