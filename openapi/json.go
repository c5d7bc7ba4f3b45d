package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	fastjson "github.com/segmentio/encoding/json"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxAliased bounds the bytes that YAML aliases and merges may stand for.
	maxAliased = 8 << 20
	// maxDepth bounds the nesting of YAML values and of schemas.
	maxDepth = 200
)

var (
	// YAML would read some broken JSON, such as a comment before a key, as something else.
	meantAsJSON = regexp.MustCompile(`^(/[/*]|\{\s*["/])`)
	yamlDecimal = regexp.MustCompile(`^(?:\+|(-))?0*(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)
)

// ToJSON turns a YAML or JSON file into compact JSON, keeping the order of
// keys and the digits of numbers.
func ToJSON(data []byte) (json.RawMessage, error) {
	data, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil {
		return nil, fmt.Errorf("line %d is not UTF-8: save the file as UTF-8", 1+bytes.Count(data, []byte("\n")))
	}
	start := bytes.TrimSpace(data)
	var out bytes.Buffer
	switch {
	case json.Compact(&out, data) == nil:
		return out.Bytes(), nil
	case bytes.HasPrefix(start, []byte("<")):
		return nil, errors.New("it is an HTML or XML page, not JSON or YAML: use the address of the document itself, not of a page that shows it or a login page")
	case meantAsJSON.Match(start):
		return nil, jsonError(data)
	}
	var node, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	} else if err != nil {
		return nil, fmt.Errorf("it is neither JSON nor YAML: %s", ExplainYAML(err, data))
	}
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) && (err != nil || next.Content[0].ShortTag() != "!!null") {
		return nil, errors.New("it holds several YAML documents, divided by ---: keep one")
	}
	return NodeJSON(&node)
}

func jsonError(data []byte) error {
	err := json.Unmarshal(data, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("it is not valid JSON: line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	return err
}

// NodeJSON turns a YAML value into compact JSON, as ToJSON does a file. Keys
// and dates become text, and aliases and merge keys are expanded.
func NodeJSON(node *yaml.Node) (json.RawMessage, error) {
	var w yamlWriter
	if err := w.value(node, 0, false); err != nil {
		return nil, err
	}
	return w.out, nil
}

type yamlWriter struct {
	out     []byte
	aliased int
}

type yamlMember struct {
	key    string
	value  *yaml.Node
	merged bool
}

// enter accounts for a node, so that a small file cannot stand for a huge or endless one.
func (w *yamlWriter) enter(node *yaml.Node, depth int, aliased bool) error {
	if aliased {
		w.aliased += len(node.Value) + 8
	}
	if w.aliased > maxAliased {
		return fmt.Errorf("line %d: YAML aliases expand to more than %d MB: use $ref instead", node.Line, maxAliased>>20)
	}
	if depth > maxDepth {
		return fmt.Errorf("line %d: values nest more than %d deep, or an alias contains itself: use $ref instead", node.Line, maxDepth)
	}
	return nil
}

func (w *yamlWriter) value(node *yaml.Node, depth int, aliased bool) error {
	if err := w.enter(node, depth, aliased); err != nil {
		return err
	}
	switch node.Kind {
	case yaml.DocumentNode:
		return w.value(node.Content[0], depth, aliased)
	case yaml.AliasNode:
		return w.value(node.Alias, depth, true)
	case yaml.SequenceNode:
		w.out = append(w.out, '[')
		for _, item := range node.Content {
			w.out = appendComma(w.out)
			if err := w.value(item, depth+1, aliased); err != nil {
				return err
			}
		}
		w.out = append(w.out, ']')
	case yaml.MappingNode:
		members, err := w.members(node, depth, aliased)
		if err != nil {
			return err
		}
		w.out = append(w.out, '{')
		for _, member := range members {
			w.out = appendKey(w.out, member.key)
			if err := w.value(member.value, depth+1, aliased || member.merged); err != nil {
				return err
			}
		}
		w.out = append(w.out, '}')
	default:
		w.out = appendScalar(w.out, node)
	}
	return nil
}

// members lists a mapping's own and merged members. Its own win, then those
// of the earliest merge (https://yaml.org/type/merge.html).
func (w *yamlWriter) members(node *yaml.Node, depth int, aliased bool) ([]yamlMember, error) {
	lines := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		key := unalias(node.Content[i])
		if key.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf("line %d: a key must be text: put quotes around text that starts with { or [", key.Line)
		}
		if first, repeated := lines[key.Value]; repeated && key.ShortTag() != "!!merge" {
			return nil, fmt.Errorf("line %d: the key %q is already on line %d: keep one", key.Line, key.Value, first)
		}
		if err := w.enter(key, depth, aliased || key != node.Content[i]); err != nil {
			return nil, err
		}
		lines[key.Value] = key.Line
	}
	var members []yamlMember
	for i := 0; i < len(node.Content); i += 2 {
		key, value := unalias(node.Content[i]), node.Content[i+1]
		if key.ShortTag() != "!!merge" {
			members = append(members, yamlMember{key: key.Value, value: value})
			continue
		}
		sources := []*yaml.Node{value}
		if list := unalias(value); list.Kind == yaml.SequenceNode {
			sources = list.Content
		}
		for _, source := range sources {
			if unalias(source).Kind != yaml.MappingNode {
				return nil, fmt.Errorf("line %d: << takes a mapping or a list of mappings", key.Line)
			}
			if err := w.enter(source, depth, true); err != nil {
				return nil, err
			}
			merged, err := w.members(unalias(source), depth+1, true)
			if err != nil {
				return nil, err
			}
			for _, member := range merged {
				if _, present := lines[member.key]; !present {
					lines[member.key] = key.Line
					members = append(members, yamlMember{member.key, member.value, true})
				}
			}
		}
	}
	return members, nil
}

func unalias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func appendScalar(out []byte, node *yaml.Node) []byte {
	switch node.ShortTag() {
	case "!!null":
		return append(out, "null"...)
	case "!!int", "!!float", "!!bool":
		// Decimals are respelled, not computed. As in YAML 1.2, a leading zero does not mean octal.
		if m := yamlDecimal.FindStringSubmatch(strings.ReplaceAll(node.Value, "_", "")); m != nil {
			if m[2] == "" {
				m[2] = "0"
			}
			return append(out, m[1]+strings.TrimSuffix(m[2]+"."+m[3], ".")+m[4]...)
		}
		var value any
		if node.Decode(&value) == nil {
			if encoded, err := json.Marshal(value); err == nil {
				return append(out, encoded...)
			}
		}
	}
	return appendString(out, node.Value)
}

// appendString appends a JSON string, without encoding/json's HTML escapes.
func appendString(out []byte, text string) []byte {
	return fastjson.AppendEscape(out, text, 0)
}

// appendComma appends a comma unless an array or object has only just been opened.
func appendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' {
		return out
	}
	return append(out, ',')
}

// appendKey starts the next member of an open object.
func appendKey(out []byte, key string) []byte {
	return append(appendString(appendComma(out), key), ':')
}
