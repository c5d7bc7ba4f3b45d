package htmltext

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/resumegate/resumegate/gateway/document/words"
	"github.com/resumegate/resumegate/internal/need"
)

func TestMain(m *testing.M) {
	need.Seed()
	m.Run()
}

// reword rewords every match, even one inside a word.
func reword(t Text, find, value string) string {
	var offsets []int
	for from := 0; strings.Contains(t.Plain[from:], find); from += len(find) {
		from += strings.Index(t.Plain[from:], find)
		offsets = append(offsets, from)
	}
	return t.Reword(offsets, words.Edits(find, value))
}

func TestReword(t *testing.T) {
	for _, c := range [][4]string{
		{`<p>R&amp;D at <a href="/R&amp;D">R&D</a></p>`, "R&D", "<Labs> & Co", `<p>&lt;Labs&gt; &amp; Co at <a href="/R&amp;D">&lt;Labs&gt; &amp; Co</a></p>`},
		{"Led <b>5</b> engineers", "Led 5 engineers", "Managed 5 developers", "Managed <b>5</b> developers"},
		{"Led <b>5</b>&nbsp;engineers", "Led 5 engineers", "Led 12 engineers", "Led <b>12</b>&nbsp;engineers"},
		{"<b>Cut</b> costs by half", "Cut costs by half", "Won an award", "<b></b>Won an award"},
		{"at <b>Acme</b>, Leeds", "Acme", "The Acme Group", "at <b>The Acme Group</b>, Leeds"},
		{"one <b> two</b>", "one two", "one-two", "one-<b>two</b>"},
		{"<p>one</p><p>two</p>", "one\ntwo", "x", "<p>one</p><p>two</p>"},
		{"caf&eacute; it's", "é it", "e \"it", `cafe "it's`},
		{"a <  b", " b", "script", "a &lt;script"},
		{"&#23 x", " x", "3", "\x173"},
		{"<b>北京</b>大学", "北京大学", "南京大学", "<b>南京</b>大学"},
	} {
		if got := reword(Read(c[0]), Collapse(c[1]), c[2]); got != c[3] {
			t.Errorf("%q with %q as %q is %q, want %q", c[0], c[1], c[2], got, c[3])
		}
	}
}

// parts returns a fragment's tags and comments as they are written, and its text with "\n" for each tag of a block.
func parts(fragment string) (markup []string, text string) {
	for tokens := html.NewTokenizer(strings.NewReader(fragment)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return markup, text
		case html.TextToken:
			text += strings.ReplaceAll(string(tokens.Text()), "\n", " ")
		default:
			markup = append(markup, string(tokens.Raw()))
			if name, _ := tokens.TagName(); slices.Contains([]string{"p", "li", "br"}, string(name)) {
				text += "\n"
			}
		}
	}
}

// asRead collapses the spaces of each line, and drops the lines that are empty.
func asRead(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 0 {
			lines = append(lines, strings.Join(fields, " "))
		}
	}
	return strings.Join(lines, "\n")
}

func joined(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 24), func(drawn []string) string { return strings.Join(drawn, "") })
}

func TestRewordingKeepsMarkupAndReadsAsReplaced(t *testing.T) {
	fragments := joined("Acme", "a", "b", "amp;", "é", "北", "5", " ", " ", "  ", "\n", nbsp, "&nbsp;", "&amp;", "&amp", "&lt;", "&#233;", "&fjlig;", "&", "< ", ">", `"`,
		"<p>", "</p>", "<li>", "<br>", "<b>", "</b>", "<em>", "</em>", `<a href="/Acme?a&amp;b" title='a > b'>`, "</a>", "<!-- Acme -->")
	values := joined("Acme", "a", "b", "5", "北", " ", " ", "&", "amp;", "<", "<b>", ">", `"`, "'", ";")
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			fragment, value := "a"+fragments.Draw(t, "fragment"), values.Draw(t, "value")
			markup, text := parts(fragment)
			line := []rune(rapid.SampledFrom(strings.Split(asRead(text), "\n")).Draw(t, "line"))
			start := rapid.IntRange(0, len(line)-1).Draw(t, "start")
			find := string(line[start:rapid.IntRange(start+1, len(line)).Draw(t, "end")])

			reworded := reword(Read(fragment), find, value)
			gotMarkup, gotText := parts(reworded)
			if want := asRead(strings.ReplaceAll(asRead(text), find, value)); asRead(gotText) != want || !slices.Equal(gotMarkup, markup) {
				t.Fatalf("%q with %q as %q is %q, which should read %q", fragment, find, value, reworded, want)
			}
			want := strings.ReplaceAll(strings.ReplaceAll(fragment, nbsp, " "), find, value)
			if got := reword(Literal(fragment), find, value); strings.ReplaceAll(got, nbsp, " ") != want {
				t.Fatalf("the plain text %q with %q as %q is %q", fragment, find, value, got)
			}
		}
	})
}
