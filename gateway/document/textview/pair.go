package textview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// minLikeness is the share of their words that two items must have in common to count as one that was edited.
	minLikeness = 0.5
	// maxCompared bounds the pairs of items in one list whose words are compared.
	maxCompared = 10_000
)

// pairItems returns, for each item of a, the index of the same item in b or -1. Items
// are the same if they have the same id, or else the same content, or else much of it.
func (d *differ) pairItems(a, b []node) []int {
	pairs, taken := slices.Repeat([]int{-1}, len(a)), make([]bool, len(b))
	for _, key := range []func(node) string{func(n node) string { return n.id }, d.content} {
		free := map[string][]int{}
		for j, item := range b {
			if !taken[j] {
				k := key(item)
				free[k] = append(free[k], j)
			}
		}
		for i, item := range a {
			if pairs[i] >= 0 {
				continue
			}
			if k := key(item); k != "" && len(free[k]) > 0 {
				pairs[i], taken[free[k][0]], free[k] = free[k][0], true, free[k][1:]
			}
		}
	}
	d.pairAlike(a, b, pairs, taken)
	return pairs
}

// content returns what two items share if they differ only in ids.
func (d *differ) content(item node) string { return rawjson.Digest(d.withoutIDs(item.value)) }

func (d *differ) withoutIDs(value string) string {
	if !rawjson.IsContainer(value) {
		return value
	}
	return rawjson.Rewrite(value, func(token, child string) string {
		if token == d.IDKey {
			return ""
		}
		return d.withoutIDs(child)
	})
}

// pairAlike pairs the items that are left, the most alike first.
func (d *differ) pairAlike(a, b []node, pairs []int, taken []bool) {
	left, right := d.wordSets(a, func(i int) bool { return pairs[i] < 0 }), d.wordSets(b, func(j int) bool { return !taken[j] })
	if len(left)*len(right) > maxCompared {
		d.Rough = true
		return
	}
	type candidate struct {
		i, j     int
		likeness float64
	}
	var candidates []candidate
	for i, words := range left {
		for j, others := range right {
			shared := 0
			for word := range words {
				if others[word] {
					shared++
				}
			}
			if likeness := 2 * float64(shared) / float64(max(1, len(words)+len(others))); likeness >= minLikeness {
				candidates = append(candidates, candidate{i, j, likeness})
			}
		}
		if d.ctx.Err() != nil {
			return
		}
	}
	slices.SortFunc(candidates, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(y.likeness, x.likeness), x.i-y.i, x.j-y.j)
	})
	for _, c := range candidates {
		if pairs[c.i] < 0 && !taken[c.j] {
			pairs[c.i], taken[c.j] = c.j, true
		}
	}
}

// wordSets returns the words of each chosen item, by its index.
func (d *differ) wordSets(items []node, chosen func(int) bool) map[int]map[string]bool {
	sets := map[int]map[string]bool{}
	for i, item := range items {
		if !chosen(i) {
			continue
		}
		sets[i] = map[string]bool{}
		d.leaves(item, func(n node) {
			for _, found := range word.FindAllString(d.reads(n), -1) {
				sets[i][strings.ToLower(strings.TrimSpace(found))] = true
			}
		})
	}
	return sets
}
