package document

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/document/outline"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// MaxUndo bounds the edits that one call undoes.
const MaxUndo = 50

// undoRecord is the second part of what is stored for an undo. The first is the baseline that its indices refer to.
type undoRecord struct {
	Operations []patch.Operation `json:"operations"`
	// Base names the baseline that the caller got with the edit.
	Base string `json:"base"`
}

// undoRecord returns a function that encodes the undo of a draft, or nil if there is nothing to reverse.
// It is a function because the name of the caller's baseline is known only during the store's commit.
func (d *draft) undoRecord(stored loaded) func(c *history.Change, base string) []byte {
	var inverse []patch.Operation
	if stored.Body == d.body {
		inverse = patch.InvertValues(d.edits, d.kind.rules.IDKey)
	}
	if inverse == nil {
		inverse = patch.Invert(d.base.Body, d.body, stored.Body, d.kind.rules.IDKey, &d.pairs)
	}
	if len(inverse) == 0 {
		return nil
	}
	from := stored.outline.Since(d.base.outline)
	return func(c *history.Change, base string) []byte {
		return append(c.Baseline(from).Append(nil), rawjson.Marshal(undoRecord{inverse, base})...)
	}
}

// openUndo makes the edit's operations from its undo tokens, those of the newest
// write first. The baseline that the caller got with that write becomes the edit's own.
func (e *edit) openUndo(ctx context.Context) error {
	inverses, bases := map[uint64][]operation{}, map[uint64]string{}
	var problems []Problem
	for i, token := range e.request.Undo {
		part := &Part{Name: fmt.Sprintf("undo %d", i)}
		stored, number, err := e.document.history.Undo(ctx, token)
		if errors.Is(err, store.ErrNotFound) {
			message := fmt.Sprintf("This has been used, has expired, or is not the undo of an edit to this %s.", e.kind.options.Name)
			problems = append(problems, Problem{Argument: part.Name, Message: message})
			continue
		} else if err != nil {
			return storeError(err)
		}
		from := history.ParseBaseline(stored)
		var record undoRecord
		rawjson.Unmarshal(stored[from.Size():], &record)
		inverses[number], bases[number] = nil, record.Base // A token that is given twice counts once.
		for _, op := range record.Operations {
			inverses[number] = append(inverses[number], operation{Operation: op, part: part, index: -1})
		}
		inverses[number][0].base = &from
	}
	if len(problems) > 0 || len(inverses) == 0 {
		return patchError(problems)
	}
	numbers := slices.Sorted(maps.Keys(inverses))
	for _, number := range slices.Backward(numbers) {
		e.operations = append(e.operations, inverses[number]...)
	}
	base, err := e.document.history.Baseline(ctx, bases[numbers[len(numbers)-1]])
	if errors.Is(err, store.ErrNotFound) {
		base, err = e.seen.state.Baseline(outline.Unknown), nil
	}
	e.seen.base = base
	return storeError(err)
}

// checkRestored refuses to put back an item whose id is in use again.
func checkRestored(edit patch.Edit, idKey string) error {
	id := rawjson.Text(rawjson.Get(edit.Value, idKey))
	if id != "" && edit.Inserts() && slices.ContainsFunc(edit.Place.Last().Items, func(item rawjson.Item) bool { return item.ID == id }) {
		return errors.New("An item has the id of the one that this edit removed, so that one is not put back.")
	}
	return nil
}
