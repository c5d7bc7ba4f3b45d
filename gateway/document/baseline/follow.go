package baseline

import (
	"slices"

	"github.com/resumegate/resumegate/gateway/document/outline"
	"github.com/resumegate/resumegate/gateway/document/patch"
)

// change is one change to a view, at the end of a path.
type change struct {
	// apply changes the children that the view has of now. found aligns them with
	// now's, and at is the one that the path's last step names, or -1.
	apply func(children []outline.Outline, found []int, at int, now outline.Outline) []outline.Outline
	// clearFlags are the flags that an item loses if the path names it by its index.
	clearFlags outline.Flags
	// keys has the new key of each item with no id on the path. The change to Now fills it in.
	keys map[uint32]uint32
}

// update returns a view with a change made, and makes the outlines on the way to it.
func (j *Judge) update(seen, now outline.Outline, steps []patch.Step, c change) outline.Outline {
	if !seen.Is(now.Flags & outline.Kinds) {
		var items []outline.Outline
		if now.Is(outline.Array) && seen.Is(outline.Partial) {
			for _, item := range now.Children() {
				items = append(items, outline.Outline{Flags: outline.Partial | outline.Unplaced, Key: item.Key})
			}
		}
		seen.Flags = seen.Flags&^outline.Kinds | now.Flags&outline.Kinds
		seen = seen.With(items)
	}
	children, found := outline.Align(seen, now, j.Recent())
	position, at := j.position(now, steps[0]), -1
	if position >= 0 {
		at = slices.Index(found, position)
	}
	if at == position && steps[0].ByIndex {
		children[at].Flags &^= c.clearFlags
	}
	if len(steps) == 1 {
		return seen.With(c.apply(children, found, at, now))
	}
	present := now.Child(position)
	if at < 0 {
		at, children = len(children), append(children, outline.Outline{Flags: seen.Flags&outline.Partial | outline.Unplaced, Key: present.Key})
	}
	children[at] = j.update(children[at], present, steps[1:], c)
	if c.keys != nil && now.Is(outline.Array) && present.Key == present.Hash {
		if _, known := c.keys[present.Key]; !known {
			c.keys[present.Key] = children[at].Hash
		}
		children[at].Key = c.keys[present.Key]
	}
	return seen.With(children)
}

// Follow takes an edit that was applied into Now and every baseline, or a test that passed into Tested.
func (j *Judge) Follow(edit patch.Edit) {
	if edit.Op == patch.Test {
		j.Tested = j.See(j.Tested, edit.Place.Identified(j.IDKey))
		return
	}
	var value outline.Outline
	if edit.Op != patch.Remove {
		value = j.Outline(edit.Value)
	}
	keys := map[uint32]uint32{}
	after, views := j.edit(j.Now, edit, value, -1, keys), j.views()
	moving := make([]outline.Outline, len(views))
	for i, view := range views {
		put, index := value, -1
		switch {
		case edit.Moving:
			moving[i], _ = j.descend(view, edit.Place)
		case edit.Source != nil && !edit.IsCopy():
			put = j.moving[i].InPlaceOf(value) // To move a value does not show it.
		case edit.Source != nil:
			if seen, now := j.descend(view, *edit.Source); seen.Is(outline.Partial) || seen.Hash != now.Hash {
				put = outline.Unknown.InPlaceOf(value) // Nor does a copy.
			}
		}
		if i == base {
			index = j.asked
		}
		switch {
		case i == tested && view.Same(outline.Unknown):
		case edit.Source == nil && view.Same(j.Now):
			views[i] = after
		case i > base && edit.Source == nil && (j.asked < 0 || !edit.Inserts()) && view.Same(j.Base):
			views[i] = views[base]
		default:
			views[i] = j.edit(view, edit, put, index, keys)
		}
	}
	for from, to := range keys {
		j.KeyChanges = append(slices.Clip(j.KeyChanges), outline.KeyChange{from, to})
	}
	j.Now, j.Tested, j.Base, j.Held, j.moving = after, views[tested], views[base], views[firstHeld:], moving
}

