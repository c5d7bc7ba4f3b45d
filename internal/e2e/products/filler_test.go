package products

import (
	"net/http"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// fillers are what models send for an optional argument that they have no use for.
var fillers = []string{`""`, `null`, `"null"`}

// visit is a tour that need not use everything.
func visit(t *testing.T, profile string) tour {
	t.Helper()
	d := sampletest.Deploy(t, "profile "+profile)
	return tour{d, d.As(0), map[string]bool{}}
}

func TestCvgenKeepsTheLetterBesideAFiller(t *testing.T) {
	t.Parallel()
	w := visit(t, "cvgen")
	id := w.Product.FirstResume()
	w.Call("get_resume", `{"id":%q}`, id)
	w.Call("patch_resume", `{"id":%q,"contentOps":[],"customizationOps":[],"coverLetter":"Dear team,"}`, id)
	const edit = `{"id":%q,"contentOps":[{"op":"replace","path":"/basics/headline","value":%q}],"customizationOps":[],"coverLetter":%[2]s,"expectedVersion":%[2]s}`
	for _, filler := range fillers {
		result := w.Call("patch_resume", edit, id, filler)
		w.has(w.stored("/resumes/"+id), "data.[content.basics.headline,coverLetter]", `[%q,"Dear team,"]`, filler)
		rig.Equal(t, "the result names what it left out", result.Get("ignored").Exists(), filler == `""`)
	}
	version := w.stored("/resumes/" + id).Get("updatedAt").Raw
	w.has(w.Call("patch_resume", `{"id":%q,"contentOps":[],"coverLetter":"","expectedVersion":%s}`, id, version), "changes.#.old", `["Dear team,"]`)
	w.has(w.stored("/resumes/"+id), "data.coverLetter", `""`)

	w.has(w.Call("list_resumes", `{"folderId":null}`), "[resumes.#,note]", `[1,"1 more elsewhere. To list all, omit folderId or make it empty."]`)
	w.has(w.Call("list_resumes", `{"folderId":""}`), "[resumes.#,note]", `[2]`)
}

func TestStandardKeepsTagsBesideAFiller(t *testing.T) {
	t.Parallel()
	w := visit(t, "standard")
	id := w.Product.FirstResume()
	for _, filler := range append([]string{`[]`, `"[]"`}, fillers...) {
		w.Call("update_resume", `{"id":%q,"name":"Named %s","slug":"","tags":%s,"isPublic":null}`, id, id, filler)
		w.has(w.stored("/resumes/"+id), "[name,slug,tags]", `["Named %s","software-engineer",["main"]]`, id)
	}
	w.has(w.Call("update_resume", `{"id":%q,"name":"","slug":"","tags":[]}`, id), "[tags,oldTags]", `[[],["main"]]`)
	w.has(w.stored("/resumes/"+id), "tags", "[]")

	rig.Contains(t, w.Call("list_resumes", `{"folderId":"null","tags":[],"sort":""}`).Get("note").Str, "1 more elsewhere")
	w.refuses("/id", "list_resume_versions", `{"id":""}`)

	const letter = `{"id":%q,"target":"cover-letter"}`
	w.refuses("no cover letter", "download_resume_pdf", letter, id)
	w.REST(0, http.MethodPatch, "/resumes/"+id, `{"operations":[{"op":"add","path":"/coverLetter","value":"Dear team,"}]}`).Want(t, http.StatusOK)
	w.downloads(w.Call("download_resume_pdf", letter, id), "cover letter.pdf")
}

func TestHiresweepKeepsNotesBesideAFiller(t *testing.T) {
	t.Parallel()
	w := visit(t, "hiresweep")
	id := w.stored("/applications").Get("0.id").Str
	w.Call("update_application", `{"id":%q,"status":"","notes":"Call back"}`, id)
	for _, filler := range fillers {
		w.Call("update_application", `{"id":%q,"status":"interview","notes":%s}`, id, filler)
		w.has(w.stored("/applications/"+id), "[status,notes]", `["interview","Call back"]`)
	}
	w.has(w.Call("update_application", `{"id":%q,"status":"","notes":""}`, id), "oldNotes", `"Call back"`)
	w.has(w.stored("/applications/"+id), "[status,notes]", `["interview",""]`)
}
