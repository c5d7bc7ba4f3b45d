package products

import (
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestStandardWarnsOfWhatAPatchCauses(t *testing.T) {
	t.Parallel()
	w := deploySession(t, "standard").As(0)
	id := w.Call("list_resumes", `{"tags":["main"]}`).Get("resumes.0.id").Str
	warnings := func(tool, operations string) string {
		base := w.Call("get_resume", `{"id":%q}`, id).Get("base").Str
		return w.Call(tool, `{"id":%q,"base":%q,"operations":[%s]}`, id, base, operations).Get("warnings.#.[paths,found]").Raw
	}
	const markdown = `{"op":"replace","path":"/content/experiences/@exp-1/description","value":"<p>Led **five** people</p>"}`
	for _, tool := range []string{"preview_resume_patch", "patch_resume"} {
		rig.Equal(t, tool, warnings(tool, markdown), `[[["/content/experiences/0/description"],["**five**"]]]`)
	}
	rig.Equal(t, "replace_text", warnings("patch_resume", `{"op":"replace_text","path":"/content/experiences/0","find":"Led","value":"**Led**"}`), `[[["/content/experiences/0/description"],["**Led**"]]]`)
	rig.Equal(t, "the item moves", warnings("patch_resume", `{"op":"move","from":"/content/experiences/0","path":"/content/experiences/-"}`), "")
	rig.Equal(t, "sections are left out", warnings("patch_resume", `{"op":"replace","path":"/customization/sectionsOrder","value":["experiences","education","projects","certifications","languages"]}`),
		`[[["/content/skills","/content/summary"]]]`)
	rig.Equal(t, "a section that was left out before", warnings("patch_resume", `{"op":"add","path":"/content/skills/-","value":{"name":"C# *and* F#"}}`), "")

	rig.Contains(t, w.Call("update_resume", `{"id":%q,"isPublic":true}`, id).Get("public").Raw, "Anyone with the link", "email")
	blank := w.Call("create_resume", `{"name":"Blank"}`).Get("id").Str
	rig.Equal(t, "with no contact details", w.Call("update_resume", `{"id":%q,"isPublic":true}`, blank).Get("public.0").Str, "Anyone with the link sees what the resume shows.")
	rig.Lacks(t, w.Call("update_resume", `{"id":%q,"name":"Renamed"}`, id).Raw, "Anyone")
}
