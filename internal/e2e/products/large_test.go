package products

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

func TestAPhotoReachesTheModelOnlyByItsPath(t *testing.T) {
	t.Parallel()
	profile := filepath.Join(t.TempDir(), "profile.yaml")
	const tools = `{extends: standard, tools: {
  export_resume: {operation: getResume, scope: "resumes:read"},
  import_unchecked: {operation: importResume, scope: "resumes:write"},
  patch_and_show: {patch: resume, whole: true, scope: "resumes:write"}}}`
	if err := os.WriteFile(profile, []byte(tools), 0o600); err != nil {
		t.Fatal(err)
	}
	d := sampletest.Deploy(t, "profile "+profile)
	w := tour{d, d.As(0), map[string]bool{}}
	id := d.Product.FirstResume()
	summary := `<p>Me: <img src="data:image/png;base64,` + strings.Repeat("iVB+", 200_000) + `"></p>`
	saved := d.REST(0, http.MethodPatch, "/resumes/"+id, fmt.Sprintf(`{"operations":[{"op":"replace","path":"/content/summary","value":%q}]}`, summary))
	rig.Equal(t, "saving the photo", saved.Status, http.StatusOK)
	showsStandIn := func(answer string) {
		t.Helper()
		rig.Equal(t, "the answer holds the photo", strings.Contains(answer, "iVB+"), false)
		rig.Contains(t, answer, ": image/png, 800 KB]")
	}
	const operations = `{"id":%q,"operations":[%s]}`

	read := w.Call("get_resume", `{"id":%q}`, id)
	showsStandIn(read.Raw)
	showsStandIn(w.Call("get_resume", `{"id":%q,"paths":["/content"]}`, id).Raw)
	showsStandIn(w.Call("export_resume", `{"id":%q}`, id).Raw)
	showsStandIn(w.resource("resume://{id}", id))
	_, embedded := w.prompt("review_resume", `{"id":%q}`, id)
	showsStandIn(embedded.Raw)
	showsStandIn(w.Call("preview_resume_patch", operations, id, `{"op":"replace","path":"/content/summary","value":""}`).Raw)
	showsStandIn(w.Fail("patch_resume", operations, id, `{"op":"test","path":"/content/summary","value":""}`))
	own := w.Call("get_resume", `{"id":%q,"paths":["/content/summary"]}`, id)
	rig.Equal(t, "its own path gives it", own.Get("parts./content/summary").Str == summary, true)

	edited := strings.Replace(read.Get("data.content").Raw, "Me:", "This is me:", 1)
	showsStandIn(w.Call("patch_and_show", operations, id, `{"op":"replace","path":"/content","value":`+edited+`}`).Get("data").Raw)
	stored := w.stored("/resumes/" + id).Get("data.content.summary").Str
	rig.Equal(t, "an edit around it keeps it", stored == strings.Replace(summary, "Me:", "This is me:", 1), true)

	w.Call("patch_resume", operations, id, `{"op":"replace_text","path":"","find":"This is me","value":"Me"}`)
	rig.Equal(t, "so does a rewording", w.stored("/resumes/"+id).Get("data.content.summary").Str == summary, true)

	count := w.stored("/resumes").Get("#").Raw
	w.refuses("stand-in", "import_resume", `{"data":%s}`, read.Get("data").Raw)
	w.refuses("stand-in", "import_unchecked", `{"data":%s}`, read.Get("data").Raw)
	w.has(w.stored("/resumes"), "#", "%s", count)

	rig.Lacks(t, w.Call("patch_resume", operations, id, `{"op":"replace","path":"/content/summary","value":""}`).Raw, "iVB+")
	w.refuses("does not hold", "patch_resume", operations, id, `{"op":"replace","path":"/content","value":`+edited+`}`)
	w.has(w.stored("/resumes/"+id), "data.content.summary", `""`)
}
