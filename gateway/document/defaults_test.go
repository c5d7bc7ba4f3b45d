package document

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/config"
)

// withProfile gives a world the HTML fields and the defaults of the built-in profile for Reactive Resume.
func withProfile(w *world) *world {
	profile, err := config.Load("reactive-resume")
	if err != nil {
		w.t.Fatalf("%v", err)
	}
	spec := profile.Documents.Find("resume")
	w.options.Config.HTML, w.options.Config.Defaults = spec.HTML, spec.Defaults
	w.restart()
	return w
}

func TestAnItemNeedsOnlyItsMeaning(t *testing.T) {
	w := withProfile(reactive(t))
	for kind, item := range map[string]string{
		"profiles": `{"network":"GitHub","username":"ada"}`, "education": `{"school":"MIT","degree":"BSc"}`,
		"experience": `{"company":"Acme","roles":[{"position":"Lead"}],"website":{"url":"https://a.test"}}`,
		"projects":   `{"name":"Engine"}`, "skills": `{"name":"Go"}`, "languages": `{"language":"Welsh"}`, "interests": `{"name":"Chess"}`,
		"awards": `{"title":"Medal"}`, "certifications": `{"title":"CKA"}`, "publications": `{"title":"Notes"}`,
		"volunteer": `{"organization":"RNLI"}`, "references": `{"name":"Charles","phone":null}`,
		"summary": `{"content":"<p>Hi</p>"}`, "cover-letter": `{"content":"<p>Dear</p>"}`,
	} {
		w.patch(`add /customSections/- {"title":"More","type":"` + kind + `","items":[` + item + `]}`)
		w.refused(`add /customSections/- {"title":"More","type":"`+kind+`","items":[{}]}`, "is required")
		if w.get("sections."+kind) != "" {
			w.patch(`add /sections/` + kind + `/items/- ` + item)
		}
	}
	w.want("sections.education.items.@reverse.0.[school,degree,grade,hidden]", `["MIT","BSc","",false]`)
	w.want("sections.experience.items.@reverse.0.[roles.0.period,website.label]", `["",""]`)
	w.refused(`add /customSections/- {"type":"skills"}`, "/title", "is required")

	checked, err := w.kind.Check(json.RawMessage(w.get(`{picture,summary,sections,metadata,"basics":{"name":basics.name},"customSections":![{"title":"T","type":"skills"}]}`)))
	if got := gjson.GetBytes(checked, "[basics.email,customSections.0.items]").Raw; err != nil || got != `["",[]]` {
		t.Errorf("%s, %v", got, err)
	}
}

func TestADefaultErasesNothing(t *testing.T) {
	w := withProfile(reactive(t))
	w.outside(`replace /sections/education/items [{"id":"e","hidden":true,"school":"MIT","degree":"BSc","area":"","grade":"A","location":"","period":"","description":""}]`)
	w.read()
	w.refused(`replace /sections/education/items/0 {"school":"Yale","degree":"BA"}`, "leaves out what is now set: hidden, grade.")
	w.refused(`replace /sections/education/items [{"id":"e","school":"Yale","degree":"BA","hidden":true}]`, "now set: 0/grade.")
	w.patch(`remove /sections/education/items/0/grade`)
	w.patch(`replace /sections/education/items/0 {"school":"Yale","degree":"BA","hidden":false}`)
	w.patch(`replace /sections/education/items [{"school":"Eton"}]`)
	w.want("sections.education.items.#.[school,degree]", `[["Eton",""]]`)
}

func TestNoViewAsksForWhatIsFilledIn(t *testing.T) {
	w := withProfile(reactive(t))
	view, _ := w.kind.SchemaView("/sections/education/items/-")
	if got := gjson.GetBytes(view, "[schema.required,schema.properties.website.required,example.@keys]").Raw; got != `[["school"],["url"],["school"]]` {
		t.Error(got)
	}
	outline, _ := w.kind.SchemaView("")
	w.contains(string(outline), "school,degree?,area?", "/customSections/*/items/*")
}
