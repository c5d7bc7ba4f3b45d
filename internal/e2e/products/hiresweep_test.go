package products

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestHiresweepScopes(t *testing.T) {
	t.Parallel()
	published := map[string]string{
		"resumes:read":   "list_resumes list_resume_tags read_resume get_resume_analysis download_resume_pdf get_resume_statistics",
		"resumes:write":  "create_resume import_resume duplicate_resume apply_resume_patch update_resume lock_resume unlock_resume",
		"resumes:delete": "delete_resume",
		"jobs:read":      "list_applications get_application list_discovery_matches get_job_search",
		"jobs:write":     "add_job update_application",
		"discovery:run":  "draft_job_search start_job_search",
		"apply:run":      "apply_to_job submit_application",
	}
	d := deploySession(t, "hiresweep")
	user := d.Product.VisitByPassword(0)
	offersTools(d.As(0), strings.Join(slices.Collect(maps.Values(published)), " "))
	for scope, tools := range published {
		if subject, writes := strings.CutSuffix(scope, ":write"); writes {
			tools += " " + published[subject+":read"]
		}
		offersTools(connect(t, d, user, scope, scope), tools)
	}

	reader := connect(t, d, user, "")
	offersTools(reader, published["resumes:read"]+" "+published["jobs:read"])
	lacksScope(reader, "apply:run", "apply_to_job")

	// What spends credits or cannot be undone starts unticked.
	eager := connect(t, d, user, strings.Join(slices.Collect(maps.Keys(published)), " "))
	offersTools(eager, strings.Join([]string{published["resumes:read"], published["resumes:write"], published["jobs:read"], published["jobs:write"]}, " "))
}

func TestHiresweepTour(t *testing.T) {
	t.Parallel()
	w := startTour(t, "hiresweep")
	id := w.Call("list_resumes", `{"tags":["main"],"sort":"name"}`).Get("resumes.0.id").Str
	w.manageWithHiresweep(id)
	w.findAndApply(id)

	w.has(w.result("resources/list", "{}"), "resources.#.uri", `["resume://_meta/schema"]`)
	data, schema := w.resource("resume://{id}", id), w.resource("resume://_meta/schema", "")
	rig.Equal(t, "the resume resource", data, w.stored("/resumes/"+id).Get("data").Raw)
	for name, want := range map[string]string{"build_resume": "apply_resume_patch", "improve_resume": "apply_resume_patch", "review_resume": "from 1 to 10"} {
		text, embedded := w.prompt(name, `{"id":%q}`, id)
		rig.Contains(t, text, want)
		rig.Equal(t, name+" embeds", embedded.Get("0.text").Str+embedded.Get("1.text").Str, data+schema)
	}
}

func (w tour) manageWithHiresweep(id string) {
	data := w.Call("read_resume", `{"id":%q}`, id).Get("data").Raw
	w.has(w.Call("get_resume_analysis", `{"id":%q}`, id), "analysis.overallScore", "%s", w.stored("/resumes/"+id+"/analysis").Get("overallScore").Raw)

	sampled := w.Call("create_resume", `{"name":"Frontend 2027","slug":"frontend","tags":["web"],"withSampleData":true}`).Get("id").Str
	w.has(w.stored("/resumes/"+sampled), "[slug,data.content.skills.#]", `["frontend",3]`)
	w.has(w.Call("get_resume_analysis", `{"id":%q}`, sampled), "analysis", "null")
	w.has(w.stored("/resumes/"+w.Call("import_resume", `{"data":%s}`, data).Get("id").Str), "data", "%s", data)
	copied := w.Call("duplicate_resume", `{"id":%q,"name":"Product Manager","slug":"pm","tags":["product"]}`, id).Get("id").Str
	w.has(w.Call("list_resume_tags", "{}"), "tags", `["draft","main","product","web"]`)

	const patch = `{"id":%q,"operations":[{"op":"replace","path":"/content/basics/name","value":"Jane Placeholder"},{"op":"remove","path":"/content/skills/2"}]}`
	w.Call("read_resume", `{"id":%q}`, copied)
	w.Call("lock_resume", `{"id":%q}`, copied)
	w.refuses("RESUME_LOCKED", "apply_resume_patch", patch, copied)
	w.Call("unlock_resume", `{"id":%q}`, copied)
	w.Call("apply_resume_patch", patch, copied)
	w.has(w.stored("/resumes/"+copied), "data.content.[basics.name,skills.#.name]", `["Jane Placeholder",["Go","PostgreSQL"]]`)

	shared := w.Call("update_resume", `{"id":%q,"isPublic":true}`, copied).Get("shareUrl").Str
	rig.Contains(w.T, rig.Do(w.T, http.MethodGet, shared, "").Body, "Jane Placeholder")
	w.downloads(w.Call("download_resume_pdf", `{"id":%q}`, copied), "Product Manager.pdf")
	w.has(w.Call("get_resume_statistics", `{"id":%q}`, copied), "[isPublic,views,downloads]", "[true,1,1]")
	w.Call("delete_resume", `{"id":%q}`, copied)
	w.has(w.stored("/resumes/"+copied), "code", `"NOT_FOUND"`)
}

func (w tour) findAndApply(resume string) {
	search := w.Call("draft_job_search", `{"resumeId":%q}`, resume).Get("id").Str
	w.has(w.Call("get_job_search", `{"id":%q}`, search), "[status,targets.0]", `["draft","Senior Software Engineer"]`)
	w.Call("start_job_search", `{"id":%q}`, search)
	w.has(w.stored("/me"), "searches", "2")
	link := w.Call("list_discovery_matches", "{}").Get("matches.0.sourceUrl").Str

	id := w.Call("add_job", `{"url":%q,"resumeId":%q}`, link, resume).Get("id").Str
	w.refuses("status, notes or both", "update_application", `{"id":%q}`, id)
	w.Call("update_application", `{"id":%q,"notes":"Met them at a fair"}`, id)
	w.refuses("no filled form", "submit_application", `{"id":%q}`, id)
	w.has(w.Call("apply_to_job", `{"id":%q}`, id), "applyRun.status", `"awaiting_submit"`)
	w.Call("submit_application", `{"id":%q}`, id)
	w.has(w.stored("/me"), "credits", "8")
	tracked := w.Call("get_application", `{"id":%q}`, id)
	w.has(tracked, "[company,status,notes,matchScore,resumeId,applyRun.status]", `["Example Maps","applied","Met them at a fair",100,%q,"submitted"]`, resume)

	w.Call("update_application", `{"id":%q,"status":"interview"}`, id)
	w.has(w.stored("/applications/"+id), "[status,notes]", `["interview","Met them at a fair"]`)
	for arguments, want := range map[string]string{
		`{"status":"interview"}`: `[["Example Maps"],1,null]`,
		`{"limit":1}`:            `[["Example Maps"],2,1]`,
		`{"limit":1,"offset":1}`: `[["Example Bank"],2,null]`,
	} {
		w.has(w.Call("list_applications", arguments), "[applications.#.company,total,nextOffset]", "%s", want)
	}
}
