package products

import (
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestStandardTour(t *testing.T) {
	t.Parallel()
	w := startTour(t, "standard")
	id := w.Call("list_resumes", `{"tags":["main"]}`).Get("resumes.0.id").Str
	w.editAndUndo(id)
	w.tailorACopy(id)
	w.searchAndCompare(id)
	w.addAPhoto(id)
	w.fileInFolders()
	w.standardPrompts(id)
	text, _ := w.prompt("build_resume", `{"id":"null"}`)
	rig.Contains(t, text, "create_resume")

	rig.Contains(t, w.As(1).Fail("get_resume", `{"id":%q}`, id), "Not found")
	rig.Equal(t, "under 25 tools", w.result("tools/list", "{}").Get("tools.#").Int() < 25, true)
	events := rig.Do(t, http.MethodGet, w.Deployment.URL+"/events", "", "x-api-key", w.Bearer)
	rig.Contains(t, events.Get("items.#.type").Raw, "resume.updated", "resume.created", "resume.locked", "resume.moved", "resume.deleted", "folder.created")
	rig.Lacks(t, events.Body, "Rust", "Alex")
}

func (w tour) editAndUndo(id string) {
	before := w.stored("/resumes/" + id)
	read := w.Call("get_resume", `{"title":"software ENGINEER"}`)
	w.has(read, "[id,version,data]", "%s", before.Get("[id,updatedAt,data]").Raw)
	w.has(w.Call("get_resume", `{"id":%q,"paths":["/content/basics/name"]}`, id), "parts", `{"/content/basics/name":"Alex Example"}`)
	rig.Contains(w.T, w.Call("get_resume_schema", "{}").Raw, "experiences", "sectionsOrder")
	w.has(w.Call("get_resume_schema", `{"path":"/content/skills/-"}`), "schema.properties.level.maximum", "5")
	guide := w.Call("get_resume_editing_guide", "{}")
	rig.Contains(w.T, w.resource("resume://_meta/guide", ""), guide.Raw, "patch_resume", "isVisible")

	const patch = `{"id":%q,"operations":[{"op":"add","path":"/content/skills/-","value":{"name":"Rust","level":%d}}]}`
	rig.Contains(w.T, w.Call("preview_resume_patch", patch, id, 2).Raw, "/content/skills/")
	w.refuses("level", "patch_resume", patch, id, 9)
	w.refuses("script", "patch_resume", `{"id":%q,"operations":[{"op":"replace","path":"/content/experiences/@exp-1/description","value":"<script>x</script>"}]}`, id)
	w.has(w.stored("/resumes/"+id), "@this", "%s", before.Raw)

	patched := w.Call("patch_resume", patch, id, 2)
	after := w.stored("/resumes/" + id)
	w.has(after, "data.content.skills.3.[name,level,isVisible,keywords]", `["Rust",2,true,[]]`)
	w.has(patched, "version", "%s", after.Get("updatedAt").Raw)
	rig.Contains(w.T, patched.Raw, after.Get("data.content.skills.3.id").Raw)
	rig.Lacks(w.T, patched.Raw, "Alex Example")

	version := w.Call("list_resume_versions", `{"id":%q}`, id).Get("versions.0.id").Str
	w.Call("get_resume", `{"id":%q}`, id)
	w.Product.Requests.Store(0)
	renamed := w.Call("patch_resume", `{"id":%q,"operations":[{"op":"replace","path":"/content/basics/name","value":"Ada"}]}`, id)
	rig.Equal(w.T, "requests for a patch after a read", w.Product.Requests.Load(), 1)
	w.Call("undo_resume_edit", `{"id":%q,"undo":[%s]}`, id, renamed.Get("undo").Raw)
	w.has(w.stored("/resumes/"+id), "data", "%s", after.Get("data").Raw)

	w.Call("patch_resume", `{"id":%q,"operations":[{"op":"move","from":"/content/skills/2","path":"/content/skills/0"}]}`, id)
	w.Call("get_resume", `{"id":%q}`, id)
	restored := w.Call("restore_resume_version", `{"id":%q,"versionId":%q}`, id, version)
	w.has(w.stored("/resumes/"+id), "[updatedAt,data]", "[%s,%s]", restored.Get("version").Raw, before.Get("data").Raw)
	// The restore gave a version, and did not show that the skills moved back.
	w.refuses("An earlier call of yours moved the items", "patch_resume", `{"id":%q,"expectedVersion":%s,"operations":[{"op":"remove","path":"/content/skills/0"}]}`, id, restored.Get("version").Raw)
}

func (w tour) tailorACopy(id string) {
	original := w.stored("/resumes/" + id)
	made := w.Call("duplicate_resume", `{"id":%q}`, id)
	copied := made.Get("id").Str
	w.Call("get_resume", `{"id":%q}`, copied)
	const headline = `{"id":%q,"operations":[{"op":"replace","path":"/content/basics/headline","value":"Platform Engineer"}]}`
	w.Call("patch_resume", headline, copied)
	rig.Contains(w.T, w.Product.VisitByPassword(0).Open(made.Get("url").Str).Body, "Software Engineer (copy)", "Platform Engineer")
	w.has(w.stored("/resumes/"+id), "@this", "%s", original.Raw)

	w.has(w.Call("update_resume", `{"id":%q,"name":"For the bank","tags":["bank"]}`, copied), "[name,tags,shareUrl]", `["For the bank",["bank"],null]`)
	w.refuses("slug", "update_resume", `{"id":%q,"slug":"software-engineer"}`, copied)
	shared := w.Call("update_resume", `{"id":%q,"slug":"bank","isPublic":true}`, copied)
	rig.Contains(w.T, rig.Do(w.T, http.MethodGet, shared.Get("shareUrl").Str, "").Body, "Platform Engineer")
	w.downloads(w.Call("download_resume_pdf", `{"id":%q}`, copied), "For the bank.pdf")

	w.Call("lock_resume", `{"id":%q}`, copied)
	rig.Contains(w.T, w.Call("view_resume", `{"id":%q}`, copied).Get("pages.0.starts").Str, "Alex Example")
	w.refuses("unlock_resume", "patch_resume", `{"id":%q,"operations":[{"op":"replace","path":"/coverLetter","value":"x"}]}`, copied)
	w.refuses("is locked", "preview_resume_patch", `{"id":%q,"operations":[{"op":"replace","path":"/coverLetter","value":"x"}]}`, copied)
	w.refuses("unlock_resume", "delete_resume", `{"id":%q}`, copied)
	w.Call("unlock_resume", `{"id":%q}`, copied)
	w.Call("delete_resume", `{"id":%q}`, copied)
	w.has(w.stored("/resumes/"+copied), "code", `"NOT_FOUND"`)
	w.refuses("Not found", "download_resume_pdf", `{"id":%q}`, copied)
	w.refuses("Not found", "view_resume", `{"id":%q}`, copied)

	imported := w.Call("import_resume", `{"data":%s}`, original.Get("data").Raw).Get("id").Str
	w.has(w.stored("/resumes/"+imported), "data", "%s", original.Get("data").Raw)
	w.refuses("content", "import_resume", `{"data":{"content":7}}`)
}

func (w tour) fileInFolders() {
	folder := w.Call("create_folder", `{"name":"Autumn 2027"}`).Get("id").Str
	id := w.Call("create_resume", `{"name":"Fresh","tags":["new"],"folderId":%q}`, folder).Get("id").Str
	w.has(w.stored("/resumes/"+id), "[name,tags,folderId,data.content.skills]", `["Fresh",["new"],%q,[]]`, folder)
	w.has(w.Call("list_resumes", `{"folderId":%q}`, folder), "[resumes.#.name,folders.#.slug]", `[["Fresh"],["autumn-2027","drafts"]]`)
	w.refuses("Move them out", "delete_folder", `{"id":%q}`, folder)
	w.Call("move_to_folder", `{"id":%q,"folderId":null}`, id)
	w.has(w.Call("list_resumes", `{"folderId":null,"sort":"name"}`), "resumes.#.name", `["Fresh","Imported resume","Software Engineer"]`)
	w.Call("delete_folder", `{"id":%q}`, folder)
	w.has(w.stored("/folders"), "#.name", `["Drafts"]`)
}

func (w tour) standardPrompts(id string) {
	data := w.stored("/resumes/" + id).Get("data").Raw
	rig.Equal(w.T, "the resume resource", w.resource("resume://{id}", id), data)
	w.has(gjson.Parse(w.resource("resume://_meta/schema", "")), "required", `["content","customization","coverLetter"]`)

	text, embedded := w.prompt("build_resume", "{}")
	rig.Contains(w.T, text, "create_resume", "get_resume ", "patch_resume", "get_resume_schema")
	w.has(embedded, "#", "0")
	text, _ = w.prompt("tailor_resume", `{"id":%q,"jobDescription":"Keeps {patch} as text"}`, id)
	rig.Contains(w.T, text, id, "duplicate_resume", "until I confirm", "Invent nothing", "Keeps {patch} as text")
	for name, want := range map[string]string{"build_resume": "carry on", "improve_resume": "patch_resume", "review_resume": "change nothing"} {
		text, embedded = w.prompt(name, `{"id":%q}`, id)
		rig.Contains(w.T, text, want)
		rig.Equal(w.T, name+" embeds", embedded.Get("0.text").Str, data)
		w.has(w.complete(name, "id", "softw"), "@this", "[%q]", id)
	}
	w.has(w.complete("tailor_resume", "id", id[:8]), "@this", "[%q]", id)
	hello := w.result("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"tour","version":"1"}}`)
	rig.Contains(w.T, hello.Get("instructions").Str, "edit the copy", "Invent nothing")
}

func TestStandardSignsInThroughTheSample(t *testing.T) {
	t.Parallel()
	d := deploySession(t, "standard")
	user := d.Product.VisitByPassword(0)
	assistant := connect(t, d, user, "")
	assistant.Call("create_resume", `{"name":"By the assistant"}`)
	rig.Contains(t, d.REST(0, http.MethodGet, "/resumes", "").Body, "By the assistant")
	lacksScope(assistant, "resumes:delete", "delete_resume")

	rig.Contains(t, user.Open(d.Origin+"/keys").Body, "Tour")
	user.Disconnect(d.URL)
	rig.Equal(t, "status after disconnecting", assistant.Try("list_resumes", "{}").Status, http.StatusUnauthorized)
	rig.Lacks(t, user.Open(d.Origin+"/keys").Body, "Tour")
}

func (w tour) searchAndCompare(id string) {
	other := w.Call("duplicate_resume", `{"id":%q,"name":"Compared"}`, id).Get("id").Str
	read := w.Call("get_resume", `{"id":%q,"format":"text"}`, other)
	rig.Contains(w.T, read.Get("text").Str, "/content/experiences/@exp-1\n", "name: Alex Example")
	rig.Contains(w.T, read.Get("note").Str, "/customization")
	w.Call("patch_resume", `{"id":%q,"base":%s,"operations":[{"op":"replace","path":"/content/basics/name","value":"Zoë"}]}`, other, read.Get("base").Raw)
	w.has(w.Call("search_resumes", `{"query":"ZOË"}`), "resumes", `[{"id":%q,"title":"Compared","matches":{"/content/basics/name":"Zoë"}}]`, other)
	w.has(w.Call("diff_resumes", `{"id":%q,"otherId":%q}`, id, other), "changes", `[{"path":"/content/basics/name","from":"Alex Example","to":"Zoë"}]`)
	w.has(w.As(1).Call("search_resumes", `{"query":"Zoë"}`), "resumes", "[]")
	w.refuses("Not found", "diff_resumes", `{"id":%q,"otherId":"missing"}`, id)
	w.Call("delete_resume", `{"id":%q}`, other)
}
