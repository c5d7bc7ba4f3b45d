package openapi

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// keyword is one member of a schema.
type keyword struct {
	name  string
	value Shape
}

type keywords []keyword

func (k keywords) get(name string) string {
	for _, keyword := range k {
		if keyword.name == name {
			return keyword.value.raw
		}
	}
	return ""
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var (
	holdsSchema = set("items additionalProperties not if then else contains propertyNames unevaluatedItems unevaluatedProperties contentSchema")
	holdsList   = set("allOf anyOf oneOf prefixItems")
	holdsMap    = set("properties patternProperties dependentSchemas")
	holdsNumber = set("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties")
	annotations = set("title description default example examples deprecated readOnly writeOnly nullable x-nullable")
	// Identifiers and definitions go because every reference is rewritten.
	// The last four are from a Swagger 2 parameter, which is its own schema.
	dropped = set("$id id $schema $anchor $defs definitions nullable discriminator xml externalDocs additionalItems name in allowEmptyValue collectionFormat")
)

// keywordsOf lists the keywords that count.
func keywordsOf(s Shape) keywords {
	var list keywords
	for name, value := range s.children {
		list = append(list, keyword{name, value})
	}
	if list.get("$ref") != "" && s.doc.refIsAlone {
		// Annotations stay: authors put nullable there and mean it.
		list = slices.DeleteFunc(list, func(k keyword) bool { return k.name != "$ref" && !annotations[k.name] })
	}
	return list
}

// modernize gives a keyword's name and value in 2020-12. The value is "" if it has no place there.
func modernize(name, raw string, list keywords, nullable bool) (string, string) {
	value := gjson.Parse(raw)
	switch {
	case name == "additionalItems" && strings.HasPrefix(list.get("items"), "["):
		return "items", raw
	case name == "items" && value.IsArray():
		return "prefixItems", raw
	case name == "const", name == "default":
	case dropped[name], strings.HasPrefix(name, "x-"), raw == "null", name == "examples" && !value.IsArray():
		return name, ""
	case name == "example" && list.get("examples") == "":
		return "examples", "[" + raw + "]"
	case holdsNumber[name] && json.Valid([]byte(value.Str)) && gjson.Parse(value.Str).Type == gjson.Number:
		return modernize(name, value.Str, list, nullable) // a number in quotes
	case name == "example", holdsNumber[name] && value.Type != gjson.Number:
		return name, ""
	case name == "minimum" && list.get("exclusiveMinimum") == "true":
		return "exclusiveMinimum", raw
	case name == "maximum" && list.get("exclusiveMaximum") == "true":
		return "exclusiveMaximum", raw
	case name == "type" && value.Str == "file":
		return name, `"string"`
	case name == "type" && nullable && len(texts(value)) > 0 && !slices.Contains(texts(value), "null"):
		return name, "[" + strings.TrimSuffix(strings.TrimPrefix(raw, "["), "]") + `,"null"]`
	case name == "enum" && nullable && value.IsArray() && !slices.ContainsFunc(value.Array(), func(v gjson.Result) bool { return v.Type == gjson.Null }):
		return name, string(appendComma([]byte(raw[:len(raw)-1]))) + "null]"
	}
	return name, raw
}
