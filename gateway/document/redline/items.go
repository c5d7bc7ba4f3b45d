package redline

import (
	"strconv"

	"github.com/resumegate/resumegate/gateway/document/pairing"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// compareItems notes the items of a list that were removed, added, moved or changed.
func (c *comparer) compareItems(at place, old, updated []rawjson.Item) {
	pairs := pairing.Match(old, updated, c.IDKey)
	for i, item := range old {
		if pairs.InNew[i] == pairing.None {
			c.compare(at.below(strconv.Itoa(i), item.Value), item.Value, "")
		}
	}
	unmoved := pairing.Unmoved(pairs.InOld)
	for i, item := range updated {
		from, was := pairs.InOld[i], ""
		if from != pairing.None {
			was = old[from].Value
		}
		if was == item.Value && unmoved[from] {
			continue
		}
		here := at.below(strconv.Itoa(i), item.Value)
		if from != pairing.None && !unmoved[from] {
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
