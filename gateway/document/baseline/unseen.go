package baseline

import (
	"slices"

	"github.com/resumegate/resumegate/gateway/document/outline"
	"github.com/resumegate/resumegate/gateway/document/patch"
)

// Saw reports whether Base has all of the value that is at a place now.
func (j *Judge) Saw(place patch.Place) bool {
	seen, now := j.descend(j.Base, place)
	return !seen.Is(outline.Partial) && seen.Hash == now.Hash
}

// FollowUnseen is Follow for an edit that only puts strings in the place of other values, where the
// caller did not write them but can work them out from the old ones. A view takes in each
// string whose old value it had, and else stays as it is.
func (j *Judge) FollowUnseen(edit patch.Edit) {
	after, views := j.edit(j.Now, edit, j.Outline(edit.Value), -1, map[uint32]uint32{}), j.views()
	for i, view := range views {
		views[i] = j.reworded(view, j.Now, after)
	}
	j.KeyChanges = appendKeyChanges(slices.Clip(j.KeyChanges), j.Now, after)
	j.Now, j.Tested, j.Base, j.Held = after, views[tested], views[base], views[firstHeld:]
}

// reworded returns a view with those differences between before and after whose old value it has.
// The two have the same members and items, in the same order.
func (j *Judge) reworded(view, before, after outline.Outline) outline.Outline {
	switch {
	case before.Hash == after.Hash:
		return view
	case view.Same(before) || !after.Is(outline.Kinds) && !view.Is(outline.Partial) && view.Hash == before.Hash:
		return after.InPlaceOf(view)
	case !view.Is(after.Flags & outline.Kinds):
		return view
	}
	children, found := outline.Align(view, before, j.Recent())
	old, now, changed := before.Children(), after.Children(), false
	for i, at := range found {
		if at < 0 {
			continue
		}
		if child := j.reworded(children[i], old[at], now[at]); child.Hash != children[i].Hash {
			if old[at].Key != now[at].Key {
				child.Key = now[at].Key
			}
			children[i], changed = child, true
		}
	}
	if !changed {
		return view
	}
	return view.With(children)
}

// appendKeyChanges appends the old and the new key of each item that has another in after.
func appendKeyChanges(changes []outline.KeyChange, before, after outline.Outline) []outline.KeyChange {
	if before.Hash == after.Hash {
		return changes
	}
	old := before.Children()
	for i, now := range after.Children() {
		if old[i].Key != now.Key {
			changes = append(changes, outline.KeyChange{old[i].Key, now.Key})
		}
		changes = appendKeyChanges(changes, old[i], now)
	}
	return changes
}
