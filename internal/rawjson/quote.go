package rawjson

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"

	"github.com/segmentio/asm/utf8"
)

// replacement stands for bytes that are not UTF-8.
const replacement = "\uFFFD"

// Quote returns text as a JSON string.
func Quote(text string) string {
	return string(appendQuotedString(make([]byte, 0, len(text)+len(text)/8+16), text))
}

// AppendQuoted appends text as a JSON string, with U+FFFD in place of bytes that are
// not UTF-8. A tool's result is JSON inside such a string, so this pass is made over
// every resume, and a library's escaper is several times slower on so many quotes.
func AppendQuoted(out, text []byte) []byte {
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte(replacement))
	}
	return appendQuotedUTF8(out, text)
}

// appendQuotedString is AppendQuoted with no copy of the text.
func appendQuotedString(out []byte, text string) []byte {
	return appendQuotedUTF8(out, []byte(strings.ToValidUTF8(text, replacement)))
}

func appendQuotedUTF8(out, text []byte) []byte {
	out = append(slices.Grow(out, len(text)+2), '"')
	if len(text) >= 2*blockSize {
		out, text = appendBlocks(out, text)
	}
	for _, character := range text {
		if character < ' ' || character == '"' || character == '\\' {
			out = appendEscaped(out, character)
		} else {
			out = append(out, character)
		}
	}
	return append(out, '"')
}

// appendBlocks moves all but the last block or two of text to out, escaped.
func appendBlocks(out, text []byte) (longer, rest []byte) {
	// room takes a block in which each byte needs the longest escape, and a block more.
	var room [blockSize*len(`\u0000`) + blockSize]byte
	for ; len(text) >= 2*blockSize; text = text[blockSize:] {
		found, added := specials((*block)(text)), 0
		// A copy of a fixed size is quickest, so each takes too much, and the next writes over its end.
		first := block(text)
		*(*block)(room[:]) = first
		for ; found != 0; found &= found - 1 {
			at := bits.TrailingZeros64(found)
			if text[at] < ' ' {
				added += len(appendEscaped(room[at+added:][:0], text[at])) - 1
				at++
			} else {
				room[at+added] = '\\'
				added++
			}
			rest := block(text[at:])
			*(*block)(room[at+added:]) = rest
		}
		out = append(out, room[:blockSize+added]...)
	}
	return out, text
}

func appendEscaped(out []byte, character byte) []byte {
	switch {
	case character == '\n':
		return append(out, `\n`...)
	case character < ' ':
		return append(out, '\\', 'u', '0', '0', '0'+character>>4, "0123456789abcdef"[character&15])
	}
	return append(out, '\\', character)
}
