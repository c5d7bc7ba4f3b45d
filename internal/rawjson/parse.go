package rawjson

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// space is what JSON allows between tokens.
const space = " \t\r\n"

// Valid reports whether data is one JSON value.
func Valid(data []byte) bool {
	r := NewReader(data)
	r.Skip()
	return r.isValid()
}

// Parse returns JSON as compact text, and "" for anything else. The one pass
// that validates it also finds an object's members, which are parts of the text.
func Parse(data []byte) (text string, members []Member) {
	r := Reader{text: EnsureCompact(data), outerNames: make([]span, 0, 12)}
	if r.Skip(); !r.isValid() {
		return "", nil
	}
	text, members = string(r.text), make([]Member, len(r.outerNames))
	// A member's value is what lies between its name and the next, or the closing brace.
	end := len(text) - 1
	for i, name := range slices.Backward(r.outerNames) {
		members[i] = Member{Text(text[name.start:name.end]), strings.Trim(text[name.end:end], space+":,")}
		end = name.start
	}
	return text, members
}

// Compact returns JSON without the space between its tokens, and "" for anything else.
func Compact(data []byte) string {
	var out bytes.Buffer
	if json.Compact(&out, data) != nil {
		return ""
	}
	return out.String()
}

// EnsureCompact is Compact for JSON that one program wrote, and mostly needs no pass:
// such JSON has one style throughout, which its first member shows. It does not validate.
func EnsureCompact(data []byte) []byte {
	data = bytes.Trim(data, space)
	_, afterName, _ := bytes.Cut(data, []byte(`":`))
	if bytes.IndexByte(data, '\n') >= 0 || bytes.HasPrefix(afterName, []byte(" ")) {
		return []byte(Compact(data))
	}
	return data
}
