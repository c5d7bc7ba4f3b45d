package survey

import (
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

// operatorPassword is what signs in to a product that has no accounts.
const operatorPassword = "the operator's own password"

// withoutAccounts completes the scenario of a product that has no accounts.
func withoutAccounts(t *testing.T, s scenario) scenario {
	s.env = []string{"RESUMEGATE_PASSWORD=" + operatorPassword}
	s.owner = func(string) *rig.Visitor {
		owner := rig.Visit(t)
		owner.Password = operatorPassword
		return owner
	}
	s.secrets = func() []string { return []string{operatorPassword} }
	return s
}

const matcherSeed = `{"personalInfo":{"name":"Alex Example"},"summary":"Bakes.",
"workExperience":[{"id":1,"title":"Baker","company":"Mill"},{"id":2,"title":"Cook","company":"Inn"}],
"education":[{"id":1,"institution":"College"}],"personalProjects":[],"additional":{"languages":[]},"customSections":{},
"sectionMeta":[{"id":"summary","key":"summary","displayName":"Summary","sectionType":"text","isDefault":true,"isVisible":true,"order":1}]}`

func TestResumeMatcher(t *testing.T) {
	t.Parallel()
	tryMatcher(t, mockMatcher(t))
}

func TestLiveResumeMatcher(t *testing.T) {
	t.Parallel()
	tryMatcher(t, liveURL(t, "RESUMEGATE_LIVE_RESUME_MATCHER"))
}

// uploadToMatcher makes a resume that has no content yet, as one that no model has parsed.
func uploadToMatcher(t *testing.T, api, name string) string {
	id := rig.Do(t, http.MethodPost, api+"/upload",
		"--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\""+name+"\"\r\nContent-Type: application/pdf\r\n\r\nAlex Example\r\n--b--\r\n",
		"Content-Type", "multipart/form-data; boundary=b").Want(t, http.StatusOK).Get("resume_id").Str
	t.Cleanup(func() { rig.Do(t, http.MethodDelete, api+"/"+id, "") })
	return id
}

func tryMatcher(t *testing.T, origin string) {
	api := origin + "/api/v1/resumes"
	id := uploadToMatcher(t, api, "master.pdf")
	rig.Do(t, http.MethodPatch, api+"/"+id, matcherSeed).Want(t, http.StatusOK)
	record := func() rig.Reply { return rig.Do(t, http.MethodGet, api+"?resume_id="+id, "") }
	stored := func(path string) gjson.Result { return record().Get("data.processed_resume." + path) }

	_, owner := withoutAccounts(t, scenario{
		upstream: origin, profile: "resume-matcher", id: id,
		list: "/workExperience", field: "company", itemID: "id", item: `{"title":"Chef","company":"Hotel","description":["Led a team"]}`,
		stored: func() gjson.Result { return stored("workExperience") },
	}).run(t)

	rig.Equal(t, "tools", owner.tools(), "list_resumes get_resume search_resumes diff_resumes get_resume_schema get_resume_editing_guide preview_resume_patch patch_resume undo_resume_edit update_resume")
	rig.Equal(t, "the old items' ids", stored("workExperience.#(id<=2)#.id").Raw, "[1,2]")
	rig.Equal(t, "the new item has a number of its own", stored("workExperience.2.id").Num > 2, true)
	rig.Contains(t, owner.call("get_resume_schema", `{"path":"/workExperience/-"}`).Raw, "company", "bullet")
	rig.Contains(t, owner.call("get_resume_editing_guide", `{}`).Raw, "/sectionMeta")
	rig.Contains(t, owner.call("preview_resume_patch", `{"id":%q,"operations":[{"op":"replace","path":"/summary","value":"Cooks."}]}`, id).Raw, "Bakes.")
	rig.Equal(t, "after a preview", stored("summary").Str, "Bakes.")

	// The product would drop a member that it does not know, without a word.
	rig.Contains(t, owner.fail("patch_resume", `{"id":%q,"operations":[{"op":"add","path":"/workExperience/@1/employer","value":"x"}]}`, id), "employer")
	rig.Contains(t, owner.fail("patch_resume", `{"id":%q,"operations":[{"op":"add","path":"/workExperience/@1/description/-","value":"2.5x faster"}]}`, id), "list mark")
	rig.Contains(t, owner.patch(id, `{"op":"add","path":"/workExperience/@1/description/-","value":"- Baked"}`).Get("stored").Raw, `"Baked"`)
	owner.patch(id, `{"op":"add","path":"/customSections/custom_1","value":{"sectionType":"itemList","items":[{"title":"A talk"}]}},
		{"op":"add","path":"/sectionMeta/-","value":{"id":"custom_1","key":"custom_1","displayName":"Talks","sectionType":"itemList","order":2}}`)
	rig.Equal(t, "a custom section", stored("[sectionMeta.1.id,sectionMeta.1.isDefault,customSections.custom_1.items.0.title]").Raw, `["custom_1",false,"A talk"]`)

	rig.Equal(t, "found by its file's name", owner.call("get_resume", `{"title":"master.pdf"}`).Get("id").Str, id)
	owner.call("update_resume", `{"id":%q,"name":"Main"}`, id)
	rig.Equal(t, "the new name", owner.call("get_resume", `{"title":"Main"}`).Get("[id,title]").Raw, `["`+id+`","Main"]`)
	rig.Contains(t, owner.fail("get_resume", `{"id":%q}`, uploadToMatcher(t, api, "scan.pdf")), "has not been parsed")
	// The client is refused, asks the user for the permission to delete, and tries again.
	owner.call("delete_resume", `{"id":%q}`, id)
	record().Want(t, http.StatusNotFound)
}
