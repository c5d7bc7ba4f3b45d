package pdf

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"
)

func TestPagesAreDescribedAsTheyShow(t *testing.T) {
	const sidebar = "0.2 0.4 0.8 rg 0 0 300 1000 re f 0 g\n"
	wide := strings.Repeat("W", maxQuote)
	for name, c := range map[string]struct {
		entries string
		streams []string
		want    string
	}{
		"one column": {square, []string{rows(10, 10, 94, "Job"), rows(10, 12, 16, "More")},
			`[{"page":1,"starts":"Job 10 Job 12 Job 14 Job 16 Job 18 Job 20 Job 22 J…","ends":"…0 Job 82 Job 84 Job 86 Job 88 Job 90 Job 92 Job 94","full":94},` +
				`{"page":2,"starts":"More 12 More 14 More 16","ends":"More 12 More 14 More 16","full":16}]`},
		"dates at the right are no column": {square, []string{rows(10, 10, 12, "Title") + rows(80, 10, 12, "Date") + at(10, 40, "Text")},
			`[{"page":1,"starts":"Title 10 Title 12","ends":"Date 10 Date 12 Text","full":40}]`},
		"a coloured sidebar that is drawn last, below a wide header": {square, []string{sidebar + at(5, 6, wide) + at(40, 20, "Job") + at(40, 80, "School") + at(5, 20, "Go") + at(5, 30, "Rust")},
			`[{"page":1,"starts":"` + wide + `…","ends":"…` + wide[11:] + ` Job School","full":80,` +
				`"columns":[{"starts":"Go Rust","ends":"Go Rust","full":30},{"starts":"Job School","ends":"Job School","full":80}]}]`},
		"a footer below a gap": {square, []string{at(10, 50, "Job") + at(45, 97, "Page 1")},
			`[{"page":1,"starts":"Job","ends":"Job","full":50}]`},
		"a paragraph below a gap": {square, []string{at(10, 50, "Job") + rows(10, 92, 96, "Row")},
			`[{"page":1,"starts":"Job Row 92 Row 94 Row 96","ends":"Job Row 92 Row 94 Row 96","full":96}]`},
		"a header and a footer on each page": {square, []string{at(10, 4, "Ada") + at(10, 89, "Job") + at(45, 92, "Page 1"), at(10, 4, "Ada") + at(10, 16, "More") + at(45, 92, "Page 2"), at(45, 92, "Page 3")},
			`[{"page":1,"starts":"Ada Job","ends":"Ada Job","full":89},{"page":2,"starts":"More","ends":"More","full":16},{"page":3,"full":0,"noText":true}]`},
		"no text": {square, []string{"", sidebar, sidebar + "400 600 200 300 re f"},
			`[{"page":1,"full":0,"noText":true},{"page":2,"full":0,"noText":true},{"page":3,"full":40,"noText":true}]`},
		"text below the edge": {square, []string{at(10, 80, "Shown") + at(10, 120, "Lost")},
			`[{"page":1,"starts":"Shown","ends":"Shown","full":80,"cutOff":true}]`},
		"a cropped page": {square + "/CropBox [0 500 1000 1000]", []string{at(10, 30, "Line")},
			`[{"page":1,"starts":"Line","ends":"Line","full":60}]`},
		"a rotated page": {square + "/Rotate 90", []string{"0 1 -1 0 1000 0 cm " + at(10, 30, "Line")},
			`[{"page":1,"starts":"Line","ends":"Line","full":30}]`},
		"a hyphen, and a character with no name": {square, []string{at(10, 20, "A frame-") + at(10, 22, `work\001`)},
			`[{"page":1,"starts":"A frame- work�","ends":"A frame- work�","full":22}]`},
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

func TestAPageOfVeryManyLinesIsDescribedInBoundedWork(t *testing.T) {
	// Every other line jumps up, as the start of a second column does.
	lines := make([]line, 10_000)
	for i := range lines {
		top := 0.2 + 0.2*float64(i%2)
		lines[i] = line{box{0.1, top, 0.9, top + 0.01}, "x"}
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	pages := describe([]content{{lines: lines}})
	runtime.ReadMemStats(&after)
	if copied := after.TotalAlloc - before.TotalAlloc; copied > 100e6 || pages[0].Full != 41 {
		t.Errorf("copying %d MB gave %+v", copied/1e6, pages)
	}
}
