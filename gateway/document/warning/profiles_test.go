package warning

import (
	"fmt"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// reactive returns the rules of the profile reactive-resume, and one of that product's own resumes.
func reactive(t testing.TB, file string) (Rules, string) {
	profile, err := config.Load("reactive-resume")
	if err != nil {
		t.Fatal(err)
	}
	return rulesOf(t, profile), rawjson.Get(rawjson.Compact(need.Shared(t, "reactive-resume/"+file)), "data")
}

const (
	layout = "/metadata/layout/pages"
	job    = "/sections/experience/items/0"
	talks  = `add /customSections/- {"id":"talks","type":"projects","title":"Talks","hidden":false,"items":[]}`
	skill  = `add /sections/skills/items/- {"id":"go","hidden":false,"icon":"","name":"Go","proficiency":"","level":0,"keywords":[]}`
)

func TestReactiveResumeWarnsOfWhatWillNotShow(t *testing.T) {
	rules, empty := reactive(t, "empty-resume.json")
	titled := edited(t, empty, `replace /sections/skills/title "Skills"`, skill)
	letter := strings.Replace(strings.Replace(talks, "projects", "cover-letter", 1), "Talks", "", 1)
	for _, c := range []struct {
		start      string
		operations []string
		want       string
	}{
		{empty, []string{skill}, `/sections/skills: This section prints with no heading`},
		{empty, []string{`replace /summary/content "<p>Hi</p>"`}, `/summary: This section prints with no heading`},
		{edited(t, empty, skill), []string{strings.Replace(skill, `"go"`, `"c"`, 1)}, ``},
		{titled, []string{`replace /sections/skills/title " "`}, `/sections/skills: This section prints with no heading`},
		{titled, []string{`replace /sections/skills/title ""`, `replace /sections/skills/hidden true`}, ``},
		{titled, []string{talks}, `/customSections/@talks talks: This section does not print`},
		{titled, []string{talks, `add ` + layout + `/0/main/- "talks"`}, ``},
		{titled, []string{talks, `add ` + layout + `/0/main/- "talks"`, `add ` + layout + `/0/sidebar/0 "talks"`}, layout + ` talks: The layout lists this section more than once`},
		{titled, []string{`remove ` + layout + `/0/sidebar/0`}, `/sections/skills skills: This section does not print`},
		{titled, []string{`replace ` + layout + `/0/fullWidth true`}, `/sections/skills skills: This section does not print`},
		{titled, []string{`add ` + layout + `/0/main/1 "Work Experience"`}, layout + `/0/main/1 Work Experience: This names no section`},
		{edited(t, titled, talks, `add `+layout+`/0/main/0 "talks"`), []string{`remove /customSections/0`}, layout + `/0/main/0 talks: This names no section`},
		{edited(t, titled, `add `+layout+`/0/main/0 "Work"`), []string{`remove ` + layout + `/0/main/0`, `add ` + layout + `/0/sidebar/2 "Work"`}, ``},
		{titled, []string{letter}, ``},
		{titled, []string{letter, `add ` + layout + `/0/main/- "talks"`}, `/customSections/@talks: If the resume is shared`},
		{titled, []string{`add /sections/experience/items/- {"id":"go","hidden":true,"roles":[{"id":"r","position":""}]}`}, `/sections/experience/items/@go/roles/@r/position: A role does not print`},
	} {
		got := listed(rules.Caused(t.Context(), c.start, edited(t, c.start, c.operations...)))
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") || strings.Contains(got, "\n") {
			t.Errorf("%s:\n got %s\nwant %s", c.operations, got, c.want)
		}
	}
	equal(t, "the empty resume", listed(rules.Caused(t.Context(), "", empty)), "")
}

func TestReactiveResumeRaisesNoFalseAlarms(t *testing.T) {
	rules, resume := reactive(t, "sample-resume.json")
	for _, c := range []struct {
		path      string
		bad, good []string
	}{
		{job + "/description",
			[]string{"<p>Led **five** people</p>", "**A**", "<p>See [my site](https://example.com)</p>", "## Results", "<p># Results</p>",
				"- Built it", "Did:\n- one\n- two", "<p>* one</p><p>* two</p>", "<p>Wrote `kubectl` plugins</p>"},
			[]string{"<p>C# *and* F#</p>", "<p>5 * 3 * 2</p>", "<p>2**10 and 2**20</p>", "<p>*args, **kwargs and **options</p>", "<p>src/**/*.go, **/x/**</p>",
				"<p># of users grew</p>", "<p>#1 seller - 2020 - 2021</p>", "<p>* Equal contribution</p>", "<p>don`t and won`t</p>", "<p>__init__ and a[0](x)</p>",
				"<p><code>**bold**</code></p>", "<p>Rated ***** by users</p>", "- 5% churn", ""}},
		{"/metadata/design/colors/primary",
			[]string{"navy blue", "navy", "1e3a8a", "#1e3a8aff", "hsl(200, 50%, 50%)", "rgb(1, 2)"},
			[]string{"#1E3A8A", "#f00", "rgb(1,2,3)", "rgba(30, 58, 138, 0.5)", "rgb(10 20 30)", "rgb(10%, 20%, 30%)", "black"}},
		{"/metadata/typography/body/fontFamily",
			[]string{"Helvetica Neue", "Georgia", "inter", "Inter, sans-serif", "Segoe UI", "Times", "Source Sans Pro", "Arial Narrow"},
			[]string{"Helvetica", "Arial", "Times New Roman", "Times-Roman", "Garamond", "Libre Baskerville", "Baskervville", "GFS Didot", "Courier Prime", "Georama"}},
	} {
		for i, value := range append(c.bad, c.good...) {
			got := listed(rules.Caused(t.Context(), resume, edited(t, resume, "replace "+c.path+" "+rawjson.Quote(value))))
			if (got != "") != (i < len(c.bad)) || strings.Contains(got, "failed") {
				t.Errorf("%s = %q: got %q", c.path, value, got)
			}
		}
	}
}

func BenchmarkCaused(b *testing.B) {
	rules, resume := reactive(b, "sample-resume.json")
	resume = strings.ReplaceAll(resume, `"title":""`, `"title":"Title"`)
	description := rawjson.Get(rawjson.Items(rawjson.Lookup(resume, "sections", "experience", "items"), "id")[0].Value, "description")
	for _, c := range [][2]string{
		{"name", `replace /basics/name "Ada"`},
		{"bullet", fmt.Sprintf("replace %s/description %s", job, strings.Replace(description, "<p>", "<p>Now ", 1))},
		{"skill", skill},
		{"layout", `remove ` + layout + `/3`},
	} {
		now := edited(b, resume, c[1])
		b.Run(c[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				rules.Caused(b.Context(), resume, now)
			}
		})
	}
}
