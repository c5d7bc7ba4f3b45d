package rawjson

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestReaderGivesEachStringsCharacters(t *testing.T) {
	piece := rapid.SampledFrom([]string{`"`, `\`, "\n", "\b\f\r\t", "é", "<", "a", "#]", strings.Repeat("plain ", 20)})
	rapid.Check(t, func(r *rapid.T) {
		var texts []string
		for _, pieces := range rapid.SliceOfN(rapid.SliceOf(piece), 1, 5).Draw(r, "texts") {
			texts = append(texts, strings.Join(pieces, ""))
		}
		indented, _ := json.MarshalIndent(texts, "", " ")
		for _, array := range [][]byte{indented, Marshal(texts)} {
			var got []string
			reader := NewReader(array)
			for first := reader.Value(); reader.More(first); {
				kind, content := reader.Value(), string(reader.Content())
				if kind != '"' || Text(string(reader.Token())) != content {
					r.Fatalf("got %q from %s", content, reader.Token())
				}
				got = append(got, content)
			}
			if !slices.Equal(got, texts) || !reader.isValid() {
				r.Fatalf("got %q from %s", got, array)
			}
		}
	})
}

// Most texts that are one byte away from valid JSON are invalid, each in its own way.
func TestReaderAgreesWithEncodingJSONOnEverySmallChange(t *testing.T) {
	const valid = `{"a":[true,false,null,-0.5e+3,10,[],{}], "long name":{"b":"caf\u00e9 \"x\" \\\/\b\f\n\r\t é"}}`
	check := func(text string) {
		if want := json.Valid([]byte(text)); Valid([]byte(text)) != want {
			t.Fatalf("Valid(%q) should be %t", text, want)
		}
	}
	for at := range len(valid) {
		check(valid[:at])
		check(valid[at:])
		check(valid[:at] + valid[at+1:])
		for b := range 256 {
			other := string([]byte{byte(b)})
			check(valid[:at] + other + valid[at+1:])
			check(valid[:at+1] + other + valid[at+1:])
		}
	}
	for _, depth := range []int{maxNesting, maxNesting + 1} {
		check(strings.Repeat("[", depth) + strings.Repeat("]", depth))
	}
	check("[" + strings.Repeat("[],", maxNesting) + "{}]")
}

func TestTextsThatAreNotJSONAreEqualOnlyToThemselves(t *testing.T) {
	for _, pair := range [][2]string{{`007`, `008`}, {`"a\qb"`, `"x\qy"`}, {`[1,,2]`, `[1,,3]`}, {`[1]`, `[1]]`}, {`[1]`, `[1`}} {
		if Equal(pair[0], pair[1]) || Digest(pair[0]) == Digest(pair[1]) {
			t.Errorf("%s and %s count as equal", pair[0], pair[1])
		}
	}
}
