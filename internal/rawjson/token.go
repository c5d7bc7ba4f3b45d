package rawjson

import (
	"encoding/binary"
	"math/bits"
)

// Tokenizer reads valid JSON in one pass.
type Tokenizer struct {
	text string
	// The last token is from start up to at.
	start, at int
	content   []byte
}

// Reset goes to the start of a value.
func (t *Tokenizer) Reset(value string) { t.text, t.start, t.at = value, 0, 0 }

// Next reads a token: a bracket, a brace, or a whole string, number or literal. It
// skips commas, colons and space. There must be a token left.
//
// It returns the token's first byte, and content that equal tokens share however they are
// written: a string's characters, or a number's value. That is valid until the next call.
func (t *Tokenizer) Next() (first byte, content []byte) {
	text, start := t.text, t.at
	for first = text[start]; first <= ' ' || first == ',' || first == ':'; first = text[start] {
		start++
	}
	t.start = start
	end := start + 1
	switch first {
	case '{', '}', '[', ']':
		t.at = end
		return first, nil
	case '"':
		return first, t.string(start)
	}
	for end < len(text) && text[end] > ' ' && text[end] != ',' && text[end] != ']' && text[end] != '}' {
		end++
	}
	token := text[start:end]
	if t.at = end; IsNumber(token) {
		return first, appendCanonical(t.content[:0], token)
	}
	return first, append(t.content[:0], token...)
}

// Last returns the token that Next has read, as it is written.
func (t *Tokenizer) Last() string { return t.text[t.start:t.at] }

// rest reads up to the end of the value that the last token starts, and returns it as it is written.
func (t *Tokenizer) rest() string {
	start := t.start
	for depth, first := 0, t.text[start]; ; first, _ = t.Next() {
		switch first {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth == 0 {
			return t.text[start:t.at]
		}
	}
}

// string reads the string that starts there, eight bytes at a time, and returns its
// characters. Escaped quotes are common in HTML, and are taken out on the way.
func (t *Tokenizer) string(start int) []byte {
	text, out := t.text, t.content
	from, to, otherEscapes := start+1, 0, false
	for {
		if to+8 > len(out) {
			out = append(out, make([]byte, len(out)+64)...)
			t.content = out
		}
		if from+8 <= len(text) {
			word := binary.LittleEndian.Uint64([]byte(text[from : from+8]))
			binary.LittleEndian.PutUint64(out[to:], word)
			quote, backslash := word^ones*'"', word^ones*'\\'
			special := ((quote-ones)&^quote | (backslash-ones)&^backslash) & highs
			if special == 0 {
				from, to = from+8, to+8
				continue
			}
			plain := bits.TrailingZeros64(special) / 8
			from, to = from+plain, to+plain
		}
		switch text[from] {
		case '"':
			if t.at = from + 1; otherEscapes {
				return append(out[:0], Text(text[start:t.at])...)
			}
			return out[:to]
		case '\\':
			from++
			otherEscapes = otherEscapes || text[from] != '"'
		}
		out[to] = text[from]
		from, to = from+1, to+1
	}
}
