package document

import (
	"testing"

	"github.com/resumegate/resumegate/internal/rawjson"
)

func TestWhichMatchesOfAPhraseAreChanged(t *testing.T) {
	for _, c := range [][5]string{
		{"whole words", "Go, Google, Go's Goé ToGo", "Go", "Rust", "Rust, Google, Rust's Goé ToGo"},
		{"whole numbers", "5 of 15, 3.5 or 5,000", "5", "6", "6 of 15, 3.5 or 5,000"},
		{"addresses", "Acme https://x.io/Acme?q=Acme Acme.com Acme@x.io me@Acme.io x.io/Acme (Acme).", "Acme", "Big Co", "Big Co https://x.io/Acme?q=Acme Acme.com Acme@x.io me@Acme.io x.io/Acme (Big Co)."},
		{"a part of an address", "https://x.io/ann x.io/ann x.io/anna", "x.io/ann", "x.io/bo", "https://x.io/bo x.io/bo x.io/anna"},
		{"a name with a dot", "Acme.com https://Acme.com", "Acme.com", "Big Co", "Big Co https://Acme.com"},
		{"text that is already as asked", "Acme, Acme Inc, Acme Incubator", "Acme", "Acme Inc", "Acme Inc, Acme Inc, Acme Inc Incubator"},
		{"already so, around the phrase", "Cook, Head Cook", "Cook", "Head Cook", "Head Cook, Head Cook"},
		{"a match that starts inside a part of a word", "ba a a", "a a", "x", "ba x"},
		{"Chinese", "见https://x.cn/北京，在北京用Go开发", "北京", "上海", "见https://x.cn/北京，在上海用Go开发"},
		{"Latin beside Japanese and Korean", "サーバーGoで Go를", "Go", "C", "サーバーCで C를"},
		{"a Korean particle", "삼성에서", "삼성", "현대", "현대에서"},
		{"a Thai vowel sign", "กา กิ", "ก", "ข", "ขา กิ"},
		{"Hindi", "राम रामायण", "राम", "श्याम", "श्याम रामायण"},
		{"an accent that is a character of its own", "cafe cafe\u0301", "cafe", "bar", "bar cafe\u0301"},
		{"either form of an accent", "Mu\u0308ller AG", "Müller", "Meier", "Meier AG"},
	} {
		t.Run(c[0], func(t *testing.T) {
			w := plain(t)
			w.outside(`replace /headline ` + rawjson.Quote(c[1]))
			w.must(rewording("/headline", c[2], c[3], true))
			w.want("headline", rawjson.Quote(c[4]))
		})
	}
}

func TestDesignAndAddressesChangeOnlyWhenThePathNamesThem(t *testing.T) {
	p := forms["operations"]()
	p.spec.Design, p.spec.HTML = []string{"/pages", "/**/uses/*/text"}, []string{"/summary"}
	w := newWorld(t, p)
	w.outside(`replace /headline "Go"; replace /pages/0/main "Go Mono"; replace /skills/0/uses/0/text "Go"; replace /links/0/url "https://x.io/Go"`)
	const fields = "[headline,pages.0.main,skills.0.uses.0.text,links.0.url]"
	w.contains(w.must(rewording("", "Go", "C", true)).Get("changes.0").Raw, `"count":1`, `"skipped":[`, `{"path":"/links/@7/url","text":"https://x.io/Go"}`, `"/pages/0/main"`)
	w.want(fields, `["C","Go Mono","Go","https://x.io/Go"]`)
	w.contains(w.refusal(rewording("", "Go", "D", true)), "changes nothing", "https://x.io/Go")
	for _, path := range []string{"/pages", "/skills/@a/uses/@u/text", "/links/0/url"} {
		w.must(rewording(path, "Go", "C", false))
	}
	w.want(fields, `["C","C Mono","C","https://x.io/C"]`)

	w.outside(`add /summary "<p><a href=\"https://old.io\">old.io</a></p>"`)
	w.contains(w.must(rewording("", "old.io", "new.io", true)).Get("changes.0.skipped").Raw, "https://old.io")
}

func TestARewordingThatIsSentAgainAfterAReadChangesNothing(t *testing.T) {
	w := plain(t)
	p := rewording("", "Engineer", "Senior Engineer", false)
	w.must(p)
	w.read()
	w.contains(w.must(p).Raw, `"applied":0`)
	w.want("headline", `"Senior Engineer"`)
}

func TestARepeatSaysThatItMayHaveBeenReversed(t *testing.T) {
	w := plain(t)
	p := rewording("", "Engineer", "Poet", false)
	w.must(Patch{Undo: []string{w.must(p).Get("undo").Str}})
	w.contains(w.must(p).Raw, `"repeated":true`, "may have been reversed")
}
