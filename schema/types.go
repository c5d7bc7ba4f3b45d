package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// typeSet is a set of JSON types.
type typeSet uint8

const (
	typeString typeSet = 1 << iota
	typeInteger
	typeFraction
	typeBoolean
	typeObject
	typeArray
	typeNull

	typeNumber = typeInteger | typeFraction
	typeAny    = typeNull<<1 - 1
)

// namedType is one value of the "type" keyword.
type namedType struct {
	set          typeSet
	name, phrase string
}

var namedTypes = []namedType{
	{typeString, "string", "a string"},
	{typeNumber, "number", "a number"},
	{typeInteger, "integer", "a whole number"},
	{typeBoolean, "boolean", "true or false"},
	{typeObject, "object", "an object"},
	{typeArray, "array", "an array"},
	{typeNull, "null", "null"},
}

func typesNamed(names []string) (set typeSet) {
	for _, t := range namedTypes {
		if slices.Contains(names, t.name) {
			set |= t.set
		}
	}
	return set
}

func (t typeSet) has(other typeSet) bool { return t&other != 0 }

func (t typeSet) list() (list []namedType) {
	for _, named := range namedTypes {
		if t&named.set == named.set {
			list = append(list, named)
			t &^= named.set
		}
	}
	return list
}

func (t typeSet) names() []string {
	return each(t.list(), func(t namedType) string { return t.name })
}

func (t typeSet) phrase() string {
	return strings.Join(each(t.list(), func(t namedType) string { return t.phrase }), " or ")
}

// typeOf gives the types that a decoded value may have: 1.0 is an integer too.
func typeOf(value any) typeSet {
	switch value := value.(type) {
	case string:
		return typeString
	case json.Number:
		if strings.ContainsAny(string(value), ".eE") {
			return typeNumber
		}
		return typeInteger
	case bool:
		return typeBoolean
	case map[string]any:
		return typeObject
	case []any:
		return typeArray
	}
	return typeNull
}

func typeOfRaw(value gjson.Result) typeSet {
	switch {
	case value.Type == gjson.String:
		return typeString
	case value.Type == gjson.Number:
		return typeOf(json.Number(value.Raw))
	case value.IsBool():
		return typeBoolean
	case value.IsObject():
		return typeObject
	case value.IsArray():
		return typeArray
	}
	return typeNull
}
