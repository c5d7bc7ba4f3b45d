package patch

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// apply returns the result, and the resolved patch that leads to it.
func apply(document, patch string) (result, resolved string, err error) {
	texts, err := Split([]byte(patch))
	if err != nil {
		return "", "", err
	}
	var edits []string
	editor := Editor{Document: document, IDKey: "id", After: func(edit Edit) { edits = append(edits, edit.JSON()) }}
	for _, text := range texts {
		op, err := Parse(text)
		if err == nil {
			err = editor.Apply(op)
		}
		if err != nil {
			return "", "", err
		}
	}
	return editor.Document, rawjson.Array(edits), nil
}

func TestPublicSuite(t *testing.T) {
	ran := 0
	for _, file := range []string{"tests.json", "spec_tests.json"} {
		var cases []struct {
			Comment, Error       string
			Doc, Patch, Expected json.RawMessage
			Disabled             bool
		}
		if err := json.Unmarshal(need.Shared(t, "json-patch-tests/"+file), &cases); err != nil {
			t.Fatal(err)
		}
		for i, c := range cases {
			if c.Disabled {
				continue
			}
			ran++
			result, _, err := apply(string(c.Doc), string(c.Patch))
			var got, want any
			_, _ = json.Unmarshal([]byte(result), &got), json.Unmarshal(c.Expected, &want)
			if (err != nil) != (c.Error != "") || !reflect.DeepEqual(got, want) {
				t.Errorf("%s %d (%s): got %s, %v; want %s%s", file, i, c.Comment, result, err, c.Expected, c.Error)
			}
		}
	}
	if ran != 108 {
		t.Errorf("ran %d cases, want 108", ran)
	}
}

var cases = []struct{ name, document, patch, want, wantError string }{
	{"test of an array that holds null", `{"a":[null]}`, `[{"op":"test","path":"/a","value":[null]}]`, `{"a":[null]}`, ""},
	{"numbers compare by value", `{"a":1}`, `[{"op":"test","path":"/a","value":1.0}]`, `{"a":1}`, ""},
	{"null is not a missing key", `{}`, `[{"op":"test","path":"/a","value":null}]`, "", `has no "a"`},
	{"no leading slash", `{"b":1}`, `[{"op":"remove","path":"a/b"}]`, "", "must start with a slash"},
	{"negative index", `[1,2]`, `[{"op":"remove","path":"/-1"}]`, "", "an index from 0"},
	{"leading zero", `[1,2]`, `[{"op":"remove","path":"/01"}]`, "", "an index from 0"},
	{"signed index", `[1,2]`, `[{"op":"remove","path":"/+1"}]`, "", "an index from 0"},
	{"bad escape", `{"~2":1}`, `[{"op":"remove","path":"/~2"}]`, "", "stray"},
	{"empty keys", `{"":{"":1}}`, `[{"op":"move","from":"//","path":"/a"},{"op":"add","path":"//","value":2}]`, `{"":{"":2},"a":1}`, ""},
	{"move to the root", `{"a":{"b":1}}`, `[{"op":"move","from":"/a","path":""}]`, `{"b":1}`, ""},
	{"copy of the root", `{"a":1}`, `[{"op":"copy","from":"","path":"/b"}]`, `{"a":1,"b":{"a":1}}`, ""},
	{"move into its own child", `[{"id":"a"},{}]`, `[{"op":"move","from":"/@a","path":"/0/x"}]`, "", "its own children"},
	{"removal of the root", `{}`, `[{"op":"remove","path":""}]`, "", "cannot be removed"},
	{"the rest keeps its text", `{"z":1.10,"h":"<\u00e9>\/","n":null,"a":[12345678901234567890]}`,
		`[{"op":"add","path":"/k","value":"<&>"},{"op":"add","path":"/a/-","value":2e0}]`,
		`{"z":1.10,"h":"<\u00e9>\/","n":null,"a":[12345678901234567890,2e0],"k":"<&>"}`, ""},
	{"ids stand for indices", `[{"id":"a/b"},{"id":7,"n":1}]`,
		`[{"op":"replace","path":"/@7/n","value":2},{"op":"move","from":"/@7","path":"/@a~1b"}]`, `[{"id":7,"n":2},{"id":"a/b"}]`, ""},
	{"in an object @ is a key", `{"@a":1}`, `[{"op":"remove","path":"/@a"}]`, `{}`, ""},
	{"an id is matched whole", `[{"id":"ab"}]`, `[{"op":"remove","path":"/@a"}]`, "", `exactly one item with the id "a"`},
	{"a shared id is not guessed", `[{"id":"a"},{"id":"a"}]`, `[{"op":"remove","path":"/@a"}]`, "", "exactly one item"},
	{"a key twice", `{}`, `[{"op":"add","path":"/a","value":{"b":[{"c":1,"\u0063":2}]}}]`, "", `"c" twice`},
	{"near-miss op", `{}`, `[{"op":"Replace","path":"/a","value":1}]`, "", `Did you mean "replace"`},
	{"near-miss key", `{"name":1}`, `[{"op":"remove","path":"/namee"}]`, "", `Did you mean "name"? Its keys are: name.`},
	{"length", `{"a":[1]}`, `[{"op":"add","path":"/a/2","value":1}]`, "", "its length is 1"},
	{"unused members", `{"a":1}`, `[{"op":"remove","path":"/a","from":null,"value":""}]`, `{}`, ""},
}

