package tasks

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

var (
	// typed holds the facts that the user types into the chat. Each script puts them in the form that its server takes.
	//go:embed testdata/typed.json
	typed string
	// exported is the JSON Resume file that the user attaches.
	//go:embed testdata/exported.json
	exported string
)

// What the user's requests say.
const (
	newResume = "Lumen application"

	newHeadline  = "Gameplay AI Programmer"
	newSummary   = "<p>Gameplay programmer with five years in enemy AI, behavior trees and combat systems, in Unreal Engine and Unity.</p>"
	leadingSkill = "Game AI"
	weakProject  = "Game Jam Participation"

	oldWording = "Developed custom editor tools in C++ that reduced"
	newWording = "Built C++ editor tools that cut"

	oldEmployer = "Cascade Studios"
	newEmployer = "Cascade Interactive"
	newPhone    = "+1 (555) 010-7788"
	soughtWord  = "Photon"
)

// script does a task. It returns the names of the resumes that answer the user's question, if there is one.
type script func(*chat) (answer []string)

// scripts holds one way to do a task for each server. Product is nil if the product's server cannot do it.
type scripts struct{ gateway, product script }

type task struct {
	name string
	// earlier is an earlier turn of the same chat, which is not counted.
	earlier scripts
	scripts
	check func(a account, c *chat, answer []string)
}

// The tasks that have limits of their own.
const (
	rewordTask = "Reword a bullet"
	renameTask = "Rename an employer in five"
	findTask   = "Find a word in five"
)

var tasks = []task{
	// "Make a resume called Lumen application from this: ..."
	{name: "Build from text", scripts: scripts{gatewayCreates(typed), productCreates(typed)}, check: holdsFactsOf(typed)},
	// "Import this JSON Resume file as Lumen application."
	{name: "Import", scripts: scripts{gatewayCreates(exported), productCreates(exported)}, check: holdsFactsOf(exported)},
	// "Tailor a copy of Game developer to this posting: ..." The assistant reads the whole resume to
	// choose a headline, a summary, a skill to put first and a project to hide.
	{name: "Tailor a copy", scripts: scripts{gatewayTailors, productTailors}, check: func(a account, _ *chat, _ []string) {
		original := a.before[mainResume].Raw
		a.holds(mainResume, original)
		a.holds(newResume, patched(a.t, original, rawjson.Array(tailoring("3", "2"))))
	}},
	// "In Game developer, make the job's bullet about editor tools punchier."
	{name: rewordTask, scripts: scripts{gatewayRewords, productRewords}, check: func(a account, _ *chat, _ []string) {
		a.holds(mainResume, strings.Replace(a.before[mainResume].Raw, oldWording, newWording, 1))
	}},
	// "Cascade Studios is now Cascade Interactive. Change it wherever my resumes say it."
	{name: renameTask, scripts: scripts{gatewayRenames, productRenames}, check: func(a account, _ *chat, _ []string) {
		for name, before := range a.before {
			rig.Contains(a.t, before.Raw, oldEmployer)
			a.holds(name, strings.ReplaceAll(before.Raw, oldEmployer, newEmployer))
		}
	}},
	// "Put my new number, +1 (555) 010-7788, on all my resumes."
	{name: "Change the phone in five", scripts: scripts{gatewaySetsPhone, productSetsPhone}, check: func(a account, _ *chat, _ []string) {
		for name, before := range a.before {
			a.holds(name, patched(a.t, before.Raw, "["+replaceString("/basics/phone", newPhone)+"]"))
		}
	}},
	// "Undo that", after a bullet was reworded.
	{name: "Undo", earlier: scripts{gatewayRewords, productRewords}, scripts: scripts{gatewayUndoes, productUndoes}, check: func(a account, _ *chat, _ []string) {
		a.holds(mainResume, a.before[mainResume].Raw)
	}},
	// "How does Tools programmer differ from Game developer?" The results must show each difference.
	{name: "Compare two", scripts: scripts{gatewayCompares, productCompares}, check: func(a account, c *chat, _ []string) {
		first, second := a.stored(mainResume), a.stored(toolsResume)
		rig.Contains(a.t, c.transcript(), first.Get("basics.headline").Str, second.Get("basics.headline").Str, "editors",
			first.Get("sections.projects.items.2.name").Str, second.Get("sections.skills.items.0.name").Str)
		for _, interest := range first.Get("sections.interests.items.#.name").Array() {
			rig.Contains(a.t, c.transcript(), interest.Str)
		}
	}},
	// "Which of my resumes mention Photon?"
	{name: findTask, scripts: scripts{gatewayFinds(soughtWord), productFinds}, check: func(a account, _ *chat, answer []string) {
		for name := range a.before {
			rig.Equal(a.t, name+" is in the answer", slices.Contains(answer, name), strings.Contains(a.stored(name).Raw, soughtWord))
		}
		rig.Equal(a.t, "resumes in the answer", len(answer), 4)
	}},
	// "Make Studio applications fit one page, and cut nothing." The product's server gives only a link to
	// the PDF, so an assistant cannot tell how many pages there are.
	{name: "Fit one page", scripts: scripts{gateway: gatewayFits}, check: func(a account, _ *chat, _ []string) {
		before, after := a.before[twoPageResume], a.stored(twoPageResume)
		rig.Equal(a.t, "pages", a.pages(twoPageResume), 1)
		const content = "[basics,summary,sections,customSections]"
		rig.Equal(a.t, "the content is unchanged", rawjson.Equal(after.Get(content).Raw, before.Get(content).Raw), true)
		for _, column := range []string{"main", "sidebar"} {
			placed := "metadata.layout.pages.#." + column + "|@flatten"
			rig.Equal(a.t, "the sections in "+column, after.Get(placed).Raw, before.Get(placed).Raw)
		}
	}},
}

// tailoring is the patch that tailors a copy, given how to name the skill and the project.
func tailoring(skill, project string) []string {
	return []string{
		replaceString("/basics/headline", newHeadline),
		replaceString("/summary/content", newSummary),
		`{"op":"move","from":"/sections/skills/items/` + skill + `","path":"/sections/skills/items/0"}`,
		replace("/sections/projects/items/"+project+"/hidden", "true"),
	}
}

// holdsFactsOf checks that the new resume has every text of a JSON Resume, and the year of each date.
func holdsFactsOf(source string) func(account, *chat, []string) {
	return func(a account, _ *chat, _ []string) {
		stored := a.stored(newResume).Raw
		var visit func(key, value gjson.Result) bool
		visit = func(key, value gjson.Result) bool {
			switch {
			case value.Type == gjson.JSON:
				value.ForEach(visit)
			case strings.HasSuffix(key.Str, "Date"):
				rig.Contains(a.t, stored, value.Str[:4])
			default:
				rig.Contains(a.t, stored, value.Str)
			}
			return true
		}
		gjson.Parse(source).ForEach(visit)
	}
}
