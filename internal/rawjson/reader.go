package rawjson

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

const (
	// maxNesting is how deep valid JSON may be, as in encoding/json.
	maxNesting = 10_000
	// After a backslash, each of shortEscapes stands for the character at its place in shortEscaped.
	shortEscapes = `"\/bfnrt`
	shortEscaped = "\"\\/\b\f\n\r\t"
)

// Reader reads one JSON value in one pass, and validates it on the way. Start with Value.
// If that opens an object or array, read one child each time that More is true: call
// Value for an item, or Name and then Value for a member. After a syntax error More is
// false, so that every loop ends.
//
// Validating with a library, in a pass of its own, makes the first read of a resume
// take 7% more CPU (benchmark case read-first).
type Reader struct {
	text []byte
	// The last token is from start up to end, and at is the next byte to read.
	start, end, at int
	depth          int
	// opened means that the last token opened an object or array.
	opened bool
	// escaped means that the last string has an escape.
	escaped bool
	failed  bool
	// room is Content's buffer for an unescaped string or a number's value.
	room []byte
	// outerNames, unless it is nil, collects where the names of the outermost object are.
	outerNames []span
}

type span struct{ start, end int }

// NewReader returns a Reader at the start of text, which it does not change.
func NewReader(text []byte) Reader { return Reader{text: text} }

// Value reads a string, number or literal, or the bracket that opens an object
// or array. It returns the first byte.
func (r *Reader) Value() (first byte) {
	first = r.peek()
	switch r.start = r.at; first {
	case '"':
		r.string()
	case '{', '[':
		r.at, r.depth, r.opened = r.at+1, r.depth+1, true
		r.require(r.depth <= maxNesting)
	default:
		for r.at < len(r.text) && isInLiteral[r.text[r.at]] {
			r.at++
		}
		r.require(r.at > r.start && json.Valid(r.text[r.start:r.at]))
	}
	r.end = r.at
	return first
}

// isInLiteral holds the bytes that a number, true, false and null are made of.
var isInLiteral = func() (is [256]bool) {
	for _, c := range "+-.0123456789Eeaflnrstu" {
		is[c] = true
	}
	return is
}()

// More reports whether an object or array has another child, and otherwise reads
// past its end. first is what Value returned for it.
func (r *Reader) More(first byte) bool {
	next, isFirstChild := r.peek(), r.opened
	r.opened = false
	switch {
	case next == first+2: // In ASCII, "}" and "]" each come two after their opening bracket.
		r.at, r.depth = r.at+1, r.depth-1
		return false
	case isFirstChild:
	case r.require(next == ','):
		r.at++
	}
	return !r.failed
}

// Name reads a member's name and the colon after it.
func (r *Reader) Name() {
	isString := r.peek() == '"'
	if r.start = r.at; r.require(isString) {
		r.string()
	}
	if r.end = r.at; r.require(r.peek() == ':') {
		r.at++
	}
	if r.depth == 1 && r.outerNames != nil {
		r.outerNames = append(r.outerNames, span{r.start, r.end})
	}
}

// Skip reads a whole value, and returns it as it is written.
func (r *Reader) Skip() []byte {
	first := r.Value()
	start := r.start
	for (first == '{' || first == '[') && r.More(first) {
		if first == '{' {
			r.Name()
		}
		r.Skip()
	}
	return r.text[start:r.at]
}

// Token returns what Value or Name has just read, as it is written.
func (r *Reader) Token() []byte { return r.text[r.start:r.end] }

// Content returns what equal tokens share however they are written: a string's
// characters, or a number's value. It is valid until the next call.
func (r *Reader) Content() []byte {
	switch token := r.Token(); {
	case r.failed:
		return nil
	case token[0] == '"' && r.escaped:
		r.room = unquote(slices.Grow(r.room[:0], len(token)), token)
	case token[0] == '"':
		return token[1 : len(token)-1]
	case token[0] <= '9': // A number starts with a minus or a digit, and both come before the letters.
		r.room = appendCanonical(r.room[:0], string(token))
	default:
		return token
	}
	return r.room
}

// unquote writes the characters of a JSON string into out, which is empty and has room
// for them. It leaves a string with a \u escape to Text, which allocates.
func unquote(out, token []byte) []byte {
	for rest := token[1 : len(token)-1]; ; {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			return append(out, rest...)
		}
		short := strings.IndexByte(shortEscapes, rest[at+1])
		if short < 0 {
			return append(out[:0], Text(string(token))...)
		}
		out, rest = append(append(out, rest[:at]...), shortEscaped[short]), rest[at+2:]
	}
}

// isValid reports whether there has been no syntax error, and only space is left to read.
func (r *Reader) isValid() bool { return r.peek() == 0 && r.at == len(r.text) && !r.failed }

// require records a syntax error and skips the rest of the text, unless ok. It returns ok.
func (r *Reader) require(ok bool) bool {
	if !ok {
		r.at, r.failed = len(r.text), true
	}
	return ok
}

// peek skips space, and returns the next byte without reading it, or 0 at the end.
func (r *Reader) peek() byte {
	for ; r.at < len(r.text); r.at++ {
		if c := r.text[r.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// string reads the string that starts at the next byte, eight bytes at a time.
func (r *Reader) string() {
	text, at := r.text, r.at+1
	for r.escaped = false; at < len(text); {
		if at+8 <= len(text) {
			found := specialHighs(text[at:])
			if found == 0 {
				at += 8
				continue
			}
			at += bits.TrailingZeros64(found) / 8
		}
		switch c := text[at]; {
		case c == '"':
			r.at = at + 1
			return
		case c == '\\' && isEscape(text[at+1:]):
			at, r.escaped = at+2, true
		case c == '\\' || c < ' ':
			at = len(text)
		default:
			at++
		}
	}
	r.require(false)
}

// isEscape reports whether text starts with what may follow a backslash.
func isEscape(text []byte) bool {
	if len(text) > 4 && text[0] == 'u' {
		return len(bytes.Trim(text[1:5], "0123456789abcdefABCDEF")) == 0
	}
	// A quote is by far the most common, so it is tried without a search.
	return len(text) > 0 && (text[0] == '"' || strings.IndexByte(shortEscapes, text[0]) >= 0)
}
