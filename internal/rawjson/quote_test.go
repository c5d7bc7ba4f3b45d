package rawjson

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzAppendQuoted(f *testing.F) {
	for special := range 256 {
		for offset := range 9 {
			f.Add(append(append([]byte("abcdefghi"[:offset]), byte(special)), `!#[]~ "a\b" é東😀`...), uint8(offset*7))
		}
	}
	for special := range 256 {
		// Long text is read in blocks. This has the byte at each place in one, and then all through one.
		f.Add(bytes.Repeat(append([]byte(`a"é\ ~東`), byte(special)), blockSize+16), uint8(0))
		f.Add(bytes.Repeat([]byte{byte(special)}, 3*blockSize), uint8(0))
	}
	f.Fuzz(func(t *testing.T, text []byte, room uint8) {
		quoted := AppendQuoted(append(make([]byte, 0, int(room)+1), ' '), text)
		var got string
		if err := json.Unmarshal(quoted, &got); err != nil || !utf8.Valid(quoted) || got != strings.ToValidUTF8(string(text), "\uFFFD") || string(quoted[1:]) != Quote(string(text)) {
			t.Errorf("%q gave %s: %v", text, quoted, err)
		}
	})
}

func BenchmarkAppendQuoted(b *testing.B) {
	text := []byte(strings.Repeat(`{"id":"42c1","hidden":false,"description":"<p>Cut the \"checkout\" page’s latency for customers in Zürich</p>"},`, 180))
	out := make([]byte, 0, 2*len(text))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		AppendQuoted(out, text)
	}
}
