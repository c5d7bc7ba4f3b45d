package document

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/resumegate/resumegate/gateway/document/baseline"
	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/document/outline"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/store"
)

// This file keeps a credential's baselines up to date: what reads and writes add
// to them, and what a patch takes from them.

// recordRead stores the baseline of a read that showed these places, or given
// none the whole document, and returns its name.
//
// The credential then holds it. The baselines that it held before are retired if
// only its own writes have changed the document since. A read of parts adds to
// those instead, since it does not show all that they did.
func (h *handle) recordRead(ctx context.Context, now outline.Outline, places []patch.Place) (name string, err error) {
	judge := baseline.Judge{Hasher: h.history.Hasher, Now: now}
	see := func(view outline.Outline) outline.Outline {
		for _, place := range places {
			view = judge.See(view, place)
		}
		return view
	}
	shown, digest := now, now.Hash
	if places != nil {
		shown = see(outline.Unknown)
		digest = judge.Digest(shown)
	}
	isRepeat := func(state history.State) bool { return state.Hash == now.Hash && state.LastRead.Shown == digest }
	// A read that repeats the last one needs no write. One of a whole document that this node had
	// not cached is often new, so it goes straight to the commit, which makes the same check.
	checksFirst := places != nil || !h.missedCache
	if checksFirst {
		if state, err := h.history.State(ctx); err != nil || isRepeat(state) {
			return state.LastRead.Name, storeError(err)
		}
	}
	isCurrent := func(held history.Held) bool { return held.Name != "" && held.Hash == now.Hash }
	var addTo history.Held
	var before history.Baseline
	var after outline.Outline
	if places != nil {
		// Reads of parts often come together, and each must add to what the last one left.
		release, err := h.history.Lock(ctx)
		if err != nil {
			return "", storeError(err)
		}
		defer release()
		state, err := h.history.State(ctx)
		if err != nil {
			return "", storeError(err)
		}
		if i := slices.IndexFunc(state.Held, isCurrent); i >= 0 {
			if before, err = h.history.Baseline(ctx, state.Held[i].Name); err == nil {
				addTo, after = state.Held[i], see(before.Outline)
			}
		}
	}
	err = h.history.Commit(ctx, func(c *history.Change) {
		if name, c.Abandoned = c.LastRead.Name, isRepeat(c.State); c.Abandoned {
			return
		}
		name, c.Hash = c.PutBaseline(c.Baseline(shown)), now.Hash
		c.Read(name, digest)
		if places == nil {
			c.Held = slices.DeleteFunc(c.Held, isCurrent)
		}
		i := slices.IndexFunc(c.Held, func(held history.Held) bool { return held.Name != "" && held.Name == addTo.Name })
		if i < 0 {
			c.Hold(name, now.Hash)
		} else if !after.Same(before.Outline) {
			c.Held[i].Name, c.Held[i].Expires = c.PutBaseline(c.Baseline(after)), c.Expires
		}
	})
	if err != nil && !checksFirst {
		// A repeated read must work even while the store takes no writes.
		if state, readErr := h.history.State(ctx); readErr == nil && isRepeat(state) {
			return state.LastRead.Name, nil
		}
	}
	return name, storeError(err)
}

// seen is what a caller has seen of a document as its patch starts.
type seen struct {
	state history.State
	// held has the outline of each of state.Held.
	held []outline.Outline
	// base is the baseline that the patch names or, if it is not named, what the
	// caller has certainly seen.
	base  history.Baseline
	named bool
}

// recall loads the credential's baselines, and the one of that name unless it is "".
func (h *handle) recall(ctx context.Context, state history.State, name string) (*seen, error) {
	s := &seen{state: state, base: state.Baseline(outline.Unknown), named: name != ""}
	for _, held := range state.Held {
		// One that is lost stays the zero outline, which agrees with nothing.
		view, err := h.history.Baseline(ctx, held.Name)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, storeError(err)
		}
		if s.held = append(s.held, view.Outline); s.named && held.Name == name && err == nil {
			s.base = view
		}
	}
	switch {
	case s.base.Is(outline.Kinds):
	case s.named:
		var err error
		if s.base, err = h.history.Baseline(ctx, name); errors.Is(err, store.ErrNotFound) {
			return nil, patchError([]Problem{{Message: fmt.Sprintf(
				"That base has expired, or is not one of this %s. Read it again, and use the base of that read.", h.kind.options.Name)}})
		} else if err != nil {
			return nil, storeError(err)
		}
	case len(s.held) == 1 && !state.Held[0].Shifted && s.held[0].Is(outline.Kinds):
		// Whichever of the credential's chats is calling, it has read this.
		s.base.Outline = s.held[0]
	}
	if len(s.held) == 0 {
		// A credential that has read nothing still knows what it writes.
		s.held = []outline.Outline{outline.Unknown}
	}
	return s, nil
}

