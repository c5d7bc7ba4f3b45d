package warning

import (
	"slices"
	"strconv"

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

// pick returns the parts of value that the patterns name, in the objects and arrays
// that lead to them, or "" if there is none. path is the value's own.
func pick(value string, patterns rawjson.Patterns, path rawjson.Pointer) string {
	switch {
	case patterns.Match(path):
		return value
	case !rawjson.IsContainer(value) || !patterns.MatchBelow(path):
		return ""
	case rawjson.IsObject(value):
		members := rawjson.Members(value)
		for i, member := range members {
			members[i].Value = pick(member.Value, patterns, append(path, member.Name))
		}
		return rawjson.Object(members...)
	}
	var items []string
	for _, item := range rawjson.Children(value) {
		if item = pick(item, patterns, append(path, strconv.Itoa(len(items)))); item == "" {
			item = "null"
		}
		items = append(items, item)
	}
	return rawjson.Array(items)
}
