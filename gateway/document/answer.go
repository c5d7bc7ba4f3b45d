package document

import (
	"context"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/baseline"
	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/document/outline"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// answerUnsaved answers a patch that is refused, is a preview, or changes nothing.
func (e *edit) answerUnsaved(ctx context.Context, d *draft, refusal *explanation) (_ Outcome, err error) {
	switch {
	case len(refusal.problems) > 0:
		refused := patchError(refusal.problems).(*PatchError) //nolint:errorlint // It is not wrapped.
		if shown := d.see(refusal.shown); !shown.Same(e.seen.base.Outline) && e.request.Undo == nil {
			// The credential does not hold this baseline, so the same call without it is refused again.
			err = e.record(ctx, func(c *history.Change) {
				refused.Base = c.PutBaseline(history.Baseline{Outline: shown, KeyChanges: e.seen.base.KeyChanges})
			})
		}
		if err != nil {
			refused.Base = ""
		}
		return Outcome{}, refused
	case e.preview:
		members := append(d.summary(d.body, 0, false), d.warnings(ctx), member("preview", "true"))
		if len(d.completer.Assigned) > 0 {
			members = append(members, text("note", "A real write assigns other ids."))
		}
		if len(e.seen.state.Held) == 0 && len(d.report.shown) > 0 {
			// The caller has read nothing else, so its patch is judged by the values that this shows.
			shown := d.see(d.report.shown)
			err = e.record(ctx, func(c *history.Change) { c.Hold(c.PutBaseline(c.Baseline(shown)), d.base.outline.Hash) })
		}
		return e.outcome(d, d.base.Snapshot, d.body, "", members), storeError(err)
	}
	var base string
	if err := e.record(ctx, e.recordWrite(d, d.base, &base)); err != nil {
		return Outcome{}, storeError(err)
	}
	members := []rawjson.Member{member("applied", "0"), text("note", "It already was as the patch asks, so nothing was written.")}
	return e.outcome(d, d.base.Snapshot, d.body, base, members), nil
}

// record commits a change to the history. It first ends the edit's turn at the CPU,
// or all other heavy work would wait for the store too.
func (e *edit) record(ctx context.Context, change func(*history.Change)) error {
	e.endWork()
	return e.document.history.Commit(ctx, change)
}

// see returns the caller's baseline from before the patch, with these parts of the stored document added.
func (d *draft) see(shown []shownPart) outline.Outline {
	view := d.start.Base
	for _, part := range shown {
		// The answer showed the part as earlier operations left it. It counts as seen only if it is stored that way.
		place := patch.Locate(d.base.Body, part.place.IDPath(), d.kind.rules.IDKey)
		sameItems := slices.EqualFunc(place.Steps, part.place.Steps, func(a, b patch.Step) bool {
			return !a.InArray() || a.ID != "" || a.Value == b.Value
		})
		switch {
		case place.Value() == "" || !sameItems || place.Value() != part.place.Value():
		case !part.items:
			view = d.start.See(view, place)
		case part.to > 0:
			view = d.start.SeeOrder(view, place, part.from, part.to)
		}
	}
	return view
}

// answerSaved answers a patch that was saved. One commit to the store records
// that it landed, its event, its baseline and its undo.
func (e *edit) answerSaved(ctx context.Context, d *draft, saved saveResult) Outcome {
	d.takeStoredIDs(saved.now)
	c := d.compare(saved.now, saved.Stored == nil)
	// own is the document as this write left it, without anyone else's later edits.
	own, body, version := saved.now, d.body, ""
	if saved.now.Snapshot != nil {
		body, version = saved.now.Body, saved.now.Version
	}
	if saved.inferred && len(c.altered) > 0 || saved.now.Snapshot == nil {
		own = loaded{&source.Snapshot{Body: d.body}, d.judge.Now}
	}
	if saved.Stored != nil && len(c.altered) == 0 {
		// A reply that leaves out what it did store must not be the base of the next write.
		e.document.keep(saved.now)
	}
	var base, undo string
	var inverse func(c *history.Change, base string) []byte
	if saved.doubtful {
		// An undo could take back the user's own edit.
		c.note = strings.TrimSpace("It is as the patch asks, but someone else may have made the same change, so there is no undo. " + c.note)
	} else if e.kind.options.Undo {
		inverse = d.undoRecord(own)
	}
	recordWrite := e.recordWrite(d, own, &base)
	key, change := e.document.history.Prepare(ctx, func(c *history.Change) {
		recordWrite(c)
		if e.request.Undo != nil {
			c.NewIDs = append(c.NewIDs, d.newIDs...)
		}
		for _, token := range e.request.Undo {
			c.DeleteUndo(token)
		}
		if inverse != nil {
			undo = c.PutUndo(inverse(c, base))
		}
	})
	note := rawjson.Marshal(writeNote{After: own.outline.Hash, Completed: d.completed})
	if e.write.Landed(ctx, e.document.id, version, note, key, change) != nil {
		base, undo, c.note = "", "", "It was saved, but the gateway could not record that, so it cannot be undone. Read it before the next patch."
	}
	members := d.summary(body, c.filled, undo != "")
	if len(c.altered) > 0 {
		members = append(members, member("stored", rawjson.Array(c.altered)))
	}
	outcome := e.outcome(d, saved.now.Snapshot, body, base, append(members, d.warnings(ctx), text("undo", undo), text("note", c.note)))
	outcome.Wrote, outcome.Before, outcome.After, outcome.pairs = true, d.base.Body, own.Body, &d.pairs
	return outcome
}

// recordWrite returns the change that takes a draft into the credential's
// baselines, and sets base to the name of the caller's own. stored is what the upstream made of the draft.
func (e *edit) recordWrite(d *draft, stored loaded, base *string) func(*history.Change) {
	rebase := func(view outline.Outline) outline.Outline { return baseline.Rebase(view, d.judge.Now, stored.outline) }
	w := ownWrite{before: d.base.outline.Hash, after: stored.outline.Hash, base: rebase(d.judge.Base), keyChanges: d.judge.KeyChanges}
	for _, held := range d.judge.Held {
		w.held = append(w.held, rebase(held))
	}
	if e.request.Undo != nil {
		// In an undo, the judge's Base comes from the undo record. apply put the caller's own baseline at the end of Held.
		last := len(w.held) - 1
		w.base, w.held, w.isOld = w.held[last], w.held[:last], true
	}
	if e.showsWhole(d) {
		w.isOld = false
		if w.base = stored.outline; len(e.seen.state.Held) == 0 {
			w.held[0] = stored.outline
		}
	}
	return e.seen.recordWrite(w, outline.Shifted, base)
}
