package sample

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const schemaRef = "#/components/schemas/"

// shorthand is a JSON Schema, read from YAML in the order written and with two
// abbreviations. Where a schema is due, a bare word is a type or, capitalised, a
// component. "fields" lists all the members of an object; a name that ends in ? is optional.
type shorthand json.RawMessage

func (s shorthand) MarshalJSON() ([]byte, error) { return s, nil }

func (s *shorthand) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		schema := object{"type": node.Value}
		if node.Value != strings.ToLower(node.Value) {
			schema = object{"$ref": schemaRef + node.Value}
		}
		*s = must(encode(schema))
		return nil
	}
	var keywords [][]byte
	for pair := range slices.Chunk(node.Content, 2) {
		var err error
		switch name, value := pair[0].Value, pair[1]; name {
		case "fields":
			if node.Content[0].Value != "type" {
				keywords = append(keywords, member("type", "object"))
			}
			keywords, err = appendFields(keywords, cmp.Or(value.Alias, value))
		case "items":
			keywords, err = appendMember[shorthand](keywords, name, value)
		default:
			keywords, err = appendMember[any](keywords, name, value)
		}
		if err != nil {
			return err
		}
	}
	*s = braces(keywords)
	return nil
}

func appendFields(keywords [][]byte, fields *yaml.Node) (_ [][]byte, err error) {
	var properties [][]byte
	required := []string{}
	for pair := range slices.Chunk(fields.Content, 2) {
		name, optional := strings.CutSuffix(pair[0].Value, "?")
		if !optional {
			required = append(required, name)
		}
		if properties, err = appendMember[shorthand](properties, name, pair[1]); err != nil {
			return nil, err
		}
	}
	return append(keywords, member("properties", shorthand(braces(properties))),
		member("required", required), member("additionalProperties", false)), nil
}

func appendMember[T any](members [][]byte, name string, node *yaml.Node) ([][]byte, error) {
	var value T
	if err := node.Decode(&value); err != nil {
		return nil, err
	}
	return append(members, member(name, value)), nil
}

func member(name string, value any) []byte {
	return slices.Concat(must(encode(name)), []byte(":"), must(encode(value)))
}

func braces(members [][]byte) []byte {
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}

type members struct {
	Properties map[string]json.RawMessage
	Required   []string
}

func (s shorthand) members() (m members) {
	_ = json.Unmarshal(s, &m) // No schema has no members.
	return m
}
