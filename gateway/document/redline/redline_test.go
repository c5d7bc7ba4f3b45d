package redline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/resumegate/resumegate/internal/rawjson"
)

var rules = Rules{
	IDKey: "id", HTML: rawjson.Patterns{{"**", "html"}},
	Ignores: func(path rawjson.Pointer) bool { return slices.Contains(path, "updatedAt") },
}

func (c Change) String() string {
	if c.Kind == Moved {
		return fmt.Sprintf("moved %s: %s%d to %d", strings.Join(c.Where, "/"), c.Lead, c.From, c.To)
	}
	var runs string
	for _, run := range c.Runs {
		runs += fmt.Sprintf("%s[%s|%s]", run.Same, run.Removed, run.Added)
	}
	return fmt.Sprintf("%s %s: %s", c.Kind, strings.Join(c.Where, "/"), c.Lead+runs+c.Tail)
}

func TestCompare(t *testing.T) {
	const a, b, c = `{"id":"a","name":"Ann"}`, `{"id":"b","name":"Bob"}`, `{"id":"c","name":"Cy"}`
	list := func(items ...string) string { return `{"list":` + rawjson.Array(items) + `}` }
	for _, test := range []struct{ name, before, after, want string }{
		{"whole words", `{"jobTitle":"A good cook here"}`, `{"jobTitle":"A goodly cook here"}`, "changed Job title: A [good|goodly] cook here"},
		{"characters that share bytes", `{"a":"é ü"}`, `{"a":"è ü"}`, "changed A: [é|è] ü"},
		{"one line of HTML", `{"html":"<ul><li>One</li><li>R&amp;D <b>lead</b></li><li>Three</li></ul>"}`, `{"html":"<ul><li>One</li><li>R&amp;D head</li><li>Three</li></ul>"}`, "changed Html: • R&D [lead|head]"},
		{"a list item less", `{"html":"<ul><li>One</li><li>Two</li><li>Three</li></ul>"}`, `{"html":"<ul><li>One</li><li>Three</li></ul>"}`, "changed Html: • [Two\n• |]Three"},
		{"a list item more", `{"html":"<ul><li>One</li></ul>"}`, `{"html":"<ul><li>One</li><li>Two</li></ul>"}`, "changed Html: • One[|\n• Two]"},
		{"only markup", `{"html":"<p>Hi</p>"}`, `{"html":"<p><b>Hi</b></p>"}`, "formatted Html: Hi"},
		{"markup in plain text", `{"a":""}`, `{"a":"<b>x</b>"}`, "changed A: [|<b>x</b>]"},
		{"flags and numbers", `{"is_shown":true,"n":1}`, `{"is_shown":false,"n":2}`, "changed Is shown: [Yes|No]; changed N: [1|2]"},
		{"another spelling of a value", `{"n":1,"s":"é","e":null}`, `{"n":1.0,"s":"\u00e9","e":""}`, ""},
		{"the product's own field", `{"updatedAt":1}`, `{"updatedAt":2}`, ""},
		{"an insertion moves nothing", list(a, b), list(c, a, b), "added List/Cy: [|Cy]"},
		{"the fewest moves", list(a, b, c), list(b, c, a), "moved List/Ann: 1 to 3"},
		{"one id for another", list(a), list(b), "removed List/Ann: [Ann|]; added List/Bob: [|Bob]"},
		{"moved and changed", list(a, b), list(`{"id":"b","name":"Rob"}`, a), "moved List/Rob: 2 to 1; changed List/Rob/Name: [Bob|Rob]"},
		{"plain values", list(`"x"`, `"y"`, `"x"`, `"z"`), list(`"z"`, `"x"`, `"y"`), "removed List: [x|]; moved List: z4 to 1"},
		{"an item with no id", list(`{"n":"A"}`, `{"n":"B","v":1}`), list(`{"n":"A"}`, `{"n":"B","v":2}`), "changed List/B/V: [1|2]"},
		{"an icon is no title", list(), list(`{"icon":"star","color":"#FFF","name":"Go"}`), "added List/Go: [|star · #FFF · Go]"},
		{"an item with no text", list(`{"v":1}`), list(`{"v":2}`), "changed List/No. 1/V: [1|2]"},
		{"groups", `{"all":{"jobs":{"items":[]}}}`, `{"all":{"jobs":{"items":[` + a + `]}}}`, "added Jobs/Ann: [|Ann]"},
	} {
		var got []string
		for _, change := range Compare(test.before, test.after, rules).Changes {
			got = append(got, change.String())
		}
		if strings.Join(got, "; ") != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAListIsBounded(t *testing.T) {
	for _, length := range []int{1, 50_000} {
		document := func(word string) string {
			return rawjson.Array(slices.Repeat([]string{rawjson.Quote(strings.Repeat(word, length))}, 100))
		}
		list := Compare(document("é"), document("b "), rules)
		if size := len(rawjson.Marshal(list)); len(list.Changes) > maxChanges || len(list.Changes)+list.More != 100 || size > 20<<10 {
			t.Errorf("texts of %d words: %d changes and %d more, in %d bytes", length, len(list.Changes), list.More, size)
		}
	}
}

func TestNarrowingKeepsAllThatDiffers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(most int) string {
		var made strings.Builder
		for range random.IntN(most) {
			made.WriteString([]string{"a", "é", "è", "語", " ", " ", "\n", strings.Repeat("é", 70)}[random.IntN(8)])
		}
		return made.String()
	}
	for range 5000 {
		start, end := text(12), text(12)
		old, updated := start+text(4)+end, start+text(4)+end
		c := narrow(old, updated)
		lead, tail, was, is := strings.TrimPrefix(c.Lead, "…"), strings.TrimSuffix(c.Tail, "…"), "", ""
		for _, run := range c.Runs {
			was, is = was+run.Same+run.Removed, is+run.Same+run.Added
		}
		if !strings.Contains(old, lead+was+tail) || !strings.Contains(updated, lead+is+tail) ||
			len(old)-len(was) != len(updated)-len(is) || (old == updated) != (was == is) ||
			slices.ContainsFunc([]string{lead, was, is, tail}, func(part string) bool { return !utf8.ValidString(part) }) {
			t.Fatalf("%q to %q gives %s", old, updated, c)
		}
	}
}
