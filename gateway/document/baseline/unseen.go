package baseline

import (
	"github.com/resumegate/resumegate/gateway/document/outline"
	"github.com/resumegate/resumegate/gateway/document/patch"
)

// Saw reports whether Base has all of the value that is at a place now.
func (j *Judge) Saw(place patch.Place) bool { return j.has(j.Base, place) }

func (j *Judge) has(view outline.Outline, place patch.Place) bool {
	seen, now := j.descend(view, place)
	return !seen.Is(outline.Partial) && seen.Hash == now.Hash
}

// FollowUnseen is Follow for a replacement whose new value the caller did not write, but
// can work out from the old one. A view that did not have the old value stays as it is.
func (j *Judge) FollowUnseen(edit patch.Edit) {
	before := j.views()
	saw := make([]bool, len(before))
	for i, view := range before {
		saw[i] = j.has(view, edit.Place)
	}
	j.Follow(edit)
	views := j.views()
	for i := range views {
		if !saw[i] {
			views[i] = before[i]
		}
	}
	j.Tested, j.Base, j.Held = views[tested], views[base], views[firstHeld:]
}