func TestOperations(t *testing.T) {
	for _, c := range cases {
		got, _, err := apply(c.document, c.patch)
		if got != c.want || err != nil && (c.wantError == "" || !strings.Contains(err.Error(), c.wantError)) {
			t.Errorf("%s: got %s, %v; want %s%s", c.name, got, err, c.want, c.wantError)
		}
	}
}

func TestLimits(t *testing.T) {
	repeat := func(op string, n int) string { return "[" + strings.Repeat(op+",", n-1) + op + "]" }
	large := `{"a":[],"b":[` + strings.Repeat(`"`+strings.Repeat("x", 61)+`",`, MaxBytes/64-1) + `0]}`
	zeros := func(n int) string { return `{"a":` + repeat("0", n) + `}` }
	photo := `{"a":[],"b":"` + strings.Repeat("x", MaxBytes+maxLargeBytes-100) + `"}`
	for name, c := range map[string][2]string{
		"copy growth":         {`{"a":["xxxxxxxx"]}`, repeat(`{"op":"copy","from":"/a","path":"/a/-"}`, 30)},
		"copy depth":          {`{"a":{}}`, repeat(`{"op":"copy","from":"","path":"/a"}`, 70)},
		"value depth":         {`{}`, `[{"op":"add","path":"/a","value":` + strings.Repeat("[", 70) + strings.Repeat("]", 70) + `}]`},
		"size":                {large, `[{"op":"add","path":"/c","value":"` + strings.Repeat("x", 200) + `"}]`},
		"size beside a photo": {photo, `[{"op":"add","path":"/c","value":"` + strings.Repeat("x", 200) + `"}]`},
		"work beside a photo": {photo, repeat(`{"op":"test","path":"/a","value":[]}`, 40)},
		"values held":         {zeros(maxValues), `[{"op":"add","path":"/b","value":0}]`},
		"values made":         {zeros(maxValues / 2), `[{"op":"copy","from":"/a","path":"/b"}]`},
		"items":               {zeros(maxItems / 100), repeat(`{"op":"replace","path":"/a/0","value":1}`, 102)},
		"work":                {large, repeat(`{"op":"test","path":"/a","value":[]}`, 20)},
	} {
		if _, _, err := apply(c[0], c[1]); !errors.Is(err, ErrLimit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := Split([]byte(repeat(`{}`, MaxOperations+1))); err == nil {
		t.Error("too many operations are taken")
	}
}

// FuzzPatch holds that no input panics, that a result is valid JSON, and that
// the resolved patch gives that same result.
func FuzzPatch(f *testing.F) {
	for _, c := range cases {
		f.Add(c.document, c.patch)
	}
	f.Fuzz(func(t *testing.T, document, patch string) {
		document = strings.TrimSpace(document)
		if !json.Valid([]byte(document)) {
			t.Skip()
		}
		if _, repeats := repeatedName(document); repeats {
			t.Skip()
		}
		result, resolved, err := apply(document, patch)
		if err != nil {
			return
		}
		if !json.Valid([]byte(result)) {
			t.Fatalf("the result is not JSON: %s", result)
		}
		if again, _, err := apply(document, resolved); len(resolved) < maxPath && !rawjson.Equal(again, result) {
			t.Fatalf("%s gives %s, %v; want %s", resolved, again, err, result)
		}
	})
}
