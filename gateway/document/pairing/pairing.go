// Package pairing tells which items of two lists are the same item, and which of those have moved.
package pairing

import (
	"slices"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// None stands for the index of an item that the other list lacks.
const None = -1

// Pairs says where each item of two lists is in the other.
type Pairs struct {
	// InNew has an index, or None, for each item of the old list. InOld has one for each of the new.
	InNew, InOld []int
	// Rough means that too many items were left to compare their words, so an edited one may have no pair.
	Rough bool
}

// Match pairs the items of two lists, for a reader. Items are the same if they have the same id, or else
// the same content, or else half their words. Two that are left and have no id are the same if they follow the same item.
func Match(old, updated []rawjson.Item, idKey string) Pairs {
	p := Pairs{InNew: slices.Repeat([]int{None}, len(old)), InOld: slices.Repeat([]int{None}, len(updated))}
	p.pairEqual(old, updated, func(item rawjson.Item) string {
		if item.ID != "" {
			return "@" + item.ID
		}
		return item.Value
	})
	if !slices.Contains(p.InNew, None) || !slices.Contains(p.InOld, None) {
		return p
	}
	p.pairEqual(old, updated, func(item rawjson.Item) string { return rawjson.Digest(withoutIDs(item.Value, idKey)) })
	p.pairAlike(old, updated, idKey)
	next := 0
	for j, item := range updated {
		if next < len(old) && item.ID == "" && old[next].ID == "" {
			p.pair(next, j)
		}
		if p.InOld[j] != None {
			next = p.InOld[j] + 1
		}
	}
	return p
}

// pair pairs two items, unless either has a pair.
func (p *Pairs) pair(i, j int) {
	if p.InNew[i] == None && p.InOld[j] == None {
		p.InNew[i], p.InOld[j] = j, i
	}
}

// pairEqual pairs the items that are left and have the same key, in order.
func (p *Pairs) pairEqual(old, updated []rawjson.Item, key func(rawjson.Item) string) {
	free := make(map[string][]int, len(old))
	for i, item := range old {
		if p.InNew[i] == None {
			k := key(item)
			free[k] = append(free[k], i)
		}
	}
	for j, item := range updated {
		if p.InOld[j] != None {
			continue
		}
		if k := key(item); len(free[k]) > 0 {
			p.pair(free[k][0], j)
			free[k] = free[k][1:]
		}
	}
}

func withoutIDs(value, idKey string) string {
	if !rawjson.IsContainer(value) {
		return value
	}
	return rawjson.Rewrite(value, func(token, child string) string {
		if token == idKey {
			return ""
		}
		return withoutIDs(child, idKey)
	})
}

// Unmoved takes the old index, or None, of each item of a list. It returns the old indices of the
// most items that have kept their order, so that the fewest count as moved. Of two that swapped, the one that went up has moved.
func Unmoved(inOld []int) map[int]bool {
	var ends []int // ends[n] is the least index that ends a rising subsequence of n+1.
	previous := make(map[int]int, len(inOld))
	for _, index := range inOld {
		if index == None {
			continue
		}
		n, _ := slices.BinarySearch(ends, index)
		if previous[index] = None; n > 0 {
			previous[index] = ends[n-1]
		}
		ends = slices.Replace(ends, n, min(n+1, len(ends)), index)
	}
	unmoved := make(map[int]bool, len(ends))
	for index := slices.Max(append(ends, None)); index != None; index = previous[index] {
		unmoved[index] = true
	}
	return unmoved
}
