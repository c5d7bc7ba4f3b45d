package pdf

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestPagesAreDescribedAsTheyShow(t *testing.T) {
	const sidebar = "0.2 0.4 0.8 rg 0 0 300 1000 re f 0 g\n"
	for name, c := range map[string]struct {
		entries string
		streams []string
		want    string
	}{
		"one column": {square, []string{rows(10, 10, 94, "Job"), rows(10, 12, 20, "More")},
			`[{"page":1,"starts":"Job 10","ends":"Job 94","full":94},{"page":2,"starts":"More 12","ends":"More 20","full":20}]`},
		"dates at the right are no column": {square, []string{rows(10, 10, 14, "Title") + rows(80, 10, 14, "Date") + rows(10, 16, 40, "Text")},
			`[{"page":1,"starts":"Title 10","ends":"Text 40","full":40}]`},
		"a coloured sidebar that is drawn last, below a wide header": {square, []string{sidebar + at(5, 6, strings.Repeat("W", 50)) + rows(40, 20, 80, "Main") + rows(5, 20, 30, "Side")},
			`[{"page":1,"starts":"` + strings.Repeat("W", 50) + `","ends":"Main 80","full":80,"columns":[{"starts":"Side 20","ends":"Side 30","full":30},{"starts":"Main 20","ends":"Main 80","full":80}]}]`},
		"a footer below a gap": {square, []string{rows(10, 10, 50, "Job") + at(45, 97, "Page 1")},
			`[{"page":1,"starts":"Job 10","ends":"Job 50","full":50}]`},
		"a header and a footer on each page": {square, []string{at(10, 4, "Ada") + rows(10, 12, 94, "Job") + at(45, 97, "Page 1"), at(10, 4, "Ada") + rows(10, 12, 16, "More") + at(45, 97, "Page 2"), at(45, 97, "Page 3")},
			`[{"page":1,"starts":"Ada","ends":"Job 94","full":94},{"page":2,"starts":"More 12","ends":"More 16","full":16},{"page":3,"full":0,"noText":true}]`},
		"no text": {square, []string{"", sidebar, sidebar + "400 600 200 300 re f"},
			`[{"page":1,"full":0,"noText":true},{"page":2,"full":0,"noText":true},{"page":3,"full":40,"noText":true}]`},
		"text below the edge": {square, []string{rows(10, 10, 120, "Line")},
			`[{"page":1,"starts":"Line 10","ends":"Line 100","full":100,"cutOff":true}]`},
		"a cropped page": {square + "/CropBox [0 500 1000 1000]", []string{rows(10, 10, 30, "Line")},
			`[{"page":1,"starts":"Line 10","ends":"Line 30","full":60}]`},
		"a rotated page": {square + "/Rotate 90", []string{"0 1 -1 0 1000 0 cm " + rows(10, 10, 30, "Line")},
			`[{"page":1,"starts":"Line 10","ends":"Line 30","full":30}]`},
		"a hyphen, and a long line": {square, []string{at(10, 20, "Built a frame-") + at(10, 22, "work"+strings.Repeat(" in", 30))},
			`[{"page":1,"starts":"Built a frame","ends":"work` + strings.Repeat(" in", 18) + ` i…","full":22}]`},
	} {
		t.Run(name, func(t *testing.T) {
			report := mustRead(t, requestFor(t, fileOf(c.entries, nil, c.streams...)))
			if got, _ := json.Marshal(report.Pages); string(got) != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if len(report.Pictures) > 0 {
				t.Error("it drew pictures that were not asked for")
			}
		})
	}
}
