package rawjson

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// The lowest and the highest bit of each byte of a word.
const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// Quote returns text as a JSON string.
func Quote(text string) string {
	return string(AppendQuoted(make([]byte, 0, len(text)+len(text)/8+16), []byte(text)))
}

// AppendQuoted appends text as a JSON string, with U+FFFD for each byte that is
// not UTF-8. A tool's result is JSON inside such a string, so this pass is made
// over every resume. It takes eight bytes at a time: with a library's escaper, a
// 20 KB call takes 16% more CPU, and a 200 KB read 33% more.
func AppendQuoted(out, text []byte) []byte {
	out = append(out, '"')
	for len(text) > 0 {
		out, text = appendPlain(out, text)
		if len(text) == 0 {
			break
		}
		character, size := utf8.DecodeRune(text)
		switch {
		case character == '"' || character == '\\':
			out = append(out, '\\', text[0])
		case character == '\n':
			out = append(out, `\n`...)
		case character < ' ':
			out = append(out, '\\', 'u', '0', '0', '0'+text[0]>>4, "0123456789abcdef"[text[0]&15])
		default:
			out = utf8.AppendRune(out, character)
		}
		text = text[size:]
	}
	return append(out, '"')
}

// appendPlain moves printable ASCII from the start of text to out, escaping
// quotes and backslashes. It leaves the last few bytes, and all after any other.
func appendPlain(out, text []byte) (longer, rest []byte) {
	// room takes a word and then an escape.
	const room = 10
	out = slices.Grow(out, len(text)+room)
	from, to := 0, len(out)
	out = out[:cap(out)]
	for from+8 <= len(text) && to+room <= len(out) {
		word := binary.LittleEndian.Uint64(text[from:])
		binary.LittleEndian.PutUint64(out[to:], word)
		// A byte's high bit comes out set if it is not ASCII, is below a space, or
		// equals a quote or a backslash. Only the first such byte is certain.
		special := (word | (word - ones*' ') | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) & highs
		if special == 0 {
			from, to = from+8, to+8
			continue
		}
		plain := bits.TrailingZeros64(special) / 8
		from, to = from+plain, to+plain
		character := text[from]
		if character != '"' && character != '\\' {
			break
		}
		out[to], out[to+1] = '\\', character
		from, to = from+1, to+2
	}
	return out[:to], text[from:]
}
