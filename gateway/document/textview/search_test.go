package textview

import (
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rawjson"
)

func TestSearch(t *testing.T) {
	document := `{"jobs":[{"id":"cafe-0000-1111","name":"CAFÉ  Müller","year":2019,"html":"<p class=\"wide\">Led the whole of the <b>R&amp;D</b> team for over a dozen long years</p>"}],` +
		`"order":["cafe-0000-1111"],"tags":["a.c","abc","日本語の履歴書を書いた経験があります"],"photo":"` + strings.Repeat("QUJD", 1000) + `"}`
	job := "/jobs/@" + rawjson.ShortID("cafe-0000-1111")
	for phrase, want := range map[string]string{
		"cafe\u0301 MÜLLER": `{"` + job + `/name":"CAFÉ Müller"}`,
		"the r&d team":      `{"` + job + `/html":"Led the whole of the R&D team for over a dozen…"}`,
		"years":             `{"` + job + `/html":"…over a dozen long years"}`,
		"2019":              `{"` + job + `/year":"2019"}`,
		"a.c":               `{"/tags/0":"a.c"}`,
		"経験":                `{"/tags/2":"…歴書を書いた経験があります"}`,
		"wide":              "{}", "0000": "{}", "QUJD": "{}", "large value": "{}",
	} {
		query, _ := NewQuery(phrase)
		if matches, _ := rules.Search(document, query, 5); rawjson.Object(matches...) != want {
			t.Errorf("%q: got %s, want %s", phrase, rawjson.Object(matches...), want)
		}
	}
	query, _ := NewQuery("x")
	if matches, more := rules.Search(`["x","x x","y","x"]`, query, 2); len(matches) != 2 || more != 1 {
		t.Errorf("%v and %d more", matches, more)
	}
}
