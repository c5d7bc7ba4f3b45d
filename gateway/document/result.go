package document

import (
	"slices"

	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// maxValue bounds one value in a result.
	maxValue = 2 << 10
	// maxQuoted bounds all the values in one answer. After that each gets only its start.
	maxQuoted = 24 << 10
)

// quoter keeps the values that one answer quotes within maxQuoted.
type quoter struct{ used int }

// quote returns a value with stand-ins for what is large in it or, if that is too
// long, a string with its start.
func (q *quoter) quote(value string, limit int) (quoted string, whole bool) {
	value = large.Hide(value)
	quoted = rawjson.Abbreviate(value, max(maxLabel, min(limit, maxQuoted-q.used)))
	q.used += len(quoted)
	return quoted, quoted == value
}

// member returns a member that holds a value. If that had to be cut, its name says so.
func (q *quoter) member(name, value string) rawjson.Member {
	quoted, whole := q.quote(value, maxValue)
	if !whole {
		name += "Start"
	}
	return member(name, quoted)
}

// report collects what a patch changes, edit by edit, for its result.
type report struct {
	kind    *Type
	preview bool
	changes []change
	// entries are the items of the result's "changes".
	entries []string
	// shown holds the places whose old value a preview shows in full.
	shown     []shownPart
	movedFrom rawjson.Pointer
	quoter    quoter
}

// change says where an operation changed the document.
type change struct {
	op operation
	// path names items by index, and idPath by id where they have one.
	path, idPath rawjson.Pointer
	inserts      bool
}

// add notes an edit. asSeen is its path with the indices that the caller knows.
func (r *report) add(op operation, edit patch.Edit, asSeen rawjson.Pointer) {
	c := change{op: op, path: edit.Place.IndexPath(), idPath: edit.Place.IDPath(), inserts: edit.Inserts()}
	if c.inserts {
		// The place names the item that was there, not the new one.
		c.idPath[len(c.idPath)-1] = rawjson.Item{ID: rawjson.Text(rawjson.Get(edit.Value, r.kind.rules.IDKey))}.Token(edit.Place.Last().Index)
	}
	if r.changes = append(r.changes, c); edit.Moving {
		r.movedFrom = asSeen // The move's second half reports it.
		return
	}
	old := r.quoter.member("old", edit.Old())
	if r.preview && edit.Old() != "" && old.Name == "old" {
		r.shown = append(r.shown, shownPart{place: edit.Place})
	}
	kind := op.Op
	if edit.Source == nil && (kind == patch.Move || kind == patch.Copy) {
		kind = patch.Add // It makes the array or object that the value goes into.
	}
	entry := []rawjson.Member{text("op", kind), member("path", rawjson.Quote(asSeen.String())), old}
	if edit.Source != nil {
		from := r.movedFrom
		if edit.IsCopy() {
			from = op.From
		}
		entry = append(entry, member("from", rawjson.Quote(from.String())))
	} else if r.preview {
		entry = append(entry, r.quoter.member("value", edit.Value))
	}
	entry = append(entry, text("note", r.kind.unknownKeysNote(edit, op.part.Root)))
	r.entries = append(r.entries, rawjson.Object(entry...))
}

// showsWhole reports whether the result holds the whole document. One that is
// too large is left out, or the result would be withheld and its version with it.
func (e *edit) showsWhole(d *draft) bool {
	return e.request.Whole && e.kind.fits(len(d.body)-large.Size(d.body)+maxQuoted)
}

// outcome puts the id, version and base before a result's members, and body after them
// if it was asked for. snapshot is nil if a saved document could not be read back.
func (e *edit) outcome(d *draft, snapshot *source.Snapshot, body, base string, members []rawjson.Member) (outcome Outcome) {
	if snapshot != nil {
		outcome.Version = snapshot.Version
	}
	heading := []rawjson.Member{text("id", e.document.id), member("version", rawjson.Quote(outcome.Version)), text("base", base)}
	if e.showsWhole(d) {
		if snapshot != nil {
			heading = e.kind.appendFields(heading, snapshot)
		}
		members = append(members, member("data", large.Hide(body)))
	}
	outcome.Result = rawjson.AppendObject(nil, append(heading, members...)...)
	return outcome
}

// summary lists the changes, and the ids and defaults that the gateway put into
// body. filled are the members that the upstream added.
func (d *draft) summary(body string, filled []rawjson.Member) []rawjson.Member {
	members := []rawjson.Member{member("changes", rawjson.Array(d.report.entries))}
	locator := patch.NewLocator(body, d.kind.rules.IDKey)
	if ids := d.valuesAt(locator, d.completer.Assigned, d.kind.rules.IDKey); len(ids) > 0 {
		members = append(members, member("ids", rawjson.Object(ids...)))
	}
	if filled = append(d.valuesAt(locator, d.completer.Filled), filled...); len(filled) > 0 {
		members = append(members, member("filled", rawjson.Object(filled...)))
	}
	return members
}

// valuesAt returns a member for each path that still exists: its name is the path
// with indices, and its value is the one at, or below, that path.
func (d *draft) valuesAt(locator *patch.Locator, paths []rawjson.Pointer, below ...string) []rawjson.Member {
	var values []rawjson.Member
	listed := map[string]bool{}
	for _, path := range paths[:min(len(paths), patch.MaxOperations)] {
		place := locator.Locate(slices.Concat(path, below))
		if place.Value() == "" {
			continue
		}
		if name := d.judge.AsSeen(place.Prefix(len(path))).String(); !listed[name] {
			listed[name] = true
			values = append(values, member(name, rawjson.Abbreviate(large.Hide(place.Value()), maxValue)))
		}
	}
	return values
}
