package vet

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// region is a value that changed, and what must be checked of it.
type region struct {
	node  schema.Node
	path  rawjson.Pointer
	value string
	// validate is false below a value that is validated whole. inspect is false
	// for a value whose changed children are inspected.
	validate, inspect bool
}

// changes are the regions that differ between two states of a document, and
// the unknown keys that only one has. Checking just these makes a small patch
// to a large document cheap.
type changes struct {
	idKey                 string
	pairs                 *rawjson.PairCache
	before, after         []region
	keysBefore, keysAfter []finding
}

func (c *changes) add(node schema.Node, path rawjson.Pointer, before, after string, validate, inspect bool) {
	if before != "" {
		c.before = append(c.before, region{node, path, before, validate, inspect})
	}
	if after != "" {
		c.after = append(c.after, region{node, path, after, validate, inspect})
	}
}

// find adds the regions that differ, going down as far as the schema lets a child
// be checked alone. validate is false if a value around this one is validated whole.
func (c *changes) find(node schema.Node, path rawjson.Pointer, before, after string, validate bool) {
	if before == after {
		return
	}
	if !node.Local() || !rawjson.SameContainer(before, after) {
		c.add(node, path, before, after, validate, true)
		return
	}
	var pairs []rawjson.Pair
	itemsStandAlone := false
	if rawjson.IsObject(after) {
		pairs = c.pairs.Members(before, after)
	} else {
		old, updated := rawjson.Members(before), rawjson.Members(after)
		if itemsStandAlone = node.AllowsLength(len(updated)); itemsStandAlone {
			dropUnchanged(old, updated)
		}
		pairs = pairByIndex(old, updated)
	}
	if validate && !itemsStandAlone && slices.ContainsFunc(pairs, func(p rawjson.Pair) bool { return p.Old == "" || p.New == "" }) {
		c.add(node, path, before, after, true, false)
		validate = false
	}
	// A local node has no branches to pick, so Child needs only to know its opening bracket.
	parent := json.RawMessage(after[:1])
	for _, pair := range pairs {
		if pair.Old == pair.New {
			continue
		}
		below := path.Below(pair.Token)
		if rawjson.IsObject(after) && pair.Old == "" {
			c.keysAfter = checkKey(c.keysAfter, node, below, pair.New)
		} else if rawjson.IsObject(after) && pair.New == "" {
			c.keysBefore = checkKey(c.keysBefore, node, below, pair.Old)
		}
		if child := node.Child(pair.Token, parent); rawjson.IsArray(after) && rawjson.Get(pair.Old, c.idKey) != rawjson.Get(pair.New, c.idKey) {
			// It is another item, so even what the two have in common is new.
			c.add(child, below, pair.Old, pair.New, validate, true)
		} else {
			c.find(child, below, pair.Old, pair.New, validate)
		}
	}
}

// dropUnchanged blanks the items that both arrays have unchanged, at any index.
func dropUnchanged(old, updated []rawjson.Member) {
	places := map[string][]int{}
	for i, item := range old {
		if i >= len(updated) || item != updated[i] {
			places[item.Value] = append(places[item.Value], i)
		} else {
			old[i].Value, updated[i].Value = "", ""
		}
	}
	for i, item := range updated {
		if at := places[item.Value]; len(at) > 0 {
			old[at[0]].Value, updated[i].Value, places[item.Value] = "", "", at[1:]
		}
	}
}

// pairByIndex lines up two arrays. If their lengths differ it pairs nothing,
// and leaves out the items that both start or end with.
func pairByIndex(old, updated []rawjson.Member) []rawjson.Pair {
	var pairs []rawjson.Pair
	if len(old) == len(updated) {
		for i := range old {
			pairs = append(pairs, rawjson.Pair{Token: strconv.Itoa(i), Old: old[i].Value, New: updated[i].Value})
		}
		return pairs
	}
	start := 0
	for start < min(len(old), len(updated)) && old[start] == updated[start] {
		start++
	}
	for start < min(len(old), len(updated)) && old[len(old)-1] == updated[len(updated)-1] {
		old, updated = old[:len(old)-1], updated[:len(updated)-1]
	}
	for i := start; i < len(old); i++ {
		pairs = append(pairs, rawjson.Pair{Token: strconv.Itoa(i), Old: old[i].Value})
	}
	for i := start; i < len(updated); i++ {
		pairs = append(pairs, rawjson.Pair{Token: strconv.Itoa(i), New: updated[i].Value})
	}
	return pairs
}
