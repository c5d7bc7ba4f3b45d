package document

import (
	"strconv"

	"github.com/resumegate/resumegate/gateway/document/baseline"
	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

const (
	// maxValue bounds one value in a result.
	maxValue = 2 << 10
	// maxQuoted bounds all the values in one answer. After that each gets only its start.
	maxQuoted = 24 << 10
	// maxShownBytes bounds the places that a preview keeps as shown, each of which holds a copy of the document.
	maxShownBytes = 16 << 20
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
	// entries has an item of the result's "changes" for each edit. brief has only those
	// that tell the caller of a saved patch something, given that it can be undone.
	entries, brief []string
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

// add notes an edit, which the judge has yet to follow.
func (r *report) add(op operation, edit patch.Edit, judge *baseline.Judge) {
	c := change{op: op, path: edit.Place.IndexPath(), idPath: edit.Place.IDPath(), inserts: edit.Inserts()}
	if c.inserts {
		// The place names the item that was there, not the new one.
		c.idPath[len(c.idPath)-1] = rawjson.Item{ID: rawjson.Text(rawjson.Get(edit.Value, r.kind.rules.IDKey))}.Token(edit.Place.Last().Index)
	}
	if r.changes = append(r.changes, c); op.Op == patch.ReplaceText {
		return // It has one entry for all its edits.
	}
	asSeen := judge.AsSeen(edit.Place)
	if edit.Moving {
		r.movedFrom = asSeen // The move's second half reports it.
		return
	}
	old := r.quoter.member("old", edit.Old())
	if r.preview && edit.Old() != "" && old.Name == "old" && len(r.shown)*len(edit.Place.Document) < maxShownBytes {
		r.shown = append(r.shown, shownPart{place: edit.Place})
	}
	kind := text("op", op.Op)
	if edit.Source == nil && (op.Op == patch.Move || op.Op == patch.Copy) {
		kind = text("op", patch.Add) // It makes the array or object that the value goes into.
	}
	var put rawjson.Member
	switch {
	case edit.IsCopy():
		put = member("from", rawjson.Quote(op.From.String()))
	case edit.Source != nil:
		put = member("from", rawjson.Quote(r.movedFrom.String()))
	case r.preview:
		put = r.quoter.member("value", edit.Value)
	}
	path, note := member("path", rawjson.Quote(asSeen.String())), text("note", r.kind.unknownKeysNote(edit, op.part.Root))
	r.entries = append(r.entries, rawjson.Object(kind, path, old, put, note))
	if old = briefOld(old, edit, judge); old.Value != "" || note.Value != "" {
		r.brief = append(r.brief, rawjson.Object(kind, path, old, note))
	}
}

// briefOld returns as much of an edit's old value as helps a caller who can undo it: a short
// one whole, and the start of a longer one only if the caller has not seen it.
func briefOld(old rawjson.Member, edit patch.Edit, judge *baseline.Judge) rawjson.Member {
	switch {
	case old.Value == "" || schema.IsFiller(old.Value):
		return rawjson.Member{}
	case old.Name == "old" && len(old.Value) <= maxLabel:
		return old
	case judge.Saw(edit.Place):
		return rawjson.Member{}
	}
	return member("oldStart", rawjson.Abbreviate(large.Hide(edit.Old()), maxLabel))
}

// addEntry adds an item that every form of "changes" has.
func (r *report) addEntry(members ...rawjson.Member) {
	entry := rawjson.Object(members...)
	r.entries, r.brief = append(r.entries, entry), append(r.brief, entry)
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

// summary lists the changes and the ids that the gateway put into body, and counts the
// defaults. filled counts the members that the upstream added.
func (d *draft) summary(body string, filled int, canUndo bool) []rawjson.Member {
	var members []rawjson.Member
	if !d.report.preview {
		members = append(members, member("applied", strconv.Itoa(len(d.report.entries))))
	}
	entries := d.report.entries
	if canUndo {
		entries = d.report.brief
	}
	if len(entries) > 0 || d.report.preview {
		members = append(members, member("changes", rawjson.Array(entries)))
	}
	if ids := d.assignedIDs(body); len(ids) > 0 {
		members = append(members, member("ids", rawjson.Object(ids...)))
	}
	if filled += d.completer.Filled; filled > 0 {
		members = append(members, member("filled", strconv.Itoa(filled)))
	}
	return members
}

// assignedIDs returns the id of each new item that still exists, named by its path with indices.
// They are in full, since a caller may have to write one into the document, as a reference.
func (d *draft) assignedIDs(body string) (ids []rawjson.Member) {
	idKey, paths := d.kind.rules.IDKey, d.completer.Assigned
	locator, listed := patch.NewLocator(body, idKey), map[string]bool{}
	for _, path := range paths[:min(len(paths), patch.MaxOperations)] {
		place := locator.Locate(path.Below(idKey))
		if place.Value() == "" {
			continue
		}
		if name := d.judge.AsSeen(place.Parent()).String(); !listed[name] {
			listed[name] = true
			ids = append(ids, member(name, rawjson.Abbreviate(large.Hide(place.Value()), maxValue)))
		}
	}
	return ids
}
