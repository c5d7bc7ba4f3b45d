package source

import (
	"context"
	"slices"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// This file finds out by a read what became of a step.

// reread returns the present state of the list that a step writes to. It runs
// even if the time for writes is up.
func (w *writer) reread(ctx context.Context, s *step) ([]*node, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), w.api.client.Timeout())
	defer cancel()
	if s.kind.read != nil {
		return (&reader{tree: w.tree}).readList(ctx, s.parent, s.kind)
	}
	now, err := w.Load(ctx, nil, nil)
	if err != nil {
		return nil, err
	} else if s.parent == nil {
		return []*node{now.parts.root}, nil
	} else if parent := s.parent.in(now.parts.root); parent != nil {
		return parent.lists[s.kind], nil
	}
	return nil, nil
}

// shows reports whether a list shows that a step was stored, and gives a new item
// its id. If the create was acknowledged, the only new item is it, however it looks.
func (w *writer) shows(list []*node, s *step, acknowledged bool) bool {
	switch {
	case s.action == reordering:
		return sameOrder(list, s.order)
	case s.action == creating && !s.kind.Single:
		fresh := slices.DeleteFunc(slices.Clone(list), func(n *node) bool { return !w.isNew(s, n) })
		i := slices.IndexFunc(fresh, func(n *node) bool { return s.wrote(n.fields) })
		if i < 0 && (!acknowledged || len(fresh) != 1) {
			return false
		}
		found := fresh[max(i, 0)]
		s.item.id, s.reply = found.id, found.payload(w.api.IDKey, found.id)
		return true
	}
	i := s.item.indexIn(list)
	switch {
	case s.action == deleting || i < 0:
		return s.action == deleting && i < 0
	case list[i].position != s.item.position && (s.old == nil || s.old.position != s.item.position):
		return false
	case s.old == nil:
		return s.wrote(list[i].fields)
	}
	return !slices.ContainsFunc(changedMembers(s.old.fields, s.item.fields), func(p rawjson.Pair) bool {
		return !sameValue(p.New, rawjson.Get(list[i].fields, p.Token))
	})
}

// isNew reports whether an item was neither in the step's list before, nor made by an earlier step.
func (w *writer) isNew(s *step, item *node) bool {
	return item.id != "" && item.indexIn(s.before) < 0 && !slices.ContainsFunc(w.done, func(earlier *step) bool {
		return earlier.action == creating && earlier.parent == s.parent && earlier.kind == s.kind && earlier.item.key() == item.key()
	})
}

// wrote reports whether a stored object looks like the new one that the step sent.
// The product may have added members, dropped some, and filled in empty ones.
func (s *step) wrote(stored string) bool {
	for name, sent := range rawjson.Children(s.item.fields) {
		value := rawjson.Get(stored, name)
		if value != "" && !s.left(name, value) && !schema.IsFiller(sent) && !slices.Contains(s.kind.UpdateOnly, name) {
			return false
		}
	}
	return true
}

// left reports whether a member has the value that the step sent, or that its reply showed.
func (s *step) left(name, value string) bool {
	replied := rawjson.Get(s.reply, name)
	return sameValue(value, rawjson.Get(s.item.fields, name)) || replied != "" && sameValue(value, replied)
}

// sameOrder reports whether the items that two lists share are in the same order.
func sameOrder(a, b []*node) bool {
	var indices []int
	for _, item := range a {
		if i := item.indexIn(b); i >= 0 {
			indices = append(indices, i)
		}
	}
	return slices.IsSorted(indices)
}
