package rawjson

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEqualAndDigestAgree(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{`1`, `1.0`, true}, {`100`, `1E+2`, true}, {`0.010`, `1e-2`, true}, {`-0`, `0.0`, true}, {`-1`, `1`, false},
		{`9007199254740993`, `9007199254740992`, false}, {`1e999999999`, `10e999999998`, true},
		{`"é"`, `"\u00e9"`, true}, {`"1"`, `1`, false}, {`null`, ``, false}, {`[null]`, `[ null ]`, true},
		{`{"a":1,"b":[2]}`, `{"b":[2.0],"a":1}`, true}, {`{"a":null}`, `{}`, false}, {`[1,2]`, `[2,1]`, false},
		{`["a","b"]`, `["a\"1:b"]`, false}, {`[[],[]]`, `[[[]]]`, false},
	} {
		if got := Equal(c.a, c.b); got != c.equal || (Digest(c.a) == Digest(c.b)) != c.equal {
			t.Errorf("%s and %s: Equal is %v, want %v, and the same of Digest", c.a, c.b, got, c.equal)
		}
	}
}

// Digests are stored, as the versions of documents that have none of their own.
func TestTheCanonicalFormStays(t *testing.T) {
	opening, closing := strings.Repeat("[", MaxDepth+1), strings.Repeat("]", MaxDepth+1)
	for value, want := range map[string]string{
		`{"b":["\u00e9",true,{"z":null,"":{}}],"a":10.0,"a":0}`: `{1:a#3:1e11:a#1:01:b["2:étrue{0:{}1:znull}]}`,
		opening + `{"b":["]"], "a":1.0},1.0` + closing:          opening + `{"b":["]"], "a":1.0}1.0` + closing,
	} {
		if got := string(canonical(value)); got != want {
			t.Errorf("%s gives %s, want %s", value, got, want)
		}
	}
}

func TestDeeper(t *testing.T) {
	value := `{"a":[["[[\"[["]]}`
	if DeeperThan(value, 3) || !DeeperThan(value, 2) {
		t.Errorf("%s nests exactly 3 deep", value)
	}
}

func TestTextStaysText(t *testing.T) {
	if got := Object(Member{"<a>", Quote("x & \"y\"\n")}, Member{"none", ""}); got != `{"<a>":"x & \"y\"\n"}` {
		t.Error(got)
	}
	if got := Abbreviate(`"ééé"`, 3); got != `"é…"` {
		t.Error(got)
	}
}

func TestItemsThatShareAnIDHaveNone(t *testing.T) {
	var ids []string
	for _, item := range Items(`[{"id":"a"},{"id":7},{"id":"a"},"id",{"id":null},{"id":"a"}]`, "id") {
		ids = append(ids, item.ID)
	}
	if !slices.Equal(ids, []string{"", "7", "", "", "", ""}) {
		t.Error(ids)
	}
}

func TestDiff(t *testing.T) {
	for _, c := range [][3]string{
		{`{"a":1,"b":{"c":"é"}}`, `{"b":{"c":"\u00e9"},"a":1.0}`, ``},
		{`{"a":1,"b":2}`, `{"b":3,"c":4}`, `/a 1>;/b 2>3;/c >4;`},
		{`[{"id":1,"n":1},{"id":2}]`, `[{"id":3},{"id":1,"n":2}]`, `/@1/n 1>2;/@2 {"id":2}>;/@3 >{"id":3};`},
		{`[{"id":1},{"id":2}]`, `[{"id":2},{"id":1}]`, ` order;`},
		{`["a","b"]`, `["a","c"]`, `/1 "b">"c";`},
		{`["a","b"]`, `[]`, ` ["a","b"]>[];`},
	} {
		got := ""
		for _, d := range Diff(c[0], c[1], "id") {
			if d.Reordered {
				got += fmt.Sprintf("%s order;", d.Path)
			} else {
				got += fmt.Sprintf("%s %s>%s;", d.Path, d.Old, d.New)
			}
		}
		if got != c[2] {
			t.Errorf("%s to %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
