package htmltext

import (
	"html"
	"slices"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for fragment, want := range map[string]string{
		"<p>R&amp;D &#233; &nosuch; a < b & c</p>":            "R&D é &nosuch; a < b & c",
		" <p> one <b> two</b>&nbsp;\n three </p><p></p>four ": "one two three\nfour",
		"<ul><li><p>a</p></li><li>b<br/>c</li></ul>":          "a\nb\nc",
		"un<i>split</i><!-- no --><style>p{}</style>":         "unsplit",
		"<p></p>": "",
	} {
		text := Read(fragment)
		if text.Plain != want {
			t.Errorf("%q reads %q, want %q", fragment, text.Plain, want)
		}
		covered := 0
		for _, run := range text.Runs {
			read, written := text.Plain[run.Start:run.End], html.UnescapeString(fragment[run.From:run.To])
			if run.Start != covered || strings.TrimSpace(read) != strings.TrimSpace(written) {
				t.Errorf("%q: the run %v reads %q and is written %q", fragment, run, read, written)
			}
			covered = run.End
		}
		if covered != len(want) {
			t.Errorf("%q: the runs end at %d", fragment, covered)
		}
	}
}

func TestMarks(t *testing.T) {
	got := Read(`<ul><li></li><li>a <a href="/x?a&amp;b">b</a><ol><li>c</li></ol></li></ul>`).Marks
	if want := []Mark{{At: 0, Depth: 1}, {At: 2, URL: "/x?a&b"}, {At: 4, Depth: 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
