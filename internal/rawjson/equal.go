package rawjson

import (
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
	return string(canonical(nil, a, MaxDepth)) == string(canonical(nil, b, MaxDepth))
}

// Digest returns a short hash that equal values share.
func Digest(value string) string {
	sum := sha256.Sum256(canonical(make([]byte, 0, len(value)+len(value)/4), value, MaxDepth))
	return hex.EncodeToString(sum[:10])
}

// canonical appends a form that exactly the equal values share. It is not JSON.
// Deeper than levels, values are equal only if their text is.
func canonical(out []byte, value string, levels int) []byte {
	switch {
	case levels < 0:
	case IsObject(value):
		members := Members(value)
		slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(a.Name, b.Name) })
		out = append(out, '{')
		for _, member := range members {
			out = canonical(appendSized(out, member.Name), member.Value, levels-1)
		}
		return append(out, '}')
	case IsArray(value):
		out = append(out, '[')
		for _, item := range Children(value) {
			out = canonical(out, item, levels-1)
		}
		return append(out, ']')
	case IsString(value):
		return appendSized(append(out, '"'), Text(value))
	case IsNumber(value):
		return appendSized(append(out, '#'), string(appendCanonical(nil, value)))
	}
	return append(out, value...)
}

// appendSized appends text after its length, so that it needs no escapes.
func appendSized(out []byte, text string) []byte {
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
