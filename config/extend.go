package config

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"
)

// replaceTag marks a mapping that replaces the extended one instead of merging with it.
const replaceTag = "!replace"

// How deep a mapping is: a section is "tools", and an entry one tool.
const (
	sectionDepth = 1
	entryDepth   = 2
)

// merge lays over on base, which may be nil. Mappings merge key by key, null
// drops a key, and anything else replaces.
func (l *loader) merge(base, over *yaml.Node, depth int) (*yaml.Node, error) {
	if over.Kind != yaml.MappingNode {
		return over, nil
	}
	merged := &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Line: over.Line}
	l.files[merged] = l.files[over]
	replace := over.Tag == replaceTag
	if base != nil && base.Kind == yaml.MappingNode && !replace {
		merged.Content = slices.Clone(base.Content)
	}
	if login := member(over, "login"); depth == 0 && login != nil && !isNull(login) && member(base, "login") == nil {
		// A product that signs in another way does not have the extended one's keys.
		for _, section := range []string{"keys", "session"} {
			remove(merged, section)
		}
	}
	for key, value := range pairs(over) {
		start := member(base, key.Value)
		if replace && (value.Kind != yaml.MappingNode || len(value.Content) > 0) {
			start = nil
		}
		if depth == sectionDepth && displaces(value, start) {
			start = nil
		}
		if like := member(value, "like"); like != nil && depth == sectionDepth {
			if start = member(base, like.Value); start == nil {
				start = member(merged, like.Value)
			}
			if start == nil {
				return nil, l.position(like).Errorf("there is no %q to be like%s", like.Value, Suggest(like.Value, append(keys(base), keys(merged)...)))
			}
		}
		switch {
		case depth == entryDepth && key.Value == "like":
		case isNull(value):
			if start == nil && depth == sectionDepth {
				return nil, l.position(key).Errorf("%q is empty, which drops it, but the extended profile has none%s", key.Value, Suggest(key.Value, keys(base)))
			}
			remove(merged, key.Value)
		case depth == entryDepth && (key.Value == "args" || key.Value == "parts" || key.Value == "schema"):
			// These are replaced whole: a list of arguments stands as one, and a null
			// inside a schema is a value, not a key to drop.
			set(merged, key, value)
		default:
			child, err := l.merge(start, value, depth+1)
			if err != nil {
				return nil, err
			}
			set(merged, key, child)
		}
	}
	return merged, nil
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// pairs yields a mapping's keys and values, and nothing for any other node.
func pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node == nil || node.Kind != yaml.MappingNode {
			return
		}
		for pair := range slices.Chunk(node.Content, 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

func keys(node *yaml.Node) []string {
	var names []string
	for key := range pairs(node) {
		names = append(names, key.Value)
	}
	return names
}

func member(node *yaml.Node, name string) *yaml.Node {
	if i := slices.Index(keys(node), name); i >= 0 {
		return node.Content[2*i+1]
	}
	return nil
}

func set(node, key, value *yaml.Node) {
	if i := slices.Index(keys(node), key.Value); i >= 0 {
		node.Content[2*i], node.Content[2*i+1] = key, value
		return
	}
	node.Content = append(node.Content, key, value)
}

func remove(node *yaml.Node, name string) {
	if i := slices.Index(keys(node), name); i >= 0 {
		node.Content = slices.Delete(node.Content, 2*i, 2*i+2)
	}
}
