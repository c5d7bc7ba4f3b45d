package document

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
	"github.com/resumegate/resumegate/schema/render"
)

// reactive is a world with Reactive Resume's schema and sample resume.
func reactive(t testing.TB) *world {
	p := forms["operations"]()
	p.spec.HTML = []string{"/summary/content", "/**/description"}
	w := newWorld(t, p)
	w.options.Schema = compile(need.Shared(t, "reactive-resume/schema.json"))
	w.document = rawjson.Get(rawjson.Compact(need.Shared(t, "reactive-resume/sample-resume.json")), "data")
	w.normalize = func(document string) string {
		root := expr.Decode([]byte(document)).(map[string]any)
		metadata := root["metadata"].(map[string]any)
		metadata["styleRules"] = slices.DeleteFunc(metadata["styleRules"].([]any), func(rule any) bool {
			members, _ := rule.(map[string]any)
			return members["target"] == nil
		})
		stored, _ := json.Marshal(silently(w.options.Schema.Root(), root))
		return string(stored)
	}
	w.restart()
	return w
}

// silently changes a value as Reactive Resume does: it drops unknown keys, and
// puts a member's default in the place of one that is absent or wrong anywhere inside.
func silently(node schema.Node, value any) any {
	encoded, _ := json.Marshal(value)
	node = node.Resolve(encoded)
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = silently(node.Child("-", encoded), value[i])
		}
	case map[string]any:
		for name := range value {
			if node.Closed() && !slices.Contains(node.Properties(), name) {
				delete(value, name)
			}
		}
		for _, name := range node.Properties() {
			child := node.Child(name, encoded)
			given, present := value[name]
			if present {
				value[name] = silently(child, given)
			}
			if member, _ := json.Marshal(value[name]); child.Default() != nil && (!present || len(child.Validate(member)) > 0) {
				value[name] = expr.Decode(child.Default())
			}
		}
	}
	return value
}

const newSkill = `{"hidden":false,"icon":"","name":"Go","proficiency":""}`

func TestSilentChanges(t *testing.T) {
	w := reactive(t)
	const skill, job = "/sections/skills/items/0", "/sections/experience/items/0"
	w.outside(`add ` + skill + `/level 9; add ` + job + `/roles [{"id":"r","position":"P","period":"","description":""}]`)
	w.want("sections.skills.items.0.level", "0")
	w.read()
	for lines, words := range map[string][]string{
		`replace ` + skill + `/level 9`:                        {"0 to 5", "Found: 9"},
		`replace /metadata/template "onix"`:                    {`did you mean "onyx"`},
		`replace /metadata/page/format "A5"`:                   {`"letter"`},
		`replace /metadata/typography/body/fontSize 99`:        {"24"},
		`add ` + skill + `/keywords/- 7`:                       {`"7"`},
		`add ` + job + `/roles/- {"position":"Lead"}`:          {"/roles/1/period", "/roles/1/description"},
		`replace ` + job + `/website {"url":"https://a.test"}`: {"/website/label"},
		`add /basics/headlin "x"`:                              {`did you mean "headline"`},
		`replace ` + job + `/description "<p onclick='x()'>"`:  {"onclick"},
		`replace /basics/website/url "javascript: x()"`:        {"operation 0, /basics/website/url", "javascript: link"},
		`replace /picture/url "data:text/html,x"`:              {"data: link"},
		`add /customSections/0/items/- {"hidden":false}`:       {"is required"},
	} {
		w.refused(lines, words...)
	}

	if result := w.patch(`replace ` + skill + `/level "4"; add /extra 1`); result.Get("stored").Exists() {
		t.Error(result)
	}
	w.want("[sections.skills.items.0.level,extra]", "[4,1]")
	w.refused(`add /metadata/styleRules/- {"colour":"red"}`, "was not stored", `"sent":[`)
	w.contains(w.patch(`add /metadata/styleRules/- {"colour":"red"}; replace /extra 2`).Raw, `"stored":[{"path":"/metadata/styleRules"`, `"sent":[`, `did not store all`)
	result := w.patch(`add /sections/skills/items/- ` + newSkill)
	if result.Get("filled").Int() != 3 || result.Get("stored").Exists() {
		t.Error(result)
	}
	// What the product filled in was shown, so it is no one else's change.
	w.patch(`remove /sections/skills/items/@` + result.Get("ids.*").Str)
}

