package rawjson

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTokenizerGivesEachStringsCharacters(t *testing.T) {
	piece := rapid.SampledFrom([]string{`"`, `\`, "\n", "é", "<", "a", "#]", strings.Repeat("plain ", 20)})
	var tokens Tokenizer
	rapid.Check(t, func(r *rapid.T) {
		var texts []string
		for _, pieces := range rapid.SliceOfN(rapid.SliceOf(piece), 1, 5).Draw(r, "texts") {
			texts = append(texts, strings.Join(pieces, ""))
		}
		indented, _ := json.MarshalIndent(texts, "", " ")
		for _, array := range [][]byte{indented, Marshal(texts)} {
			tokens.Reset(string(array))
			tokens.Next()
			for _, want := range texts {
				if first, got := tokens.Next(); first != '"' || string(got) != want || Text(tokens.Last()) != want {
					r.Fatalf("got %q from %s, want %q", got, tokens.Last(), want)
				}
			}
			if first, _ := tokens.Next(); first != ']' {
				r.Fatalf("%s ends in %c", array, first)
			}
		}
	})
}
