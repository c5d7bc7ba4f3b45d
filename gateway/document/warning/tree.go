package warning

import (
	"slices"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// side is one of the two states of a document.
type side int

const (
	before side = iota
	after
)

// node is one place in both states of a document. All rules walk one tree of
// nodes, so each object or array is split at most once, and only if a rule looks inside it.
type node struct {
	// token is a member's name, or an item's "@id" or index.
	token string
	// values holds the JSON on each side. One may be missing.
	values [2]string
	isItem bool
	// reordered means that the two arrays differ in their items' ids, or in their order.
	reordered bool
	children  []node
}

func (n *node) differs() bool { return n.values[before] != n.values[after] }

// split returns the members or items of both sides.
func (n *node) split(idKey string) []node {
	old, now := n.values[before], n.values[after]
	if n.children != nil {
		return n.children
	}
	if rawjson.IsObject(old) || rawjson.IsObject(now) {
		n.add(rawjson.PairMembers(objectOrNothing(old), objectOrNothing(now)), false)
	}
	if rawjson.IsArray(old) || rawjson.IsArray(now) {
		oldItems, items := rawjson.Items(old, idKey), rawjson.Items(now, idKey)
		n.reordered = !slices.EqualFunc(oldItems, items, func(a, b rawjson.Item) bool { return a.ID == b.ID })
		n.add(rawjson.PairItems(oldItems, items), true)
	}
	return n.children
}

func (n *node) add(pairs []rawjson.Pair, areItems bool) {
	n.children = slices.Grow(n.children, len(pairs))
	for _, pair := range pairs {
		n.children = append(n.children, node{token: pair.Token, values: [2]string{pair.Old, pair.New}, isItem: areItems})
	}
}

func objectOrNothing(value string) string {
	if rawjson.IsObject(value) {
		return value
	}
	return ""
}

// differsIn reports whether the sides may differ in a part that the patterns name. path is the node's own.
func (n *node) differsIn(patterns rawjson.Patterns, path rawjson.Pointer, idKey string) bool {
	switch {
	case !n.differs():
		return false
	case patterns.Match(path):
		return true
	case !patterns.MatchBelow(path):
		return false
	case !rawjson.SameContainer(n.values[before], n.values[after]):
		return rawjson.IsContainer(n.values[before]) || rawjson.IsContainer(n.values[after])
	}
	children := n.split(idKey)
	for i := range children {
		if children[i].differsIn(patterns, append(path, children[i].token), idKey) {
			return true
		}
	}
	return n.reordered
}

// pick returns, as jq's input, the parts of one side that the patterns name, in the objects
// and arrays that lead to them. It is nil if there are none. path is the node's own.
func (n *node) pick(on side, patterns rawjson.Patterns, path rawjson.Pointer) any {
	value := n.values[on]
	switch {
	case value == "":
		return nil
	case patterns.Match(path):
		return decode(value)
	case !rawjson.IsContainer(value) || !patterns.MatchBelow(path):
		return nil
	case rawjson.IsArray(value):
		// The node's children are not in this side's order.
		items := []any{}
		for _, item := range rawjson.Children(value) {
			items = append(items, only(item).pick(after, patterns, append(path, "-")))
		}
		return items
	}
	members := map[string]any{}
	add := func(name string, child *node, on side) {
		if picked := child.pick(on, patterns, append(path, name)); picked != nil {
			members[name] = picked
		}
	}
	if n.children == nil {
		for name, member := range rawjson.Children(value) {
			add(name, only(member), after)
		}
	}
	for i := range n.children {
		if child := &n.children[i]; !child.isItem {
			add(child.token, child, on)
		}
	}
	return members
}

// only returns a node that has a value on the side after, and none before.
func only(value string) *node { return &node{values: [2]string{after: value}} }

// decode is expr.Decode, without the cost of a decoder for what rules mostly read.
func decode(value string) any {
	switch {
	case rawjson.IsString(value):
		return rawjson.Text(value)
	case value == "true", value == "false":
		return value == "true"
	}
	return expr.Decode([]byte(value))
}
