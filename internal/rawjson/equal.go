package rawjson

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// MaxDepth bounds the nesting that is worked on, since each level is one more pass over the text.
const MaxDepth = 64

// Equal compares as RFC 6902, section 4.6 says: numbers by value, strings by
// content, and objects whatever the order of their members.
func Equal(a, b string) bool {
	if a == b {
		return true
	}
	if a == "" || b == "" || a[0] != b[0] && (!IsNumber(a) || !IsNumber(b)) {
		return false
	}
	return bytes.Equal(canonical(a), canonical(b))
}

// Digest returns a short hash that equal values share.
func Digest(value string) string {
	sum := sha256.Sum256(canonical(value))
	return hex.EncodeToString(sum[:10])
}

// canonical returns a form that exactly the equal values share. It is not JSON.
// Values deeper than MaxDepth, and any that are not valid, are equal only if their text is.
func canonical(value string) []byte {
	if value == "" {
		return nil
	}
	w := canonicalWriter{reader: NewReader([]byte(value)), out: make([]byte, 0, len(value)+len(value)/4)}
	if w.value(); !w.reader.isValid() {
		return []byte("!" + value)
	}
	return w.out
}

// canonicalWriter reads a value once, since a document with no version is digested at every load.
type canonicalWriter struct {
	reader Reader
	out    []byte
	// members are those of the objects that are open, and unsorted is room to put one object's in order.
	members  []writtenMember
	unsorted []byte
}

// writtenMember is where a member is in the output, and where its name is within that.
type writtenMember struct{ start, nameStart, nameEnd, end int }

// value appends the next value.
func (w *canonicalWriter) value() {
	if w.reader.depth > MaxDepth {
		w.out = append(w.out, w.reader.Skip()...)
		return
	}
	switch first := w.reader.Value(); {
	case first == '{':
		w.object()
	case first == '[':
		w.out = append(w.out, '[')
		for w.reader.More('[') {
			w.value()
		}
		w.out = append(w.out, ']')
	case first == '"':
		w.out = appendSized(append(w.out, '"'), w.reader.Content())
	case IsNumber(string(first)):
		w.out = appendSized(append(w.out, '#'), w.reader.Content())
	default:
		w.out = append(w.out, w.reader.Token()...)
	}
}

// object appends the members up to the end of an object, in the order of their names.
func (w *canonicalWriter) object() {
	w.out = append(w.out, '{')
	start, outer := len(w.out), len(w.members)
	for w.reader.More('{') {
		w.reader.Name()
		m, name := writtenMember{start: len(w.out)}, w.reader.Content()
		w.out = appendSized(w.out, name)
		m.nameStart, m.nameEnd = len(w.out)-len(name), len(w.out)
		w.value()
		m.end = len(w.out)
		w.members = append(w.members, m)
	}
	slices.SortStableFunc(w.members[outer:], func(a, b writtenMember) int {
		return bytes.Compare(w.out[a.nameStart:a.nameEnd], w.out[b.nameStart:b.nameEnd])
	})
	w.unsorted, w.out = append(slices.Grow(w.unsorted[:0], cap(w.out)), w.out[start:]...), w.out[:start]
	for _, m := range w.members[outer:] {
		w.out = append(w.out, w.unsorted[m.start-start:m.end-start]...)
	}
	w.out, w.members = append(w.out, '}'), w.members[:outer]
}

// appendSized appends text after its length, so that it needs no escapes.
func appendSized(out, text []byte) []byte {
	return append(append(strconv.AppendInt(out, int64(len(text)), 10), ':'), text...)
}

// appendCanonical appends a number as its significant digits and a power of ten. It does
// no arithmetic on them, so nothing is rounded and 1e999999999 costs nothing.
func appendCanonical(out []byte, value string) []byte {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(value), "e")
	power, err := strconv.ParseInt(cmp.Or(exponent, "0"), 10, 60)
	if err != nil {
		return append(out, value...)
	}
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return append(out, '0')
	}
	power += int64(len(digits) - len(significant) - len(fraction))
	if negative {
		out = append(out, '-')
	}
	return strconv.AppendInt(append(append(out, significant...), 'e'), power, 10)
}
