// Package rawjson works on JSON as text, so that key order, digits and escapes
// survive and equal parts are skipped by comparing bytes. Its input is one valid
// value with no space around it; "" stands for no value.
package rawjson

import (
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/clip"
)

// IsObject reports whether value is an object.
func IsObject(value string) bool { return value != "" && value[0] == '{' }

// IsArray reports whether value is an array.
func IsArray(value string) bool { return value != "" && value[0] == '[' }

// IsString reports whether value is a string.
func IsString(value string) bool { return value != "" && value[0] == '"' }

// IsNumber reports whether value is a number.
func IsNumber(value string) bool {
	return value != "" && (value[0] == '-' || '0' <= value[0] && value[0] <= '9')
}

// IsContainer reports whether value is an object or an array.
func IsContainer(value string) bool { return IsObject(value) || IsArray(value) }

// SameContainer reports whether both values are objects, or both arrays.
func SameContainer(a, b string) bool { return IsContainer(a) && b != "" && a[0] == b[0] }

// Children yields an object's members, or an array's items with the name "".
func Children(value string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if IsContainer(value) {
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

// Lookup follows the names through nested objects, and returns the value there.
func Lookup(value string, names ...string) string {
	for _, name := range names {
		value = Get(value, name)
	}
	return value
}

// Offset returns where a child's value starts in the text of its container: that
// of the item at index or, if index is negative, of the member that has this name.
func Offset(container string, index int, name string) (offset int) {
	i := 0
	gjson.Parse(container).ForEach(func(key, child gjson.Result) bool {
		found := i == index || index < 0 && key.Str == name
		i, offset = i+1, child.Index
		return !found
	})
	return offset
}

// Text returns a string's content or a number's digits, and "" for all else.
func Text(value string) string {
	switch {
	case IsString(value):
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
		out = append(appendQuotedString(out, member.Name), ':')
		out = append(out, member.Value...)
	}
	return append(out, '}')
}

// Array writes an array.
func Array(values []string) string { return "[" + strings.Join(values, ",") + "]" }

// DeeperThan reports whether value nests more than limit objects and arrays.
func DeeperThan(value string, limit int) bool {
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

// Abbreviate returns a copy of value or, if it is longer than limit, a string that
// holds its start.
func Abbreviate(value string, limit int) string {
	switch {
	case len(value) <= limit:
		return strings.Clone(value)
	case IsString(value):
		return Quote(clip.Text(Text(value), limit))
	}
	return Quote(clip.Text(value, limit))
}
