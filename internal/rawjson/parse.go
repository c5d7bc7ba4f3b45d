package rawjson

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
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
func Parse(data []byte) (text string, members []Member) { return ParseWith(data, nil, nil) }

// Scan reads a reader's next value to its end. That value may yet prove invalid, and
// its bytes may be borrowed, so a Scan keeps none of them.
type Scan func(*Reader)

// ParseWith is Parse. In the same pass it calls scan, unless that is nil, for the
// object or array at path, if there is one.
func ParseWith(data []byte, path Pointer, scan Scan) (text string, members []Member) {
	r := Reader{text: EnsureCompact(data), outerNames: make([]span, 0, 12)}
	if scanAt(&r, path, scan); !r.isValid() {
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

// scanAt reads past a value, and leaves the part at path for scan to read. If two
// members have the same name, it follows the first, as Get does.
func scanAt(r *Reader, path Pointer, scan Scan) {
	switch next := r.peek(); {
	case scan == nil || next != '{' && next != '[':
		r.Skip()
	case len(path) == 0:
		scan(r)
	default:
		for first, i := r.Value(), 0; r.More(first); i++ {
			found := first == '[' && strconv.Itoa(i) == path[0]
			if first == '{' {
				r.Name()
				found = string(r.Content()) == path[0]
			}
			if !found {
				r.Skip()
				continue
			}
			scanAt(r, path[1:], scan)
			scan = nil
		}
	}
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
