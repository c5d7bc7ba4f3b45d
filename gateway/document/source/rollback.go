package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// rollbackTimeouts is how many of the upstream's time-outs a rollback's writes may take.
const rollbackTimeouts = 4

// rollBack reverses the steps that were taken before one failed, and says what is
// stored. It is planned from a fresh read, so that it keeps what others have changed.
func (w *writer) rollBack(ctx context.Context, failed *step, cause error) Result {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeouts*w.api.client.Timeout())
	defer cancel()
	back := &writer{tree: w.tree, overtaken: w.overtaken}
	now, err := w.loadTwice(ctx)
	if err == nil {
		back.base = now
		target := now.parts.root.clone(nil)
		for _, s := range slices.Backward(slices.Concat(w.done, w.unclear)) {
			w.revert(s, now.parts.root, target)
		}
		// What cannot be reversed, or fails to be, shows in the last read.
		steps, _ := w.plan(now.parts.root, target)
		for _, s := range steps {
			back.take(ctx, s)
		}
		if len(steps) > 0 {
			now, err = w.loadTwice(ctx)
		}
	}

	var lines []string
	if err != nil {
		lines = append(lines, fmt.Sprintf("The %s could not be read afterwards, so only its calls can be listed.", w.api.name))
		lines = appendSteps(lines, "Stored", w.done)
		lines = appendSteps(lines, "Stored to roll that back", back.done)
		lines = appendSteps(lines, "Outcome unknown", slices.Concat(w.unclear, back.unclear))
	} else {
		if lines = w.remains(now, back); len(lines) > 0 {
			lines = slices.Insert(lines, 0, "It could not all be rolled back. These changes remain, and no other part of the patch is stored:")
		} else if len(w.pending)+len(back.pending) == 0 {
			return Result{Status: Failed, Err: fmt.Errorf("The call to %s failed, and nothing of the patch is stored. %w", failed, cause)}
		} else {
			lines = []string{"Nothing of the patch is stored now."}
		}
		lines = appendSteps(lines, "No answer came, so this may yet be stored", slices.Concat(w.pending, back.pending))
	}
	reason := cause.Error()
	if fault, ok := errors.AsType[*upstream.Error](cause); ok && fault.Unreachable() {
		reason = "The product could not be reached." // Its own text says that nothing was changed.
	}
	// The cause is not wrapped: a 401 or 429 in it would be answered in place of this text.
	return Result{Status: Partial, Err: fmt.Errorf("The call to %s failed. %s\n%s\nRead the %s before you patch it again.", failed, reason, strings.Join(lines, "\n"), w.api.name)}
}

// loadTwice tries a second time, since much depends on the read. It has its own time.
func (w *writer) loadTwice(ctx context.Context) (*Snapshot, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), w.api.client.Timeout())
	defer cancel()
	if now, err := w.Load(ctx, nil, nil); err == nil || ctx.Err() != nil {
		return now, err
	}
	return w.Load(ctx, nil, nil)
}

func appendSteps(lines []string, label string, steps []*step) []string {
	for _, s := range steps {
		lines = append(lines, fmt.Sprintf("- %s: %s", label, s))
	}
	return lines
}

// revert takes a step out of target, a copy of now, wherever the document is still as the step left it.
func (w *writer) revert(s *step, now, target *node) {
	if s.parent == nil {
		s.revertUpdate(target)
		return
	}
	parent := s.parent.in(target)
	if parent == nil {
		return
	}
	list := parent.lists[s.kind]
	oldOrder := func(a, b *node) int { return a.indexIn(s.before) - b.indexIn(s.before) }
	switch {
	case s.action == reordering:
		if sameOrder(s.parent.in(now).lists[s.kind], s.order) {
			// The items that are not from before go last, where they were made.
			known := slices.DeleteFunc(slices.Clone(list), func(n *node) bool { return n.indexIn(s.before) < 0 })
			slices.SortFunc(known, oldOrder)
			list = slices.Concat(known, slices.DeleteFunc(list, func(n *node) bool { return n.indexIn(s.before) >= 0 }))
		}
	case s.action == deleting:
		if s.item.indexIn(list) < 0 && slices.Contains(w.done, s) {
			next := slices.IndexFunc(list, func(n *node) bool { return oldOrder(n, s.item) > 0 })
			if next < 0 {
				next = len(list)
			}
			list = slices.Insert(list, next, s.item.clone(parent))
		}
	case s.old != nil:
		if i := s.item.indexIn(list); i >= 0 && s.revertUpdate(list[i]) {
			slices.SortStableFunc(list, byRank)
		}
	case s.action == creating || s.kind.calls[creating] == nil:
		if s.item.id == "" && !s.kind.Single {
			w.shows(list, s, false) // It may have been stored since the read that missed it.
		}
		if i := s.item.indexIn(list); i >= 0 && s.isUntouched(list[i]) {
			list = slices.Delete(list, i, i+1)
		}
	}
	parent.lists[s.kind] = list
}

// revertUpdate gives back the old value of each member that is as the step left it.
// It reports whether that moved the item.
func (s *step) revertUpdate(n *node) (moved bool) {
	for _, pair := range changedMembers(s.old.fields, s.item.fields) {
		if value := rawjson.Get(n.fields, pair.Token); s.left(pair.Token, value) && value != pair.Old {
			n.fields = put(n.fields, rawjson.Pointer{pair.Token}, pair.Old)
		}
	}
	if moved = s.old.position != s.item.position && n.rank() == s.item.rank(); moved {
		n.position = s.old.position
	}
	return moved
}

// isUntouched reports whether nobody has put anything into an item that the step
// made. The steps that made its children have been reverted by now.
func (s *step) isUntouched(n *node) bool {
	for kind, list := range n.lists {
		if len(list) > 0 && !kind.Single {
			return false
		}
	}
	// A reply that is the item, and no mere receipt, also shows which members were empty.
	if s.reply != "" && !slices.ContainsFunc(rawjson.PairMembers(s.item.fields, s.reply), func(p rawjson.Pair) bool { return p.New == "" }) && s.item.fields != "{}" {
		for name, value := range rawjson.Children(n.fields) {
			if schema.IsFiller(cmp.Or(rawjson.Get(s.reply, name), "null")) && !schema.IsFiller(value) && !s.left(name, value) {
				return false
			}
		}
	}
	return s.wrote(n.fields)
}
