// Package redline lists what differs between two states of a document, for a
// person to read: with names in place of pointers, and text in place of HTML.
package redline

import (
	"slices"

	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// maxChanges and maxBytes bound a list. It ends with the change that reaches either.
	maxChanges = 40
	maxBytes   = 12 << 10
)

// Rules say how to read one kind of document.
type Rules struct {
	// IDKey names the member that holds an item's id.
	IDKey string
	// HTML lists the fields that hold HTML.
	HTML rawjson.Patterns
	// Ignores reports whether a place is the product's own, and so no part of an edit.
	Ignores func(rawjson.Pointer) bool
	// Pairs, if set, is shared with other walks over the same edit.
	Pairs *rawjson.PairCache
}

// List is the changes, in the document's order.
type List struct {
	Changes []Change `json:"changes"`
	// More counts those that the limits left out.
	More int `json:"more,omitempty"`
}

// Kind is what happened to a value.
type Kind string

// The kinds of change. Formatted is HTML that differs, but reads the same.
const (
	Changed   Kind = "changed"
	Formatted Kind = "formatted"
	Added     Kind = "added"
	Removed   Kind = "removed"
	Moved     Kind = "moved"
)

// Change is one value that differs. All its strings are plain text.
type Change struct {
	Kind Kind `json:"kind"`
	// Where holds the last few names on the way to the value.
	Where []string `json:"where,omitempty"`
	// Runs are the stretch of text that differs. Lead and Tail are the text around it.
	Lead string `json:"lead,omitempty"`
	Runs []Run  `json:"runs,omitempty"`
	Tail string `json:"tail,omitempty"`
	// Cut means that Runs are only the start of that stretch.
	Cut bool `json:"cut,omitempty"`
	// From and To are a moved item's places, counted from 1.
	From int `json:"from,omitempty"`
	To   int `json:"to,omitempty"`
}

// Run is some words that stayed, and then those that were removed or added.
type Run struct {
	Same    string `json:"same,omitempty"`
	Removed string `json:"removed,omitempty"`
	Added   string `json:"added,omitempty"`
}

// Compare lists the changes from before to after. It enters only the values that differ.
func Compare(before, after string, rules Rules) List {
	c := comparer{Rules: rules, list: List{Changes: []Change{}}}
	c.compare(place{}, before, after)
	return c.list
}

type comparer struct {
	Rules
	list  List
	bytes int
}

// place is a value's path. items has, for each step, the item that it leads to, or "" for a member.
type place struct {
	path  rawjson.Pointer
	items []string
}

func (p place) below(token, item string) place {
	return place{p.path.Below(token), append(slices.Clip(p.items), item)}
}

// compare notes how a value differs. Either state may be "", for none.
func (c *comparer) compare(at place, old, updated string) {
	switch {
	case old == updated || c.Ignores(at.path):
	case rawjson.IsObject(old) && rawjson.IsObject(updated):
		for _, pair := range c.Pairs.Members(old, updated) {
			if pair.Old != pair.New && pair.Token != c.IDKey {
				c.compare(at.below(pair.Token, ""), pair.Old, pair.New)
			}
		}
	case rawjson.IsArray(old) && rawjson.IsArray(updated):
		c.compareItems(at, rawjson.Items(old, c.IDKey), rawjson.Items(updated, c.IDKey))
	case old == "":
		c.add(at, func() Change { return Change{Kind: Added, Runs: []Run{{Added: c.gist(at, updated)}}} })
	case updated == "":
		c.add(at, func() Change { return Change{Kind: Removed, Runs: []Run{{Removed: c.gist(at, old)}}} })
	case !rawjson.Equal(old, updated) && (!isBlank(old) || !isBlank(updated)):
		c.add(at, func() Change {
			if rawjson.IsString(old) && rawjson.IsString(updated) && c.HTML.Match(at.path) {
				return compareHTML(rawjson.Text(old), rawjson.Text(updated))
			}
			return narrow(c.text(at.path, old), c.text(at.path, updated))
		})
	}
}

func isBlank(value string) bool { return value == "null" || value == `""` }

// add lists a change or, past the limits, only counts it.
func (c *comparer) add(at place, describe func() Change) {
	if len(c.list.Changes) == maxChanges || c.bytes >= maxBytes {
		c.list.More++
		return
	}
	change := describe()
	change.Where = c.where(at)
	c.list.Changes = append(c.list.Changes, change)
	c.bytes += len(change.Lead) + len(change.Tail)
	for _, run := range change.Runs {
		c.bytes += len(`{"same":"","removed":"","added":""},`) + len(run.Same) + len(run.Removed) + len(run.Added)
	}
}
