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

// FollowUnseen is Follow for an edit such as replace_text, which changes strings without the
// caller writing them out. A caller who had seen the old string knows the new one, so each
// baseline takes in a new string only if it had the old one.
func (j *Judge) FollowUnseen(edit patch.Edit) {
	after, views := j.edit(j.Now, edit, j.Outline(edit.Value), -1, map[uint32]uint32{}), j.views()
	for i, view := range views {
		views[i] = outline.Reworded(view, j.Now, after, j.Recent())
	}
	j.KeyChanges = outline.AppendKeyChanges(slices.Clip(j.KeyChanges), j.Now, after)
	j.Now, j.Tested, j.Base, j.Held = after, views[tested], views[base], views[firstHeld:]
}