// edit makes an edit in one view. An item is inserted at index, or given -1 before the item that follows it now.
func (j *Judge) edit(view outline.Outline, edit patch.Edit, value outline.Outline, index int, keys map[uint32]uint32) outline.Outline {
	if len(edit.Place.Steps) == 0 {
		return value
	}
	last := edit.Place.Last()
	return j.update(view, j.Now, edit.Place.Steps, change{keys: keys, apply: func(children []outline.Outline, _ []int, at int, now outline.Outline) []outline.Outline {
		if now.Is(outline.Object) {
			value.Key = j.Name(last.Token)
			at = slices.IndexFunc(children, func(child outline.Outline) bool { return child.Key == value.Key })
		}
		switch {
		case edit.Inserts() && 0 <= index && index <= len(children):
			return slices.Insert(children, index, value)
		case at < 0 && edit.Op == patch.Remove:
			return children
		case at < 0:
			return append(children, value)
		case edit.Op == patch.Remove:
			return slices.Delete(children, at, at+1)
		case edit.Inserts():
			return slices.Insert(children, at, value)
		case now.Is(outline.Array) && now.Child(last.Index).Key != value.Key:
			keys[now.Child(last.Index).Key] = value.Key
		}
		value.Flags |= children[at].Flags & outline.Position
		return slices.Replace(children, at, at+1, value)
	}})
}

// See returns a view to which the value at a place of Now has been shown.
func (j *Judge) See(view outline.Outline, place patch.Place) outline.Outline {
	if len(place.Steps) == 0 {
		return j.Now
	}
	return j.update(view, j.Now, place.Steps, change{clearFlags: outline.Position, apply: func(children []outline.Outline, _ []int, at int, now outline.Outline) []outline.Outline {
		value := now.Child(j.position(now, place.Last()))
		if at < 0 {
			value.Flags |= outline.Unplaced
			return append(children, value)
		}
		return slices.Replace(children, at, at+1, value.InPlaceOf(children[at]))
	}})
}

// SeeOrder returns a view to which it has been shown which items an array of Now
// has, from one index up to another.
func (j *Judge) SeeOrder(view outline.Outline, array patch.Place, from, to int) outline.Outline {
	steps := append(slices.Clip(array.Steps), patch.Step{Index: -1})
	return j.update(view, j.Now, steps, change{clearFlags: outline.Position, apply: func(children []outline.Outline, found []int, _ int, now outline.Outline) []outline.Outline {
		items := now.Children()
		for i, item := range items {
			items[i] = outline.Outline{Flags: outline.Partial, Key: item.Key}
			if i < from || i >= to {
				items[i].Flags |= outline.Unplaced
			}
		}
		for i, at := range found {
			if at >= 0 {
				items[at] = children[i].InPlaceOf(items[at])
			}
		}
		return items
	}})
}

// Rebase returns a view that takes in what the upstream changed as it stored a
// write: the differences between sent and stored. Those count as the caller's own.
func Rebase(view, sent, stored outline.Outline) outline.Outline {
	if sent.Hash == stored.Hash || view.Hash != sent.Hash && !view.Is(outline.Kinds) {
		return view
	} else if view.Hash == sent.Hash {
		return stored.InPlaceOf(view)
	}
	children, inSent := outline.Align(view, sent, nil)
	sentChildren, inStored := outline.Align(sent, stored, nil)
	storedChildren := stored.Children()
	for i, at := range inSent {
		if at >= 0 && inStored[at] >= 0 {
			children[i] = Rebase(children[i], sentChildren[at], storedChildren[inStored[at]])
		}
	}
	return view.With(children)
}

// MarkShifts returns after, a view as the credential's own write left it, with
// mark on each item whose index named another item in before. It reports whether there is one.
func MarkShifts(before, after outline.Outline, mark outline.Flags, keyChanges []outline.KeyChange) (_ outline.Outline, shifted bool) {
	if before.Hash == after.Hash && !before.Is(outline.Partial) {
		return before.InPlaceOf(after), false
	} else if !before.Is(after.Flags & outline.Kinds) {
		return after, false
	}
	old, found := outline.Align(before, after, keyChanges)
	children := after.Children()
	for i, at := range found {
		if inside := false; at >= 0 {
			children[at], inside = MarkShifts(old[i], children[at], mark, keyChanges)
			shifted = shifted || inside
		}
	}
	for i := 0; i < len(children) && after.Is(outline.Array); i++ {
		if i < len(old) && (found[i] == i || old[i].Key == children[i].Key) {
			children[i].Flags |= old[i].Flags & outline.Position
		} else if i < len(old) || before.Is(outline.Shrunk) {
			children[i].Flags, shifted = children[i].Flags|mark, true
		}
	}
	if len(children) < len(old) || before.Is(outline.Shrunk) {
		after.Flags |= outline.Shrunk
	}
	return after.With(children), shifted
}
