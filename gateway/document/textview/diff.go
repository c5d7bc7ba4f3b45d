package textview

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/gateway/document/pairing"
	"github.com/resumegate/resumegate/gateway/document/words"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

const (
	// maxWhole is the length of the longest text that a change shows whole.
	maxWhole = 60
	// maxSummary and maxWords bound what a change shows of an item, and of a text's changed words.
	maxSummary = 300
	maxWords   = 2000
	// maxPathBytes bounds the paths of all changes, and so their number.
	maxPathBytes = 128 << 10
)

// Change is one way in which a second document differs from a first.
type Change struct {
	// Path is the place in the first. OtherPath is that in the second, if it is not the same.
	Path      string `json:"path,omitempty"`
	OtherPath string `json:"otherPath,omitempty"`
	// From and To are short values. Words has the changed words of a longer text.
	From  json.RawMessage `json:"from,omitempty"`
	To    json.RawMessage `json:"to,omitempty"`
	Words string          `json:"words,omitempty"`
	// Removed and Added sum up what only the first has, or only the second.
	Removed string `json:"removed,omitempty"`
	Added   string `json:"added,omitempty"`
	// Moved gives an item's index in each.
	Moved string `json:"moved,omitempty"`
	Note  string `json:"note,omitempty"`
}

// Comparison is how two documents differ.
type Comparison struct {
	Changes []Change
	// More counts the changes past a limit.
	More int
	// Rough means that some list had too many changed items to match them by their
	// words, so an edited one may be listed as removed and added.
	Rough bool
}

// differ collects a Comparison.
type differ struct {
	Rules
	ctx context.Context
	Comparison
	pathBytes int
	// sameItem holds the two ids of each item that was matched by content, so that references to it do not count as changed.
	sameItem map[[2]string]bool
}

// Diff lists how two documents differ, other than in ids. It stops early once ctx ends.
func (r Rules) Diff(ctx context.Context, first, second string) Comparison {
	d := differ{Rules: r, ctx: ctx, sameItem: map[[2]string]bool{}}
	d.compare(node{value: large.Hide(first)}, node{value: large.Hide(second)})
	d.Changes = slices.DeleteFunc(d.Changes, func(c Change) bool {
		return d.sameItem[[2]string{rawjson.Text(string(c.From)), rawjson.Text(string(c.To))}]
	})
	return d.Comparison
}

func (d *differ) compare(a, b node) {
	switch {
	case a.value == b.value || d.ctx.Err() != nil || isEmpty(a.value) && isEmpty(b.value):
	case rawjson.SameContainer(a.value, b.value) && rawjson.IsObject(a.value):
		for _, pair := range rawjson.PairMembers(a.value, b.value) {
			if pair.Token != d.IDKey {
				d.compare(a.member(pair.Token, pair.Old), b.member(pair.Token, pair.New))
			}
		}
	case rawjson.SameContainer(a.value, b.value):
		d.compareItems(a, b)
	case rawjson.Equal(a.value, b.value):
	case isEmpty(a.value):
		d.add(a, b, Change{Added: d.summary(b)})
	case isEmpty(b.value):
		d.add(a, b, Change{Removed: d.summary(a)})
	case !rawjson.IsString(a.value) || !rawjson.IsString(b.value):
		d.add(a, b, Change{From: []byte(rawjson.Abbreviate(a.value, maxSummary)), To: []byte(rawjson.Abbreviate(b.value, maxSummary))})
	default:
		d.compareTexts(a, b)
	}
}

func (d *differ) compareTexts(a, b node) {
	switch old, updated := d.reads(a), d.reads(b); {
	case old == updated:
		d.add(a, b, Change{Note: "Only the markup or spacing differs."})
	case max(len(old), len(updated)) <= maxWhole && !d.isHTML(a):
		d.add(a, b, Change{From: []byte(a.value), To: []byte(b.value)})
	default:
		d.add(a, b, Change{Words: clip.Text(changedWords(old, updated), maxWords)})
	}
}

func (d *differ) compareItems(first, second node) {
	a, b := d.children(first), d.children(second)
	pairs := pairing.Match(rawjson.Items(first.value, d.IDKey), rawjson.Items(second.value, d.IDKey), d.IDKey)
	d.Rough = d.Rough || pairs.Rough
	unmoved := pairing.Unmoved(pairs.InOld)
	for i, j := range pairs.InNew {
		if j == pairing.None {
			d.add(a[i], node{}, Change{Removed: d.summary(a[i])})
			continue
		} else if !unmoved[i] {
			d.add(a[i], b[j], Change{Moved: "from index " + strconv.Itoa(i) + " to " + strconv.Itoa(j), Note: words.First(d.summary(a[i]), maxWhole)})
		}
		if a[i].id != "" && b[j].id != "" && rawjson.ShortID(a[i].id) != a[i].id {
			d.sameItem[[2]string{a[i].id, b[j].id}] = true
		}
		d.compare(a[i], b[j])
	}
	for j, i := range pairs.InOld {
		if i == pairing.None {
			d.add(node{}, b[j], Change{Added: d.summary(b[j])})
		}
	}
}

// add adds a change. The zero node stands for an item that one document lacks.
func (d *differ) add(a, b node, change Change) {
	if d.pathBytes > maxPathBytes {
		d.More++
		return
	}
	if change.Path = a.short.String(); !slices.Equal(a.short, b.short) {
		change.OtherPath = b.short.String()
	}
	d.pathBytes += len(change.Path) + len(change.OtherPath)
	d.Changes = append(d.Changes, change)
}

// summary returns the texts in a value, by which a reader can tell what it is.
func (d *differ) summary(n node) string {
	var texts []string
	size := 0
	d.leaves(n, func(leaf node) {
		if size > maxSummary || len(leaf.path) > len(n.path) && d.Design.Match(leaf.path) {
			return
		}
		text := d.reads(leaf)
		if leaf.value == "true" && len(leaf.path) > len(n.path) {
			text = leaf.name() + " true"
		}
		if text != "" {
			texts, size = append(texts, text), size+len(text)
		}
	})
	return words.First(cmp.Or(strings.Join(texts, "; "), n.value), maxSummary)
}

// isEmpty reports whether a value is absent or filler.
func isEmpty(value string) bool { return value == "" || schema.IsFiller(value) }
