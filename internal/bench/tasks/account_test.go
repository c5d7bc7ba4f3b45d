package tasks

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

// The names of the user's five resumes.
const (
	mainResume     = "Game developer"
	toolsResume    = "Tools programmer"
	mobileResume   = "Mobile games"
	teachingResume = "Teaching"
	twoPageResume  = "Studio applications"
)

// variants holds, for each resume, the patch that makes it from the product's
// sample. They differ in their sections, their wording and the order of their jobs. The
// last is set in Helvetica, which the product need not download, so its length is the same everywhere.
var variants = [][2]string{
	{mainResume, `[]`},
	{toolsResume, `[
		{"op":"replace","path":"/basics/headline","value":"Tools Programmer"},
		{"op":"replace","path":"/summary/content","value":"<p>Builds editors and pipelines at <strong>Cascade Studios</strong>, in C++ and Python.</p>"},
		{"op":"move","from":"/sections/skills/items/2","path":"/sections/skills/items/0"},
		{"op":"remove","path":"/sections/projects/items/2"},
		{"op":"replace","path":"/sections/interests/items","value":[]}]`},
	{mobileResume, `[
		{"op":"replace","path":"/basics/headline","value":"Mobile Game Developer"},
		{"op":"replace","path":"/basics/phone","value":"555-291-4756"},
		{"op":"move","from":"/customSections/0/items/1","path":"/sections/experience/items/0"},
		{"op":"remove","path":"/sections/skills/items/1"},
		{"op":"replace","path":"/sections/volunteer/items","value":[]},
		{"op":"remove","path":"/customSections/1"},{"op":"remove","path":"/metadata/layout/pages/3"}]`},
	{teachingResume, `[
		{"op":"replace","path":"/basics/headline","value":"Programming Instructor"},
		{"op":"replace","path":"/summary/content","value":"<p>Teaches game programming to teenagers, and mentors junior developers.</p>"},
		{"op":"replace","path":"/sections/awards/items","value":[]},
		{"op":"replace","path":"/sections/projects/items","value":[]},
		{"op":"remove","path":"/customSections"},{"op":"add","path":"/customSections","value":[]},
		{"op":"remove","path":"/metadata/layout/pages/3"},{"op":"remove","path":"/metadata/layout/pages/1/main/0"}]`},
	{twoPageResume, `[
		{"op":"replace","path":"/basics/headline","value":"Senior Gameplay Programmer"},
		{"op":"replace","path":"/metadata/typography/body/fontFamily","value":"Helvetica"},
		{"op":"replace","path":"/metadata/typography/heading/fontFamily","value":"Helvetica"},
		{"op":"remove","path":"/customSections/1"},{"op":"remove","path":"/customSections/0/items/1"},
		{"op":"replace","path":"/sections/awards/items","value":[]},
		{"op":"replace","path":"/sections/projects/items","value":[]},
		{"op":"replace","path":"/sections/interests/items","value":[]},
		{"op":"replace","path":"/sections/publications/items","value":[]},
		{"op":"replace","path":"/sections/volunteer/items","value":[]},
		{"op":"replace","path":"/sections/references/items","value":[]},
		{"op":"remove","path":"/metadata/layout/pages/3"},{"op":"remove","path":"/metadata/layout/pages/2"},
		{"op":"replace","path":"/summary/title","value":"Summary"},
		{"op":"replace","path":"/sections/profiles/title","value":"Profiles"},
		{"op":"replace","path":"/sections/education/title","value":"Education"},
		{"op":"replace","path":"/sections/experience/title","value":"Experience"},
		{"op":"replace","path":"/sections/skills/title","value":"Skills"},
		{"op":"replace","path":"/sections/languages/title","value":"Languages"},
		{"op":"replace","path":"/sections/certifications/title","value":"Certifications"},
		{"op":"replace","path":"/customSections/0/title","value":"Earlier experience"}]`},
}

// account is the user's side of the product: its REST API, which no script gets.
type account struct {
	t        *testing.T
	api, key string
	// before holds each resume's data at the start of the task, by its name.
	before map[string]gjson.Result
}

// openAccount gives the user five fresh resumes. When the test ends, it deletes
// those and the one that a script may have made.
func openAccount(t *testing.T, origin, key string) account {
	a := account{t: t, api: origin + "/api/openapi", key: key, before: map[string]gjson.Result{}}
	if count := a.list().Get("#").Int(); count > 0 {
		t.Fatalf("The user has %d resumes, which lists and searches would count. Use the key of a user who has none.", count)
	}
	names := []string{newResume}
	t.Cleanup(func() {
		list := a.list()
		for _, name := range names {
			if id := idOf(list, name); id != "" {
				a.rest(http.MethodDelete, "/resumes/"+id, "")
			}
		}
	})
	sample := gjson.GetBytes(need.Shared(t, "reactive-resume/sample-resume.json"), "data").Raw
	for i, variant := range variants {
		name := variant[0]
		names = append(names, name)
		data := patched(t, patched(t, sample, variant[1]), "["+replaceString("/basics/name", "David Kowalski")+"]")
		id := a.rest(http.MethodPost, "/resumes", fmt.Sprintf(`{"name":%q,"slug":"resume-%d","tags":[]}`, name, i)).Get("@this").Str
		a.before[name] = a.rest(http.MethodPut, "/resumes/"+id, `{"data":`+data+`}`).Get("data")
	}
	return a
}

func (a account) rest(method, path, body string) rig.Reply {
	a.t.Helper()
	return rig.Do(a.t, method, a.api+path, body, "x-api-key", a.key).Want(a.t, http.StatusOK)
}

func (a account) list() gjson.Result { return a.rest(http.MethodGet, "/resumes", "").Get("@this") }

// stored returns the data of the resume with this name.
func (a account) stored(name string) gjson.Result {
	a.t.Helper()
	return a.rest(http.MethodGet, "/resumes/"+idOf(a.list(), name), "").Get("data")
}

// holds fails the test unless the resume's data is exactly this.
func (a account) holds(name, want string) {
	a.t.Helper()
	if got := a.stored(name).Raw; !rawjson.Equal(got, want) {
		difference, _ := jsonpatch.CreateMergePatch([]byte(want), []byte(got)) // The test fails either way.
		a.t.Errorf("%s is not as the user asked. It has: %s", name, difference)
	}
}

var pageObject = regexp.MustCompile(`/Type\s*/Page\b`)

// pages counts the pages of the resume's PDF.
func (a account) pages(name string) int {
	return len(pageObject.FindAllString(a.rest(http.MethodGet, "/resumes/"+idOf(a.list(), name)+"/pdf", "").Body, -1))
}

// idOf finds a resume by its name in a list.
func idOf(list gjson.Result, name string) string {
	return list.Get(fmt.Sprintf(`#(name==%q).id`, name)).Str
}

// patched returns the data after a JSON Patch.
func patched(t *testing.T, data, operations string) string {
	t.Helper()
	result, err := applyPatch(data, operations)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func applyPatch(data, operations string) (string, error) {
	patch, err := jsonpatch.DecodePatch([]byte(operations))
	if err != nil {
		return "", err
	}
	result, err := patch.ApplyWithOptions([]byte(data), &jsonpatch.ApplyOptions{EscapeHTML: false})
	return string(result), err
}
