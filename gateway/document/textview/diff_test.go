package textview

import (
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rawjson"
)

func TestDiff(t *testing.T) {
	filler := strings.Repeat("and so on ", 10)
	for _, c := range [][4]string{
		{"filler and order of members", `{"a":1.0,"b":"","id":1}`, `{"id":2,"c":[],"a":1}`, `[]`},
		{"short values", `{"a":"x","b":false,"c":""}`, `{"a":"y","b":true,"c":"z"}`,
			`[{"path":"/a","from":"x","to":"y"},{"path":"/b","from":false,"to":true},{"path":"/c","added":"z"}]`},
		{"long text", `{"html":"<p>` + filler + `cut 40% ` + filler + `the end</p>"}`, `{"html":"<p>` + filler + `cut 45% ` + filler + `end</p>"}`,
			`[{"path":"/html","words":"…and so on and so on cut [-40-]{+45+}% and so on and so on…on and so on and so on[- the-] end"}]`},
		{"a script with no spaces", `{"html":"在北京大学教书"}`, `{"html":"在南京大学教书"}`, `[{"path":"/html","words":"在[-北-]{+南+}京大学教书"}]`},
		{"markup", `{"html":"a b"}`, `{"html":"a <b>b</b>"}`, `[{"path":"/html","note":"Only the markup or spacing differs."}]`},
		{"one move", `[{"id":1,"n":"a"},{"id":2},{"id":3}]`, `[{"id":2},{"id":3},{"id":1,"n":"a"}]`, `[{"path":"/@1","moved":"from index 0 to 2","note":"a"}]`},
		{"by id", `[{"id":1,"n":"a"},{"id":2,"n":"b"}]`, `[{"id":3,"n":"c"},{"id":1,"n":"z"}]`,
			`[{"path":"/@1/n","from":"a","to":"z"},{"path":"/@2","removed":"b"},{"otherPath":"/@3","added":"c"}]`},
		{"by content", `{"order":["first-long-id"],"a":[{"id":"first-long-id","n":"a"}]}`, `{"order":["second-long-id"],"a":[{"id":"second-long-id","n":"a"}]}`, `[]`},
		{"by likeness", `[{"at":"Acme Labs","as":"Cook"}]`, `[{"at":"Other"},{"at":"Acme Labs","as":"Chef"}]`,
			`[{"path":"/0/as","otherPath":"/1/as","from":"Cook","to":"Chef"},{"otherPath":"/0","added":"Other"}]`},
		{"plain values", `["a","b","b"]`, `["x","b"]`, `[{"path":"/0","from":"a","to":"x"},{"path":"/2","removed":"b"}]`},
		{"another type", `{"a":[1]}`, `{"a":{"b":1}}`, `[{"path":"/a","from":[1],"to":{"b":1}}]`},
	} {
		changes := rules.Diff(t.Context(), c[1], c[2]).Changes
		if got := string(rawjson.Marshal(append([]Change{}, changes...))); got != c[3] {
			t.Errorf("%s: got\n%s\nwant\n%s", c[0], got, c[3])
		}
	}
}

func TestTextsTooLongToAlignDifferAsAWhole(t *testing.T) {
	got := changedWords("start "+strings.Repeat("a b ", 600)+"end", "start "+strings.Repeat("b c ", 600)+"end")
	if strings.Count(got, "[-") != 1 || !strings.HasPrefix(got, "start [-a b") || !strings.HasSuffix(got, "c+} end") {
		t.Errorf("got %s", got)
	}
}
