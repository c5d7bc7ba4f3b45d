package textview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
)

func TestMain(m *testing.M) {
	need.Seed()
	m.Run()
}

var rules = Rules{IDKey: "id", HTML: rawjson.Patterns{{"**", "html"}, {"**", "bullets", "*"}}, Design: rawjson.Patterns{{"look"}, {"**", "icon"}}}

func view(document string, paths ...string) View {
	var places []patch.Place
	for _, path := range paths {
		pointer, _ := rawjson.ParsePointer(path)
		places = append(places, patch.Locate(document, pointer, "id"))
	}
	return rules.View(places, 1<<20)
}

func TestView(t *testing.T) {
	const long = "019bef5a-93e4-7746-ad39-44d8cec98ca4"
	for _, c := range []struct{ name, document, path, want string }{
		{"fields", `{"title":"CV","me":{"name":"Ada","phone":"","site":{"url":"u","label":null},"age":36,"zip":"123"},"jobs":[]}`, "",
			"/title: CV\n/me\nname: Ada\nsite/url: u\nage: 36\nzip: \"123\"\n/jobs: []"},
		{"items", `{"jobs":[{"id":"a","n":"x","tags":[]},{"id":7,"n":"y","roles":[{"n":"z"},{}]},{"n":"w"}]}`, "",
			"/jobs/@a\nn: x\n../@7 | y\n/jobs/@7/roles/0\nn: z\n../1\n/jobs/2\nn: w"},
		{"shared ids", `[{"id":"a"},{"id":"a"}]`, "", "/0\nid: a\n../1 | a"},
		{"rows", `[{"a":1,"b":2},{"a":3,"b":4},{"a":"x | y","b":5},{"b":6},{"b":true}]`, "", "/0\na: 1\nb: 2\n../1 | 3 | 4\n../2\na: x | y\nb: 5\n../3\nb: 6\n../4\nb: true"},
		{"a long id", `{"jobs":[{"id":"` + long + `"}]}`, "", "/jobs/@" + rawjson.ShortID(long)},
		{"an id that is referred to", `{"jobs":[{"id":"` + long + `"}],"look":["` + long + `"]}`, "", "/jobs/@" + rawjson.ShortID(long) + "\nid: " + long},
		{"plain lists", `{"a":{"tags":["C#","","a, b",1],"bullets":["<b>x</b>","y"]}}`, "",
			"/a\ntags: [C#, \"\", \"a, b\", 1]\nbullets/0 (html): x\nbullets/1 (html): y"},
		{"HTML", `{"html":"<p>R&amp;D at <a href='https://x.test'>X</a> Labs</p><ul><li><p>a</p><p>b</p><ul><li>c</li></ul></li></ul>"}`, "/html",
			"/html (html): R&D at X Labs <https://x.test>\n- a\n| b\n - c"},
		{"empty HTML", `{"a":{"html":"<p></p>"}}`, "/a", "/a: nothing to show"},
		{"the one hidden item", `[{"shown":true},{"shown":false},{"shown":true},{"shown":true}]`, "", "/0\n../1\nshown: false\n../2\n../3"},
		{"a lone hidden item", `[{"shown":false}]`, "", "/0\nshown: false"},
		{"design", `{"look":{"font":"x"},"me":{"icon":"i","n":"y"}}`, "", "/me\nn: y"},
		{"design that is asked for", `{"look":{"a":{"icon":"i"}}}`, "/look/a", "/look/a\nicon: i"},
		{"a large value", `{"photo":"` + strings.Repeat("A", 3000) + `"}`, "", `/photo: "[large value `},
	} {
		got := view(c.document, c.path).Text
		if got != c.want && (c.name != "a large value" || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestTheNoteAndWhatCountsAsSeen(t *testing.T) {
	got := view(`{"look":{"font":"x"},"me":{"icon":"i","html":"y"},"jobs":[{"off":false},{"off":false},{"off":false}]}`, "")
	if want := "Left out: empty fields, and design (/look, icon). Unless shown: off false. In an (html) field use replace_text, or write HTML."; got.Note != want {
		t.Errorf("the note is %q", got.Note)
	}
	if seen := fmt.Sprint(got.Seen); seen != "[/me /jobs]" {
		t.Errorf("seen: %s", seen)
	}
}

func TestNoTextCanStartALineOfItsOwn(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", "\r", "\v", "\f", "\x1c", "\u0085", "\u2028", "\u2029", "/", "../", "@", " ", `"`, "x", ": ", "<br>", "<li>", "&#10;", "&#13;", "<a href='\n/x'>"})
	rapid.Check(t, func(t *rapid.T) {
		text := rawjson.Quote(strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "text"), "") + "z")
		got := view(strings.ReplaceAll(`{"jobs":[{"id":T,"plain":T,"html":T,"list":[T],T:{"":1},"":{T:2}}]}`, "T", text), "").Text
		for _, line := range lineBreak.Split(got, -1)[1:] {
			name, _, _ := strings.Cut(line, ":")
			isField := slices.Contains([]string{"id", "plain", "html (html)", "list"}, name) || strings.HasSuffix(line, `/"": 1`) || strings.HasPrefix(line, `""/`)
			isMore := strings.HasPrefix(line, "| ") || strings.HasPrefix(line, "- ")
			if strings.HasPrefix(line, "/") || strings.HasPrefix(line, "../") || !isField && !isMore {
				t.Fatalf("the line %q of:\n%s", line, got)
			}
		}
	})
}