// judge returns the judge of a patch to the present document.
func (s *seen) judge(hasher outline.Hasher, now outline.Outline, pinned bool) baseline.Judge {
	return baseline.Judge{
		Hasher: hasher, Now: now, Base: s.base.Outline, Named: s.named, Held: s.held, Tested: outline.Unknown, Pinned: pinned,
		KeyChanges: s.state.KeyChanges, BeforeBase: s.state.Before(s.base),
	}
}

// ownWrite is a write of the credential's own, as its baselines take it in.
type ownWrite struct {
	// before and after are the hashes of the document.
	before, after uint32
	// base and held are those of seen, with the write made.
	base       outline.Outline
	held       []outline.Outline
	keyChanges []outline.KeyChange
	// isOld means that base is from before the caller's latest call, as after an undo.
	isOld bool
}

// recordWrite returns the change that stores a write's baselines, and sets name
// to that of the caller's own. mark goes on each item that the write has moved.
func (s *seen) recordWrite(w ownWrite, mark outline.Flags, name *string) func(*history.Change) {
	recent := w.keyChanges[s.state.Before(s.base):]
	base, baseShifted := baseline.MarkShifts(s.base.Outline, w.base, mark, recent)
	held, shifted := slices.Clone(w.held), make([]bool, len(w.held))
	for i := range held {
		if held[i], shifted[i] = base, baseShifted; !s.held[i].Same(s.base.Outline) || !w.held[i].Same(w.base) {
			held[i], shifted[i] = baseline.MarkShifts(s.held[i], w.held[i], mark, recent)
		}
	}
	if w.isOld {
		// Where later calls have moved items, an index could mean either order, so it is marked as unknown.
		base, _ = baseline.MarkShifts(w.held[len(w.held)-1], w.base, outline.Position, recent)
	}
	return func(c *history.Change) {
		c.Hash, c.LastRead.Shown = w.after, 0
		c.KeyChanges = append(c.KeyChanges, w.keyChanges[len(s.state.KeyChanges):]...)
		own := c.Baseline(base)
		if base.Hash != w.after {
			// This baseline lacks edits of other calls, so their key changes must still apply to it.
			own.KeyChanges = s.base.KeyChanges
		}
		*name = c.PutBaseline(own)
		put := func(view outline.Outline) string {
			if view.Same(base) {
				return *name
			}
			return c.PutBaseline(c.Baseline(view))
		}
		for i := range c.Held {
			entry := &c.Held[i]
			// A read may have added or retired baselines since the patch began.
			at := slices.IndexFunc(s.state.Held, func(old history.Held) bool { return old.Name == entry.Name })
			if at >= 0 && s.held[at].Is(outline.Kinds) {
				entry.Name, entry.Shifted = put(held[at]), entry.Shifted || shifted[at]
			}
			if entry.Hash == w.before {
				entry.Hash, entry.Expires = w.after, c.Expires
			}
		}
		if len(s.state.Held) == 0 {
			c.Hold(put(held[0]), w.after)
		}
	}
}

// Replaced notes that another tool of the caller's has replaced a document's
// content, as a restore does. It returns the caller's new baseline. The values
// then count as the caller's own, but not the order of items that have moved.
// Call it from within Exclusive.
func (t *Type) Replaced(ctx context.Context, s Session, id string) (base string, err error) {
	document, now, err := t.load(ctx, s, id)
	if err != nil {
		return "", err
	}
	state, err := document.history.State(ctx)
	if err != nil {
		return "", storeError(err)
	}
	before, err := document.recall(ctx, state, "")
	if err != nil {
		return "", err
	}
	w := ownWrite{after: now.outline.Hash, base: outline.Unknown, keyChanges: state.KeyChanges}
	for _, held := range before.held {
		if held.Is(outline.Kinds) {
			held = now.outline
		}
		w.held = append(w.held, held)
	}
	if before.base.Is(outline.Kinds) {
		w.base = now.outline
	}
	record := before.recordWrite(w, outline.Unplaced|outline.Shifted, &base)
	err = document.history.Commit(ctx, func(c *history.Change) {
		record(c)
		for i := range c.Held {
			c.Held[i].Hash = w.after
		}
	})
	return base, storeError(err)
}
