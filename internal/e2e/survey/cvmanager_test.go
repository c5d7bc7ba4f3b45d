package survey

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestCVManager(t *testing.T) {
	t.Parallel()
	tryCVManager(t, mockCVManager(t))
}

func TestLiveCVManager(t *testing.T) {
	t.Parallel()
	tryCVManager(t, liveURL(t, "RESUMEGATE_LIVE_CV_MANAGER"))
}

func TestAnEditThatCVManagerDoesNotKeepHasAWarning(t *testing.T) {
	t.Parallel()
	product, _ := url.Parse(mockCVManager(t))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/save") {
			http.Error(w, "The disk is full.", http.StatusInternalServerError)
			return
		}
		httputil.NewSingleHostReverseProxy(product).ServeHTTP(w, r)
	}))
	defer front.Close()
	_, owner := withoutAccounts(t, scenario{upstream: front.URL, profile: "cv-manager"}).start(t)

	added := owner.patch("", `{"op":"add","path":"/projects/-","value":{"title":"Oven"}}`)
	rig.Contains(t, added.Get("warning").Str, "The edit was saved, but", "500")
	rig.Contains(t, owner.call("undo_resume_edit", `{"undo":[%s]}`, added.Get("undo").Raw).Get("warning").Str, "500")
	rig.Equal(t, "a preview's warning", owner.call("preview_resume_patch", `{"operations":[{"op":"add","path":"/projects/-","value":{"title":"Kiln"}}]}`).Get("warning").Exists(), false)
}

// tryCVManager needs a product with no content, as it is after it is installed.
func tryCVManager(t *testing.T, origin string) {
	api := func(method, path, body string) rig.Reply {
		return rig.Do(t, method, origin+"/api/"+path, body).Want(t, http.StatusOK)
	}
	stored := func(path string) gjson.Result { return api(http.MethodGet, "cv", "").Get(path) }
	// The editor does this each time it opens.
	load := func(name string) {
		api(http.MethodPost, "datasets/"+api(http.MethodGet, "datasets", "").Get(`#(name=="`+name+`").id`).Raw+"/load", "")
	}
	api(http.MethodPost, "experiences", `{"job_title":"Baker","company_name":"Mill","start_date":"2019-01"}`)
	api(http.MethodPost, "experiences", `{"job_title":"Cook","company_name":"Inn","start_date":"2021-01"}`)

	_, owner := withoutAccounts(t, scenario{
		upstream: origin, profile: "cv-manager",
		list: "/experiences", field: "company_name", itemID: "id", item: `{"job_title":"Chef","company_name":"Hotel","highlights":["Led a team"]}`,
		stored: func() gjson.Result { return stored("experiences") },
	}).run(t)

	const companies = `["Mill","Inn","Edited by an assistant"]`
	load("Default")
	rig.Equal(t, "once the editor has opened", stored("experiences.#.company_name").Raw, companies)

	rig.Equal(t, "tools", owner.tools(), "list_resumes get_resume search_resumes get_resume_schema get_resume_editing_guide preview_resume_patch patch_resume undo_resume_edit")
	rig.Contains(t, owner.call("get_resume_schema", `{"path":"/experiences/-"}`).Raw, "job_title", "YYYY-MM")
	rig.Contains(t, owner.call("get_resume_editing_guide", `{}`).Raw, "visible to 0")
	rig.Contains(t, owner.call("preview_resume_patch", `{"operations":[{"op":"add","path":"/projects/-","value":{"title":"Oven"}}]}`).Raw, "Oven")
	rig.Equal(t, "after a preview", stored("projects").Raw, "[]")

	all := owner.patch("", `{"op":"replace","path":"/profile/name","value":"Alex Example"},
		{"op":"move","from":"/experiences/2","path":"/experiences/0"},
		{"op":"add","path":"/education/-","value":{"degree_title":"BA","institution_name":"College","visible":0}},
		{"op":"add","path":"/certifications/-","value":{"name":"Hygiene"}},
		{"op":"add","path":"/skills/-","value":{"name":"Baking","skills":["Rye"]}},
		{"op":"add","path":"/projects/-","value":{"title":"Oven"}},
		{"op":"add","path":"/customSections/-","value":{"name":"Talks","layout_type":"list","items":[{"title":"Yeast"},{"title":"Salt"}]}}`)
	rig.Equal(t, "what the product stored otherwise", all.Get("stored").Raw, "")
	const parts = "[profile.name,profile.visible,experiences.0.job_title,education.#.visible,certifications.#.name,skills.#.skills,projects.#.title,customSections.#.items.#.title]"
	rig.Equal(t, "every part", stored(parts).Raw, `["Alex Example",1,"Chef",[0],["Hygiene"],[["Rye"]],["Oven"],[["Yeast","Salt"]]]`)

	removed := owner.patch("", `{"op":"remove","path":"/customSections/0"},{"op":"remove","path":"/education/0"}`)
	owner.call("undo_resume_edit", `{"undo":[%s]}`, removed.Get("undo").Raw)
	owner.patch("", `{"op":"move","from":"/customSections/0/items/1","path":"/customSections/0/items/0"}`)
	const now = `["Alex Example",1,"Chef",[0],["Hygiene"],[["Rye"]],["Oven"],[["Salt","Yeast"]]]`
	rig.Equal(t, "a hidden item and a whole section, put back", stored(parts).Raw, now)

	// The product would take the missing member for 0, and hide the profile.
	rig.Contains(t, owner.fail("patch_resume", `{"operations":[{"op":"remove","path":"/profile/visible"}]}`), "required")
	// The schema takes this link, and the product does not.
	rig.Contains(t, owner.fail("patch_resume", `{"operations":[{"op":"add","path":"/projects/-","value":{"title":"Mixer"}},
		{"op":"add","path":"/certifications/-","value":{"name":"Safety","credential_id":"https://not a host"}}]}`), "credential_id")
	rig.Equal(t, "after a refused call", stored(parts).Raw, now)

	// With a second saved CV, nothing shows which one is open, so neither may be overwritten.
	api(http.MethodPost, "datasets", `{"name":"Short"}`)
	owner.patch("", `{"op":"add","path":"/projects/-","value":{"title":"Kiln"}}`)
	for name, want := range map[string]string{"Default": `["Oven"]`, "Short": `["Oven"]`, "Edited by assistant": `["Oven","Kiln"]`} {
		load(name)
		rig.Equal(t, "the saved CV "+name, stored("projects.#.title").Raw, want)
	}
}
