package pairing

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/resumegate/resumegate/gateway/document/htmltext"
	"github.com/resumegate/resumegate/gateway/document/words"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// minLikeness is the share of their words that two items must have in common to count as one that was edited.
	minLikeness = 0.5
	// maxCompared bounds the pairs of items in one list whose words are compared.
	maxCompared = 10_000
	// An item is known by its first maxWords different words, from the first maxText bytes of each of its texts.
	maxWords = 300
	maxText  = 4 << 10
)

// wordSet holds the words of the item at an index.
type wordSet struct {
	index int
	words map[string]bool
}

// pairAlike pairs the items that are left, the most alike first.
func (p *Pairs) pairAlike(old, updated []rawjson.Item, idKey string) {
	left, right := unpaired(p.InNew), unpaired(p.InOld)
	if p.Rough = len(left)*len(right) > maxCompared; p.Rough || len(left)*len(right) == 0 {
		return
	}
	for i := range left {
		left[i].collect(old[left[i].index].Value, idKey)
	}
	for j := range right {
		right[j].collect(updated[right[j].index].Value, idKey)
	}
	type candidate struct {
		i, j     int
		likeness float64
	}
	var candidates []candidate
	for _, a := range left {
		for _, b := range right {
			shared := 0
			for word := range a.words {
				if b.words[word] {
					shared++
				}
			}
			if likeness := 2 * float64(shared) / float64(max(1, len(a.words)+len(b.words))); likeness >= minLikeness {
				candidates = append(candidates, candidate{a.index, b.index, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(y.likeness, x.likeness) })
	for _, c := range candidates {
		p.pair(c.i, c.j)
	}
}

// unpaired returns an empty set for each item that has no pair.
func unpaired(inOther []int) (sets []wordSet) {
	for index, other := range inOther {
		if other == None {
			sets = append(sets, wordSet{index: index})
		}
	}
	return sets
}

// collect adds the words in a value, other than those of ids and of HTML's tags.
func (s *wordSet) collect(value, idKey string) {
	if s.words == nil {
		s.words = map[string]bool{}
	}
	for name, child := range rawjson.Children(value) {
		if name != idKey && len(s.words) < maxWords {
			s.collect(child, idKey)
		}
	}
	text := clip.Text(rawjson.Text(value), maxText)
	if strings.Contains(text, "</") {
		text = htmltext.Read(text).Plain
	}
	for _, word := range words.Split(strings.ToLower(text)) {
		if len(s.words) < maxWords && strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) }) {
			s.words[word] = true
		}
	}
}
