package document

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// rewording is a patch of one replace_text.
func rewording(path, find, value string, all bool) Patch {
	operations := fmt.Sprintf(`[{"op":"replace_text","path":%q,"find":%s,"value":%s,"all":%t}]`, path, rawjson.Quote(find), rawjson.Quote(value), all)
	return Patch{Parts: []Part{{Name: "operations", Operations: json.RawMessage(operations)}}}
}

func (w *world) must(p Patch) gjson.Result {
	w.t.Helper()
	result, err := w.try(p)
	if err != nil {
		w.t.Fatalf("%v", err)
	}
	return result
}

// refusal returns the error for a patch, which must change nothing.
func (w *world) refusal(p Patch) string {
	w.t.Helper()
	before := w.get("@this")
	result, err := w.try(p)
	if err == nil || w.get("@this") != before {
		w.t.Fatalf("got %s, %v", result, err)
	}
	return err.Error()
}

func TestReplaceTextNeedsNoReadLandsOnceAndIsUndone(t *testing.T) {
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, form())
			w.options.Config.HTML = []string{"/summary"}
			w.restart()
			w.outside(`replace /headline "At Acme"; add /summary "<p><a href=\"/Acme\">Ac<b>me</b></a></p>"; replace /tags/1 "Acme"; replace /skills/0/name "Acme"`)
			before, p := w.get("@this"), rewording("", "Acme", "Acme Inc", true)
			w.faults = []fault{lostReply}
			result := w.must(p)
			w.contains(result.Raw, `"changes":[{"op":"replace_text","count":4,"paths":["/headline","/skills/@a/name","`, `"/tags/1"`)
			w.contains(w.must(p).Raw, `"repeated":true`)
			w.want("[headline,summary,tags.1,skills.0.name]", `["At Acme Inc","<p><a href=\"/Acme\">Ac<b>me Inc</b></a></p>","Acme Inc","Acme Inc"]`)
			w.must(Patch{Undo: []string{result.Get("undo").Str}})
			w.want("@this", before)
		})
	}
}

func TestReplaceTextKeepsAnUnseenEditUnseen(t *testing.T) {
	for _, undo := range []bool{false, true} {
		w := plain(t)
		w.read()
		w.outside(`replace /headline "Engineer and poet"; add /skills/- {"id":"e","name":"Engineer lead","level":1}; add /tags/- "Engineer"`)
		p := rewording("", "Engineer", "Build", true)
		p.Base = w.base
		result := w.must(p)
		w.want("[headline,skills.4.name,tags.3]", `["Build and poet","Build lead","Build"]`)
		if undo {
			w.must(Patch{Undo: []string{result.Get("undo").Str}})
		}
		base := w.base
		for _, lines := range []string{`replace /headline "Mine"`, `remove /skills/@e`, `replace /tags []`} {
			for _, base := range []string{base, ""} {
				p = request(lines)
				p.Base = base
				w.contains(w.refusal(p), "not as you last saw it")
			}
		}
	}
}

func TestWhatWasSeenStaysSeenAfterReplaceText(t *testing.T) {
	w := plain(t)
	p := rewording("/skills/1", "Basic", "Visual Basic", false)
	p.Base = w.read().Get("base").Str
	w.outside(`remove /skills/0`)
	w.must(p)
	w.must(rewording("/tags", "y", "why", false))
	w.based(`replace /skills/@b/name "VB"; remove /tags/1`)
	w.want("[skills.0.name,tags]", `["VB",["x","z"]]`)
}

func TestReplaceTextChangesSeveralStringsOfAnItemWithNoID(t *testing.T) {
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, form())
			w.outside(`add /pages/0 {"main":"Acme one","side":"Acme two"}; replace /skills/0/uses/0/text "Acme"`)
			w.read()
			w.outside(`add /pages/0 {"main":"new"}`)
			p := rewording("", "Acme", "Apex", true)
			p.Base = w.base
			w.must(p)
			// The item is found under its old index, and both its new strings count as seen.
			w.based(`replace /pages/0/side "mine"; remove /skills/0`)
			w.want("[pages,skills.#]", `[[{"main":"new"},{"main":"Apex one","side":"mine"},{"main":"m","side":"s"}],3]`)
		})
	}
}

func TestReplaceTextRefusals(t *testing.T) {
	w := withProfile(reactive(t))
	w.options.Config.Protect = []string{"/basics/email"}
	w.restart()
	w.outside(`replace /picture/url "data:image/png;base64,` + strings.Repeat("QUJDxyz9", 400) + `"`)
	for _, c := range [][]string{
		{"", "Seattle", "There are ", `"all":true`, `{"path":"/basics/location","text":"Seattle, WA"}`},
		{"", "custom editor tool in c++", "nearest", "/description", "Developed custom editor tools in C++ that"},
		{"", "Optimised the rendering pipeline to keep 60 FPS", `"text":"Optimized rendering pipeline and gameplay systems to maintain 60 FPS`},
		{"/basics", "Seatle", "nearest", "Seattle, WA"},
		{"/summary", "<strong>Passionate", "with no tags", "Passionate game"},
		{"", "next-gen consoles Architected", "within one paragraph"},
		{"/metadata", "experience", "changes nothing", "/metadata/layout/pages/0/main/2"},
		{"", "019bef", "changes nothing"}, {"", "azurill", "/metadata/template"}, {"", "@email.com", "/basics/email"}, {"", "QUJD", "/picture/url"},
		{"/basics/headlin", "Game", `Did you mean "headline"`},
		{"/basics", "", `needs "find"`},
	} {
		w.contains(w.refusal(rewording(c[0], c[1], "x", false)), c[2:]...)
	}
	if got := w.refusal(rewording("", "and", "x", false)); strings.Count(got, `"path"`) != maxListedMatches {
		t.Error(got)
	}
	w.contains(w.refusal(rewording("", "and", strings.Repeat("x", 1<<20), true)), "past a limit")
	w.contains(w.refusal(rewording("/sections/experience", "Cascade Studios", "", true)), "operation 0, /sections/experience/items/0/company")
	w.contains(w.refusal(rewording("/basics/website/url", "https:", "javascript:", false)), "javascript: link")
	p := rewording("/basics/name", "S", "x", false)
	p.Parts[0].Operations = json.RawMessage(strings.Replace(string(p.Parts[0].Operations), "replace_text", "replace", 1))
	w.contains(w.refusal(p), "use replace_text")
}

func TestReplaceTextInAPreviewOfAPart(t *testing.T) {
	w := plain(t)
	p := rewording("/2", "Cobol", "Snobol", false)
	p.Parts[0].Root = rawjson.Pointer{"skills"}
	outcome, err := w.kind.Preview(context.Background(), w.session("me"), "1", p)
	if err != nil {
		t.Fatal(err)
	}
	w.contains(string(outcome.Result), `"count":1,"matches":[{"path":"/@c/name","text":"Cobol"}]`)
	w.want("@this", testDocument)
}

func TestReplaceTextSaysWhatMayBeASlip(t *testing.T) {
	w := plain(t)
	w.outside(`add /summary "<p>Acme and Acme Inc</p>"`)
	w.contains(w.must(rewording("", "and", "<b>or</b>", true)).Get("changes.0.note").Str, "plain text")
}
