package warning

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/rawjson"
)

func rulesOf(t testing.TB, profile *config.Profile) Rules {
	rules, err := New(profile.Documents[0].Warnings, "id")
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func parsed(t *testing.T, warnings string) Rules {
	profile, err := config.Parse("p.yaml", []byte("documents: {cv: {read: 'GET cvs/{id}', warnings: {"+warnings+"}}}\ntools: {get: {read: cv}}"))
	if err != nil {
		t.Fatal(err)
	}
	return rulesOf(t, profile)
}

// edited applies operations that are written as "op path value".
func edited(t testing.TB, document string, operations ...string) string {
	editor := patch.Editor{Document: document, IDKey: "id"}
	for _, line := range operations {
		words := append(strings.SplitN(line, " ", 3), "null")
		op, err := patch.Parse(fmt.Sprintf(`{"op":%q,"path":%q,"value":%s}`, words[0], words[1], words[2]))
		if err == nil {
			err = editor.Apply(op)
		}
		if err != nil {
			t.Fatal(line, err)
		}
	}
	return editor.Document
}

// listed writes a line for each finding.
func listed(findings []Finding) string {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, strings.TrimSpace(finding.Path.String()+" "+finding.text)+": "+finding.message)
	}
	return strings.Join(lines, "\n")
}

const badWords = `bad: {paths: [/**/text, /tags/*], when: '[strings | scan("bad[0-9]")]', say: Bad.}`

func TestOnlyNewFaultsAreCaused(t *testing.T) {
	rules := parsed(t, badWords)
	for _, c := range [][4]string{
		{"a new fault", `{"text":"ok"}`, `{"text":"bad1"}`, "/text bad1: Bad."},
		{"a fault beside an old one", `{"text":"bad1"}`, `{"text":"bad2 bad1"}`, "/text bad2: Bad."},
		{"an edit near an old fault", `{"text":"bad1"}`, `{"text":"so bad1"}`, ""},
		{"a fix", `{"text":"bad1"}`, `{"text":"ok"}`, ""},
		{"an item moves", `{"a":[{"id":"x","text":"bad1"},{"id":"y"}]}`, `{"a":[{"id":"y"},{"id":"x","text":"bad1"}]}`, ""},
		{"an item moves to another list", `{"a":[{"id":"x","text":"bad1"}],"b":[]}`, `{"a":[],"b":[{"id":"x","text":"bad1"}]}`, ""},
		{"the fault goes to another item", `{"a":[{"id":"x","text":"bad1"}]}`, `{"a":[{"id":"y","text":"bad1"}]}`, "/a/@y/text bad1: Bad."},
		{"items without ids shift", `{"tags":["bad1","ok"]}`, `{"tags":["bad2","bad1","ok"]}`, "/tags/0 bad2: Bad."},
		{"a copy", `{"tags":["bad1"]}`, `{"tags":["bad1","bad1"]}`, "/tags/1 bad1: Bad."},
		{"an object becomes an array", `{"a":{"text":"ok"}}`, `{"a":[{"text":"bad1"}]}`, "/a/0/text bad1: Bad."},
		{"no earlier state", ``, `{"text":"bad1"}`, "/text bad1: Bad."},
	} {
		equal(t, c[0], listed(rules.Caused(t.Context(), c[1], c[2])), c[3])
	}
}

func TestARuleGetsAndFollowsOnlyWhatItReads(t *testing.T) {
	// The rule gives all that it gets, so each run with other input is a new finding.
	rules := parsed(t, `r: {paths: [/a/*], reads: [n, "l/*/id", /b/x], when: "[., $document, $path] | tojson", say: R}`)
	const start = `{"a":{"k":{"n":1,"other":1,"l":[{"id":"p","v":1},{"id":"q"}]}},"b":{"x":1,"y":1},"c":1}`
	for operation, want := range map[string]string{
		`replace /c 2`:         "",
		`replace /b/y 2`:       "",
		`replace /a/k/other 2`: "",
		`replace /a/k/l/0/v 2`: "",
		`replace /a/k/n 2`:     `/a/k [{"l":[{"id":"p"},{"id":"q"}],"n":2},{"b":{"x":1}},["a","k"]]: R`,
		`replace /b/x 2`:       `/a/k [{"l":[{"id":"p"},{"id":"q"}],"n":1},{"b":{"x":2}},["a","k"]]: R`,
		`replace /a/k/l [{"id":"q"},{"id":"p","v":1}]`: `/a/k [{"l":[{"id":"q"},{"id":"p"}],"n":1},{"b":{"x":1}},["a","k"]]: R`,
	} {
		equal(t, operation, listed(rules.Caused(t.Context(), start, edited(t, start, operation))), want)
		path, _ := rawjson.ParsePointer(strings.Fields(operation)[1])
		equal(t, "whether a rule reads "+path.String(), fmt.Sprint(rules.Reads(path)), fmt.Sprint(want != ""))
	}
	// This rule ends only at the time limit, so an empty result shows that it never ran.
	endless := parsed(t, `r: {paths: [/a/*], reads: [n], when: "last(repeat(1))", say: R}`)
	equal(t, "an edit elsewhere", listed(endless.Caused(t.Context(), start, edited(t, start, `replace /a/k/other 2`))), "")
	equal(t, "a run", listed(endless.Caused(t.Context(), "", start)), ": The checks for warnings ran out of time, so there may be more.")
}

func TestARuleThatFailsSaysSoAndOthersStillRun(t *testing.T) {
	rules := parsed(t, `broken: {paths: [/text], when: ".a.b", say: Never.}, `+badWords)
	equal(t, "findings", listed(rules.Caused(t.Context(), `{}`, `{"text":"bad1"}`)),
		"/text: The profile's warning rule broken failed here, so this was not checked.\n/text bad1: Bad.")
}

func TestAReportIsFoldedAndBounded(t *testing.T) {
	report := func(rules Rules, document string) gjson.Result {
		return gjson.Parse(Report(rules.Caused(t.Context(), "", document), func(path rawjson.Pointer) rawjson.Pointer { return path }))
	}
	equal(t, "none", report(parsed(t, badWords), `{}`).Raw, "")
	many := report(parsed(t, badWords), `{"tags":`+rawjson.Array(slices.Repeat([]string{`"bad1 bad2 bad3 bad4"`}, 50))+`}`)
	equal(t, "one rule", many.Get("[#,0.paths.#,0.more,0.found]").Raw, `[1,16,34,["bad1","bad2","bad3"]]`)

	var rules []string
	for i := range 15 {
		rules = append(rules, fmt.Sprintf(`r%d: {paths: [""], when: "true", say: Rule %d}`, i, i))
	}
	equal(t, "many rules", report(parsed(t, strings.Join(rules, ",")), `{}`).Get("[#,0.paths,10.message]").Raw, `[11,[""],"There are more warnings than these."]`)
}

func equal(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestAMistakeInARuleFailsTheLoad(t *testing.T) {
	for rule, want := range map[string]string{
		`{paths: [/a], when: "true"}`:                     "p.yaml:1: the warning r: it needs paths, when and say",
		`{paths: [a], when: "true", say: S}`:              "an item of paths is a JSON Pointer",
		`{paths: [/a], reads: [0/b], when: ".", say: S}`:  "cannot name an item by its index",
		`{paths: [/a], when: "$document.b == .", say: S}`: "$document holds only what reads lists",
	} {
		_, err := config.Parse("p.yaml", []byte("documents: {cv: {read: 'GET cvs/{id}', warnings: {r: "+rule+"}}}"))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", rule, err, want)
		}
	}
}
