// Package raw works on JSON as text, so that key order, digits and escapes
// survive and equal parts are skipped by comparing bytes. Its input is one valid
// value with no space around it; "" stands for no value.
package raw

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// IsObject reports whether value is an object.
func IsObject(value string) bool { return value != "" && value[0] == '{' }

// IsList reports whether value is an array.
func IsList(value string) bool { return value != "" && value[0] == '[' }

// IsText reports whether value is a string.
func IsText(value string) bool { return value != "" && value[0] == '"' }

// IsNumber reports whether value is a number.
func IsNumber(value string) bool {
	return value != "" && (value[0] == '-' || '0' <= value[0] && value[0] <= '9')
}

// HasChildren reports whether value is an object or an array.
func HasChildren(value string) bool { return IsObject(value) || IsList(value) }

// Alike reports whether both values are objects, or both arrays.
func Alike(a, b string) bool { return HasChildren(a) && b != "" && a[0] == b[0] }

// Children yields an object's members, or an array's items with the name "".
func Children(value string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if HasChildren(value) {
			gjson.Parse(value).ForEachRaw(yield)
		}
	}
}

// Get returns an object's member.
func Get(object, name string) string {
	if IsObject(object) {
		for key, value := range Children(object) {
			if key == name {
				return value
			}
		}
	}
	return ""
}

// Text returns a string's content or a number's digits, and "" for all else.
func Text(value string) string {
	switch {
	case IsText(value):
		return gjson.Parse(value).Str
	case IsNumber(value):
		return value
	}
	return ""
}

// Member is a name and value of an object.
type Member struct{ Name, Value string }

// Members lists what Children yields.
func Members(object string) []Member {
	members := make([]Member, 0, 12)
	for name, value := range Children(object) {
		members = append(members, Member{name, value})
	}
	return members
}

// Object writes an object, leaving out the members that have no value.
func Object(members ...Member) string { return string(AppendObject(nil, members...)) }

// AppendObject is Object onto the end of out.
func AppendObject(out []byte, members ...Member) []byte {
	size := 2
	for _, member := range members {
		size += len(member.Name) + len(member.Value) + 4
	}
	out = append(slices.Grow(out, size), '{')
	start := len(out)
	for _, member := range members {
		if member.Value == "" {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		out = append(AppendQuoted(out, []byte(member.Name)), ':')
		out = append(out, member.Value...)
	}
	return append(out, '}')
}

// List writes an array.
func List(values []string) string { return "[" + strings.Join(values, ",") + "]" }

// Deeper reports whether value nests more than limit objects and arrays.
func Deeper(value string, limit int) bool {
	depth := 0
	for i := 0; i < len(value); i++ {
		switch value[i] {
		case '"':
			for i++; i < len(value) && value[i] != '"'; i++ {
				if value[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > limit {
				return true
			}
		case '}', ']':
			depth--
		}
	}
	return limit < 0
}

// Clip cuts text to about limit bytes, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// Short returns a copy of value or, if it is longer than limit, a string that
// holds its start.
func Short(value string, limit int) string {
	switch {
	case len(value) <= limit:
		return strings.Clone(value)
	case IsText(value):
		return Quote(Clip(Text(value), limit))
	}
	return Quote(Clip(value, limit))
}
