package document

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestNearestFindsAPhraseInAnyLetterCase(t *testing.T) {
	words := rapid.StringOfN(rapid.RuneFrom([]rune("abcé北 \n")), 0, 60, -1)
	rapid.Check(t, func(t *rapid.T) {
		phrase := "xY" + words.Draw(t, "phrase")
		texts := []readString{{plain: words.Draw(t, "other")}, {plain: words.Draw(t, "before") + strings.ToUpper(phrase) + words.Draw(t, "after")}}
		in, start, end := nearest(texts, phrase)
		if in != &texts[1] || !strings.EqualFold(in.plain[start:end], phrase) || !utf8.ValidString(excerpt(in.plain, start, end, 5)) {
			t.Fatalf("got %v from %d to %d", in, start, end)
		}
	})
}
