package tasks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

// This file has the scripts for Reactive Resume's own MCP server. Its patch tool
// asks for a read and a look at a 203 KB schema first. The scripts skip both where they can.

var idInText = regexp.MustCompile(`\(ID: (\S+)\)`)

// createdID returns the id that the latest result names.
func createdID(c *chat) string { return idInText.FindStringSubmatch(c.lastResult())[1] }

// itemForms holds, for each list of JSON Resume, the product's section and an item's required fields.
var itemForms = []struct {
	list, section string
	fields        func(gjson.Result) string
}{
	{"work", "experience", func(job gjson.Result) string {
		return fmt.Sprintf(`"company":%q,"position":%q,"location":%q,%s`, job.Get("name"), job.Get("position"), job.Get("location"), periodAndBullets(job))
	}},
	{"education", "education", func(study gjson.Result) string {
		return fmt.Sprintf(`"school":%q,"degree":%q,"area":%q,"grade":%q,"location":"",%s`,
			study.Get("institution"), study.Get("studyType"), study.Get("area"), study.Get("score"), periodAndBullets(study))
	}},
	{"projects", "projects", func(project gjson.Result) string {
		return fmt.Sprintf(`"name":%q,%s`, project.Get("name"), periodAndBullets(project))
	}},
	{"skills", "skills", func(skill gjson.Result) string {
		return fmt.Sprintf(`"icon":"","name":%q,"proficiency":%q`, skill.Get("name"), skill.Get("level"))
	}},
	{"languages", "languages", func(language gjson.Result) string {
		return fmt.Sprintf(`"language":%q,"fluency":%q`, language.Get("language"), language.Get("fluency"))
	}},
}

func periodAndBullets(item gjson.Result) string {
	var bullets string
	for _, highlight := range item.Get("highlights").Array() {
		bullets += "<li>" + highlight.Str + "</li>"
	}
	if bullets != "" {
		bullets = "<ul>" + bullets + "</ul>"
	}
	return fmt.Sprintf(`"period":"%s - %s","description":%q`, item.Get("startDate"), cmp.Or(item.Get("endDate").Str, "Present"), bullets)
}

// productCreates converts the facts itself, since import_resume takes only the product's own format.
// The cheapest way to learn an item's fields is to send one without them: the refusal names
// them in under 5 KB, where a filled resume takes 25 KB. The script sets no headings.
func productCreates(jsonResume string) script {
	return func(c *chat) []string {
		source := gjson.Parse(jsonResume)
		c.call("create_resume", `{"name":%q,"slug":"lumen"}`, newResume)
		id := createdID(c)
		operations := []string{
			replace("/basics/name", source.Get("basics.name").Raw),
			replace("/basics/headline", source.Get("basics.label").Raw),
			replace("/basics/email", source.Get("basics.email").Raw),
			replace("/basics/phone", source.Get("basics.phone").Raw),
			replace("/basics/location", source.Get("basics.location.city").Raw),
			replaceString("/summary/content", "<p>"+source.Get("basics.summary").Str+"</p>"),
		}
		var probes []string
		for _, form := range itemForms {
			var items []string
			for _, item := range source.Get(form.list).Array() {
				items = append(items, fmt.Sprintf(`{"id":%q,"hidden":false,%s}`, uuid.NewString(), form.fields(item)))
			}
			if path := "/sections/" + form.section + "/items"; items != nil {
				operations = append(operations, replace(path, rawjson.Array(items)))
				probes = append(probes, replace(path, `[{"id":"","hidden":false}]`))
			}
		}
		refusal := c.try("apply_resume_patch", `{"id":%q,"operations":%s}`, id, rawjson.Array(probes))
		rig.Contains(c.client.T, refusal.Text(), "company", "school", "proficiency")
		c.call("apply_resume_patch", `{"id":%q,"operations":%s}`, id, rawjson.Array(operations))
		return nil
	}
}

// listAndRead returns the id and the data of the resume with this name.
func listAndRead(c *chat, name string) (string, gjson.Result) {
	id := idOf(c.call("list_resumes", "{}"), name)
	return id, c.call("read_resume", `{"id":%q}`, id)
}

func productTailors(c *chat) []string {
	id, data := listAndRead(c, mainResume)
	index := func(section, name string) string {
		names := data.Get("sections." + section + ".items.#.name").Array()
		return strconv.Itoa(slices.IndexFunc(names, func(item gjson.Result) bool { return item.Str == name }))
	}
	c.call("duplicate_resume", `{"id":%q,"name":%q,"slug":"lumen"}`, id, newResume)
	operations := tailoring(index("skills", leadingSkill), index("projects", weakProject))
	c.call("apply_resume_patch", `{"id":%q,"operations":%s}`, createdID(c), rawjson.Array(operations))
	return nil
}

// replacements returns an operation for each string at or below path that has the phrase.
func replacements(path string, value gjson.Result, phrase, with string) (operations []string) {
	if value.Type == gjson.JSON {
		value.ForEach(func(key, child gjson.Result) bool {
			operations = append(operations, replacements(path+"/"+key.String(), child, phrase, with)...)
			return true
		})
	} else if strings.Contains(value.Str, phrase) {
		operations = []string{replaceString(path, strings.ReplaceAll(value.Str, phrase, with))}
	}
	return operations
}

func replacePhrase(c *chat, id string, data gjson.Result, phrase, with string) {
	c.call("apply_resume_patch", `{"id":%q,"operations":%s}`, id, rawjson.Array(replacements("", data, phrase, with)))
}

func productRewords(c *chat) []string {
	id, data := listAndRead(c, mainResume)
	replacePhrase(c, id, data, oldWording, newWording)
	return nil
}

// productUndoes writes back the field as productRewords read it.
func productUndoes(c *chat) []string {
	list, data := gjson.Parse(c.results[0]), gjson.Parse(c.results[1])
	replacePhrase(c, idOf(list, mainResume), data, oldWording, oldWording)
	return nil
}

func productRenames(c *chat) []string {
	for _, id := range c.call("list_resumes", "{}").Get("#.id").Array() {
		replacePhrase(c, id.Str, c.call("read_resume", `{"id":%s}`, id.Raw), oldEmployer, newEmployer)
	}
	return nil
}

func productSetsPhone(c *chat) []string {
	c.reliesOn("read_resume", "basics (name, headline, email, phone")
	for _, id := range c.call("list_resumes", "{}").Get("#.id").Array() {
		c.call("apply_resume_patch", `{"id":%s,"operations":[%s]}`, id.Raw, replaceString("/basics/phone", newPhone))
	}
	return nil
}

func productCompares(c *chat) []string {
	list := c.call("list_resumes", "{}")
	c.call("read_resume", `{"id":%q}`, idOf(list, mainResume))
	c.call("read_resume", `{"id":%q}`, idOf(list, toolsResume))
	return nil
}

func productFinds(c *chat) (names []string) {
	for _, resume := range c.call("list_resumes", "{}").Array() {
		if strings.Contains(c.call("read_resume", `{"id":%s}`, resume.Get("id").Raw).Raw, soughtWord) {
			names = append(names, resume.Get("name").Str)
		}
	}
	return names
}
