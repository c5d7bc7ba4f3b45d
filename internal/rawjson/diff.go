package rawjson

import (
	"slices"
)

// Pair is one child in two states of an object or array. Either may be missing.
type Pair struct {
	// Token is the member's name, or the item's Token.
	Token    string
	Old, New string
}

// PairMembers lines up the members of two objects by name.
func PairMembers(old, updated string) []Pair {
	pairs := make([]Pair, 0, 12)
	for name, value := range Children(old) {
		pairs = append(pairs, Pair{Token: name, Old: value})
	}
	return pairUp(pairs, Members(updated))
}

// PairCache remembers what PairMembers found in large objects, so that several walks
// over the same two documents scan those once. A nil cache remembers nothing.
type PairCache struct{ entries []pairedObjects }

type pairedObjects struct {
	old, updated string
	pairs        []Pair
}

// Members is PairMembers. Its result must not be changed.
func (c *PairCache) Members(old, updated string) []Pair {
	const large, most = 1 << 10, 16
	if c == nil || len(old) < large {
		return PairMembers(old, updated)
	}
	for _, entry := range c.entries {
		if entry.old == old && entry.updated == updated {
			return entry.pairs
		}
	}
	pairs := PairMembers(old, updated)
	if len(c.entries) < most {
		c.entries = append(c.entries, pairedObjects{old, updated, pairs})
	}
	return pairs
}

// pairUp gives each of pairs its new value, and adds those that are new. It
// indexes the pairs by name only if the two orders differ.
func pairUp(pairs []Pair, updated []Member) []Pair {
	var index map[string]int
	for i, member := range updated {
		if i < len(pairs) && pairs[i].Token == member.Name {
			pairs[i].New = member.Value
			continue
		}
		if index == nil {
			index = make(map[string]int, len(pairs))
			for j, pair := range pairs {
				index[pair.Token] = j
			}
		}
		if j, found := index[member.Name]; found {
			pairs[j].New = member.Value
		} else {
			pairs = append(pairs, Pair{Token: member.Name, New: member.Value})
		}
	}
	return pairs
}

// PairItems lines up the items of two arrays by id, and those without by index.
func PairItems(old, updated []Item) []Pair {
	pairs := make([]Pair, len(old), len(old)+1)
	for i, item := range old {
		pairs[i] = Pair{Token: item.Token(i), Old: item.Value}
	}
	members := make([]Member, len(updated))
	for i, item := range updated {
		members[i] = Member{item.Token(i), item.Value}
	}
	return pairUp(pairs, members)
}

// Difference is one place where two documents differ.
type Difference struct {
	// Path names items by their Token.
	Path Pointer
	// Old and New are the values there. One may be missing.
	Old, New string
	// Reordered means that the items which both arrays have are in another
	// order. What else happened to them is listed apart.
	Reordered bool
}

// Diff lists the deepest places where two documents differ.
func Diff(old, updated, idKey string) []Difference {
	return diff(nil, nil, old, updated, idKey)
}

func diff(found []Difference, path Pointer, old, updated, idKey string) []Difference {
	var pairs []Pair
	here := Difference{Path: path, Old: old, New: updated}
	switch {
	case old == updated:
		return found
	case !SameContainer(old, updated):
		if Equal(old, updated) {
			return found
		}
		return append(found, here)
	case IsObject(old):
		pairs = PairMembers(old, updated)
	default:
		before, after := Items(old, idKey), Items(updated, idKey)
		if len(before) != len(after) && (!allHaveIDs(before) || !allHaveIDs(after)) {
			return append(found, here)
		}
		pairs = PairItems(before, after)
		if here.Reordered = reordered(pairs[:len(before)], after); here.Reordered {
			found = append(found, here)
		}
	}
	for _, pair := range pairs {
		if pair.Old != pair.New {
			found = diff(found, path.Below(pair.Token), pair.Old, pair.New, idKey)
		}
	}
	return found
}

func allHaveIDs(items []Item) bool {
	return !slices.ContainsFunc(items, func(item Item) bool { return item.ID == "" })
}

// reordered reports whether the old items that remain are not in after in their old order.
func reordered(old []Pair, after []Item) bool {
	next := 0
	for _, pair := range old {
		if pair.New == "" {
			continue
		}
		for next < len(after) && after[next].Value != pair.New {
			next++
		}
		if next++; next > len(after) {
			return true
		}
	}
	return false
}
