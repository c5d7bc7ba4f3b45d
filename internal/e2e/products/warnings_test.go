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
	rig.Equal(t, "the item moves", warnings("patch_resume", `{"op":"move","from":"/content/experiences/0","path":"/content/experiences/-"}`), "")
	rig.Equal(t, "sections are left out", warnings("patch_resume", `{"op":"replace","path":"/customization/sectionsOrder","value":["experiences","education","projects","certifications","languages"]}`),
		`[[["/content/skills","/content/summary"]]]`)
	rig.Equal(t, "a section that was left out before", warnings("patch_resume", `{"op":"add","path":"/content/skills/-","value":{"name":"C# *and* F#"}}`), "")

	rig.Contains(t, w.Call("update_resume", `{"id":%q,"isPublic":true}`, id).Get("public").Raw, "Anyone with the link", "email")
	rig.Lacks(t, w.Call("update_resume", `{"id":%q,"name":"Renamed"}`, id).Raw, "Anyone")
}
