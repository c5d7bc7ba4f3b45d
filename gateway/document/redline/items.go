package redline

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// none stands for the old index of an item that is new.
const none = -1

// compareItems notes the items of a list that were removed, added, moved or changed.
func (c *comparer) compareItems(at place, old, updated []rawjson.Item) {
	origins, kept := match(old, updated)
	for i, item := range old {
		if !kept[i] {
			c.compare(at.below(strconv.Itoa(i), item.Value), item.Value, "")
		}
	}
	stayed := longestRise(origins)
	for i, item := range updated {
		from, was := origins[i], ""
		if from != none {
			was = old[from].Value
		}
		if was == item.Value && stayed[i] {
			continue
		}
		here := at.below(strconv.Itoa(i), item.Value)
		if from != none && !stayed[i] {
			c.add(here, func() Change { return c.move(here, from, i) })
		}
		c.compare(here, was, item.Value)
	}
}

// move describes a moved item. The text of one that is a plain value says which it is.
func (c *comparer) move(at place, from, to int) Change {
	change := Change{Kind: Moved, From: from + 1, To: to + 1}
	if item := at.items[len(at.items)-1]; !rawjson.IsObject(item) {
		change.Lead = c.gist(at, item)
	}
	return change
}

// match gives the old index of each updated item, and says which old items are kept.
// Items are matched by id, or else by value. One with neither match nor id counts
// as an edit of the item that follows its neighbour, if that too is left over.
func match(old, updated []rawjson.Item) (origins []int, kept []bool) {
	origins, kept = make([]int, len(updated)), make([]bool, len(old))
	key := func(item rawjson.Item) rawjson.Item {
		if item.ID != "" {
			item.Value = ""
		}
		return item
	}
	unmatched := make(map[rawjson.Item][]int, len(old))
	for i, item := range old {
		unmatched[key(item)] = append(unmatched[key(item)], i)
	}
	for i, item := range updated {
		origins[i] = none
		if same := unmatched[key(item)]; len(same) > 0 {
			origins[i], kept[same[0]], unmatched[key(item)] = same[0], true, same[1:]
		}
	}
	next := 0
	for i, item := range updated {
		if origins[i] == none && next < len(old) && !kept[next] && cmp.Or(item.ID, old[next].ID) == "" {
			origins[i], kept[next] = next, true
		}
		if origins[i] != none {
			next = origins[i] + 1
		}
	}
	return origins, kept
}

// longestRise marks a longest increasing subsequence of origins. Those items kept
// their order, so the fewest are said to have moved. Of two that swapped, it is the one that went up.
func longestRise(origins []int) []bool {
	// ends[n] is where the best subsequence of n+1 items so far ends.
	var ends []int
	previous := make([]int, len(origins))
	for i, origin := range origins {
		if origin == none {
			continue
		}
		n, _ := slices.BinarySearchFunc(ends, origin, func(end, origin int) int { return origins[end] - origin })
		if previous[i] = none; n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	marked := make([]bool, len(origins))
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i != none; i = previous[i] {
			marked[i] = true
		}
	}
	return marked
}