func TestAddingASkillTakesLittleContext(t *testing.T) {
	w := reactive(t)
	w.outside(`test /basics/name "Sample"`)
	read := w.read("/sections/skills")
	view, err := w.kind.SchemaView("/sections/skills/items/-")
	if err != nil {
		t.Fatal(err)
	}
	added := w.patch(`add /sections/skills/items/- ` + gjson.GetBytes(view, "example").Raw)
	w.wantCalls("read write")
	outline, _ := w.kind.SchemaView("")
	t.Logf("read %d, schema %d, patch %d, outline %d bytes\n%s", len(read.Raw), len(view), len(added.Raw), len(outline), added)
	if len(view) > 2048 || len(outline) > 4096 || len(read.Raw)+len(view)+len(added.Raw) > 6000 {
		t.Error("the results are too large")
	}
}

func TestSchemaViewPaths(t *testing.T) {
	w := reactive(t)
	for path, want := range map[string]string{
		"/sections/skills/items/@a/level": `"maximum":5`, "/sections/skills/items/3": `"example":{`, "/customSections/0/items/-": `"example":{`,
		"/data/basics": `Leave that out: "/basics"`, "/sections/skils": `Did you mean "skills"`,
		"/sections/skills/items/name": `"/sections/skills/items/-"`, "/basics/name/first": "nothing inside",
	} {
		view, err := w.kind.SchemaView(path)
		if err != nil {
			view = []byte(err.Error())
		}
		w.contains(string(view), want)
	}
}

func TestEveryExampleOfTheGuideApplies(t *testing.T) {
	large := func(t *testing.T) *world { return reactive(t) }
	for name, setUp := range map[string]func(*testing.T) *world{"small": plain, "reactive-resume": large, "parts": large} {
		t.Run(name, func(t *testing.T) {
			w := setUp(t)
			names, part := GuideNames{Read: "get_resume", Patch: "patch_resume"}, Part{}
			if name == "parts" {
				part = Part{Name: "sectionOps", Root: rawjson.Pointer{"sections"}}
				names.Parts = []Part{part}
			}
			guide := w.kind.Guide(names)
			t.Log(guide)
			examples := regexp.MustCompile("```json\n(.*)\n```").FindAllStringSubmatch(guide, -1)
			if w.contains(guide, "`get_resume`", "/summary"); len(examples) != 6 || strings.Contains(guide, "`` ") {
				t.Fatal(guide)
			}
			id := ""
			for _, example := range examples {
				part.Operations = json.RawMessage(strings.ReplaceAll(example[1], exampleID, id))
				result, err := w.try(Patch{Parts: []Part{part}})
				if err != nil || result.Get("applied").Int() != 1 || result.Get("stored").Exists() {
					t.Fatalf("%s: %s, %v", example[1], result, err)
				}
				id += result.Get("ids.*").Str
			}
		})
	}
}

func TestOperationsSchema(t *testing.T) {
	input := compile(json.RawMessage(`{"type":"object","properties":{"operations":` + OperationsSchema + `}}`))
	if faults := render.CheckPublished(render.Published(input)); len(faults) > 0 {
		t.Error(faults)
	}
	args, err := input.Arguments(json.RawMessage(`{"operations":"[{\"op\":\"add\",\"path\":\"\",\"from\":null,\"value\":null}]"}`))
	if got := string(args["operations"]); err != nil || got != `[{"op":"add","path":"","value":null}]` {
		t.Errorf("%s, %v", got, err)
	}
}
