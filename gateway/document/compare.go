package document

import (
	"slices"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// maxStored bounds the differences that a result lists.
const maxStored = 40

// comparison is how the stored document differs from the one that was sent.
type comparison struct {
	// filled counts the members that the upstream added, and altered lists all other differences.
	filled  int
	altered []string
	note    string
}

// compare finds what the upstream did not store as it was sent. reread means that
// stored is from a later read and not the write's reply, so it may hold others' edits.
func (d *draft) compare(stored loaded, reread bool) (c comparison) {
	if stored.Snapshot == nil {
		return comparison{note: "It was saved, but could not be read back. Read it to get its version."}
	}
	diffs, quoter := d.differences(stored.Body), &d.report.quoter
	locator, base := patch.NewLocator(stored.Body, d.kind.rules.IDKey), patch.NewLocator(d.base.Body, d.kind.rules.IDKey)
	var more string
	for _, diff := range diffs {
		place, before := locator.Locate(diff.Path), base.Locate(diff.Path)
		kept := diff.Old == "" && before.Value() != ""
		// Nobody else has had the time to add a member to a value that this patch made.
		if diff.Old == "" && !kept && !place.Last().InArray() && (!reread || len(before.Steps) < len(diff.Path)) {
			c.filled++
			continue
		} else if len(c.altered) == maxStored {
			more = " There are more differences than these: read it again."
			continue
		}
		path, value := d.judge.AsSeen(place).String(), quoter.member("value", diff.New)
		var removed rawjson.Member
		if kept {
			removed = member("removed", "false")
		} else if diff.New == "" {
			value = member("dropped", "true")
		}
		c.altered = append(c.altered, rawjson.Object(member("path", rawjson.Quote(path)), quoter.member("sent", diff.Old), value, removed))
	}
	if len(c.altered) > 0 && reread {
		c.note = "It now differs from what was sent: see stored. The product changed it, or someone edited it since."
	} else if len(c.altered) > 0 {
		c.note = "The product did not store all of it as sent: see stored."
	}
	c.note += more
	return c
}

// differences lists how the stored document differs from the one that was sent.
func (d *draft) differences(stored string) (diffs []rawjson.Difference) {
	all := rawjson.Diff(d.body, stored, d.kind.rules.IDKey)
	// Losses come first, so that the limit cuts off only additions.
	slices.SortStableFunc(all, func(a, b rawjson.Difference) int { return min(len(b.Old), 1) - min(len(a.Old), 1) })
	base, schemaAt := patch.NewLocator(d.base.Body, d.kind.rules.IDKey), d.kind.rules.AtMany()
	for _, diff := range all {
		// The version is the product's own to change. So is a protected field that the patch left alone.
		before := base.Locate(diff.Path)
		if own := d.kind.api.IsVersion(diff.Path) || diff.Old != "" && before.Value() == diff.Old && d.kind.rules.Protects(schemaAt(before), diff.Path); !own {
			diffs = append(diffs, diff)
		}
	}
	return diffs
}
