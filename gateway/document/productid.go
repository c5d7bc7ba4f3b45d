package document

import (
	"slices"

	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/document/outline"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// change returns the draft as it is sent, with no ids where the product assigns them.
func (d *draft) change() source.Change {
	change := source.Change{Base: d.base.Snapshot, Body: d.completer.WithoutProductIDs(d.base.Body, d.body), Overtaken: retakeIfOvertaken}
	if d.lacksIDs = change.Body != d.body; d.lacksIDs {
		// The patch's own operations hold those ids, so others are derived from its result.
		idKey := d.kind.rules.IDKey
		d.resolved, d.tests = nil, nil
		editor := patch.Editor{Document: d.base.Body, IDKey: idKey, Restoring: true, After: func(edit patch.Edit) { d.resolve(edit) }}
		for _, op := range patch.Invert(change.Body, d.base.Body, d.base.Body, idKey, nil) {
			_ = editor.Apply(op) // Invert's operations apply to its last document.
		}
	}
	change.Operations = d.resolved
	return change
}

// takeStoredIDs gives the draft's items the ids that the product stored them under. From
// here on the draft is as if the patch had made those, for its result, baselines and undo.
func (d *draft) takeStoredIDs(stored loaded) {
	if stored.Snapshot == nil && (d.lacksIDs || len(d.kind.options.Config.Children) > 0 || !d.hasOwnID(d.body)) {
		d.completer.Assigned = nil // The product may have given others.
	}
	if stored.Snapshot == nil || stored.outline.Hash == d.judge.Now.Hash {
		return
	}
	rules := d.kind.rules
	body := rules.WithStoredIDs(d.base.Body, d.body, stored.Body)
	if body == d.body {
		return
	}
	before, after := patch.NewLocator(d.body, rules.IDKey), patch.NewLocator(body, rules.IDKey)
	for i, path := range d.completer.Assigned {
		d.completer.Assigned[i] = after.Locate(before.Locate(path).IndexPath()).IDPath()
	}
	// With no id to pair items by, Diff goes by index, and so finds just the ids that changed.
	j := &d.judge
	for _, id := range rawjson.Diff(d.body, body, "") {
		item := id.Path[:len(id.Path)-1]
		d.completer.Assigned = append(d.completer.Assigned, after.Locate(item).IDPath())
		if len(item) > 1 {
			d.newIDs = append(d.newIDs, history.NewID{Array: j.Name(item[len(item)-2]), Old: j.ID(rawjson.Text(id.Old)), New: j.ID(rawjson.Text(id.New))})
		}
	}
	sent, renamed := j.Now, j.Outline(body)
	j.Base, j.Held = withKeys(j.Base, sent, renamed, j.Recent()), slices.Clone(j.Held)
	for i, held := range j.Held {
		j.Held[i] = withKeys(held, sent, renamed, j.KeyChanges)
	}
	d.body, j.Now, d.edits = body, renamed, nil
}

// withKeys returns a view of sent as a view of renamed, which differs from sent only in its items' ids.
func withKeys(view, sent, renamed outline.Outline, keyChanges []outline.KeyChange) outline.Outline {
	switch {
	case sent.Hash == renamed.Hash:
		return view
	case view.Hash == sent.Hash:
		return renamed.InPlaceOf(view)
	case !view.Is(outline.Kinds):
		return view
	}
	children, found := outline.Align(view, sent, keyChanges)
	old, now := sent.Children(), renamed.Children()
	for i, at := range found {
		// An item keeps its index, and a member its name.
		to := at
		if at >= 0 && sent.Is(outline.Object) {
			to = renamed.Find(old[at].Key)
		}
		if to >= 0 && old[at].Hash != now[to].Hash {
			children[i] = withKeys(children[i], old[at], now[to], keyChanges)
			children[i].Key = now[to].Key
		}
	}
	return view.With(children)
}

// withNewIDs returns the baseline of an undo with the ids that its items have now, where
// a later undo has put them back under new ones. idName is the key of an item's id member.
func withNewIDs(seen, now outline.Outline, newIDs []history.NewID, idName uint32) outline.Outline {
	if len(newIDs) == 0 || seen.Hash == now.Hash || !seen.Is(outline.Kinds) {
		return seen
	}
	present := map[uint32]outline.Outline{}
	for _, child := range now.Children() {
		present[child.Key] = child
	}
	children := seen.Children()
	for i, child := range children {
		key := child.Key
		if _, stayed := present[key]; !stayed && seen.Is(outline.Array) {
			for _, id := range newIDs {
				if id.Array == seen.Key && id.Old == key {
					key = id.New
				}
			}
		}
		switch match, found := present[key]; {
		case !found:
		case seen.Is(outline.Object) && key == idName && seen.Key != now.Key:
			children[i] = match
		default:
			children[i] = withNewIDs(child, match, newIDs, idName)
			children[i].Key = key
		}
	}
	return seen.With(children)
}
