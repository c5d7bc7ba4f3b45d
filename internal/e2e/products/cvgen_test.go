package products

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestCvgenTour(t *testing.T) {
	t.Parallel()
	w := startTour(t, "cvgen")
	// There is no read-only mode: a client that names no scope gets everything.
	offersTools(connect(t, w.Deployment, w.Product.VisitByPassword(0), ""), `list_resumes get_resume create_resume duplicate_resume rename_resume
		patch_resume move_to_folder delete_resume create_folder`)
	id := w.buildWithCvgen()
	w.tailorWithCvgen(id)

	content := gjson.Parse(w.resource("cvgen://schema/resume-content", ""))
	skill := content.Get("properties.skills.items")
	rig.Contains(t, skill.Get("properties.id").Raw, "server")
	rig.Lacks(t, skill.Get("required").Raw, `"id"`)
	w.has(gjson.Parse(w.resource("cvgen://schema/customization", "")), "properties.@keys", `["template","theme","fonts","colors","sectionsOrder"]`)
}

func (w tour) buildWithCvgen() string {
	text, _ := w.prompt("build_resume", "{}")
	rig.Contains(w.T, text, "create_resume", "get_resume", "sectionsOrder", "patch_resume")

	folder := w.Call("create_folder", `{"name":"Big Tech"}`)
	w.has(folder, "slug", `"big-tech"`)
	w.has(w.Call("create_folder", `{"name":"Big Tech","slug":"faang"}`), "slug", `"faang"`)
	id := w.Call("create_resume", `{"title":"Fresh","folderId":%s}`, folder.Get("id").Raw).Get("id").Str
	w.has(w.Call("get_resume", `{"id":%q}`, id), "[title,folderId,data.customization.sectionsOrder.#]", `["Fresh",%s,7]`, folder.Get("id").Raw)

	for arguments, want := range map[string]string{
		`{}`:                `["Fresh","Next role","Software Engineer"]`,
		`{"folderId":""}`:   `["Fresh","Next role","Software Engineer"]`,
		`{"folderId":null}`: `["Software Engineer"]`,
		`{"folderId":` + folder.Get("id").Raw + `}`: `["Fresh"]`,
	} {
		listed := w.Call("list_resumes", arguments)
		w.has(listed, "resumes.#", "%d", gjson.Get(want, "#").Int())
		for _, title := range gjson.Parse(want).Array() {
			rig.Contains(w.T, listed.Get("resumes.#.title").Raw, title.Raw)
		}
	}
	w.refuses("no such folder", "list_resumes", `{"folderId":"unknown"}`)

	const patch = `{"id":%q,"coverLetter":"Dear team,",
		"contentOps":[{"op":"add","path":"/experiences/-","value":{"isVisible":true,"company":"Example Ltd","position":"Engineer"}}],
		"customizationOps":[{"op":"replace","path":%q,"value":"compact"}]}`
	w.refuses("at least one", "patch_resume", `{"id":%q}`, id)
	w.refuses("customizationOps", "patch_resume", patch, id, "/customization/template")
	w.has(w.stored("/resumes/"+id+"/versions"), "#", "0")
	w.Call("patch_resume", patch, id, "/template")
	w.has(w.stored("/resumes/"+id+"/versions"), "#", "1")
	w.has(w.stored("/resumes/"+id), "data.[content.experiences.#.company,customization.template,coverLetter]", `[["Example Ltd"],"compact","Dear team,"]`)
	w.Call("patch_resume", `{"id":%q,"coverLetter":"null","contentOps":"null","customizationOps":[{"op":"replace","path":"/theme","value":"dark"}]}`, id)
	w.has(w.stored("/resumes/"+id), "data.[customization.theme,coverLetter]", `["dark","Dear team,"]`)
	w.Call("patch_resume", `{"id":%q,"coverLetter":""}`, id)
	w.has(w.stored("/resumes/"+id), "data.coverLetter", `""`)
	return id
}

func (w tour) tailorWithCvgen(id string) {
	w.has(w.complete("tailor_resume", "resumeId", "fre"), "@this", "[%q]", id)
	text, _ := w.prompt("tailor_resume", `{"resumeId":%q,"jobDescription":"Wanted: a platform engineer"}`, id)
	rig.Contains(w.T, text, id, "duplicate_resume", "until I confirm", "Invent nothing", "Wanted: a platform engineer")

	original := w.stored("/resumes/" + id)
	folder := original.Get("folderId").Raw
	copied := w.Call("duplicate_resume", `{"id":%q,"title":"Tailored"}`, id).Get("id").Str
	w.has(w.stored("/resumes/"+copied), "[name,folderId,data]", `["Tailored",%s,%s]`, folder, original.Get("data").Raw)
	w.has(w.stored("/resumes/"+w.Call("duplicate_resume", `{"id":%q}`, id).Get("id").Str), "name", `"Fresh (copy)"`)
	w.Call("get_resume", `{"id":%q}`, copied)
	w.Call("patch_resume", `{"id":%q,"contentOps":[{"op":"replace","path":"/experiences/0/position","value":"Platform Engineer"}]}`, copied)
	w.Call("rename_resume", `{"id":%q,"title":"Sent"}`, copied)
	w.has(w.stored("/resumes/"+copied), "[name,slug,data.content.experiences.0.position]", `["Sent","tailored","Platform Engineer"]`)
	w.has(w.stored("/resumes/"+id), "@this", "%s", original.Raw)

	w.refuses("already there", "move_to_folder", `{"id":%q,"folderId":%s}`, copied, folder)
	w.refuses("folderId", "move_to_folder", `{"id":%q}`, copied)
	w.Call("move_to_folder", `{"id":%q,"folderId":null}`, copied)
	w.has(w.stored("/resumes/"+copied), "folderId", "null")

	rig.Contains(w.T, w.As(1).Fail("delete_resume", `{"id":%q}`, copied), "Not found")
	w.Call("delete_resume", `{"id":%q}`, copied)
	w.has(w.stored("/resumes/"+copied), "code", `"NOT_FOUND"`)
}
