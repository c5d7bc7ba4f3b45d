package document

import (
	"errors"
	"slices"
	"sync"

	"github.com/resumegate/resumegate/gateway/document/baseline"
	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/document/vet"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// maxKeptEdits bounds a draft's edits, each of which holds a copy of the document.
const maxKeptEdits = 8

// draft is a patch applied to a copy of one snapshot.
type draft struct {
	kind *Type
	base loaded
	// judge has followed the edits, from the state that start has.
	start, judge baseline.Judge
	// body is the document after the patch. It is "" if failed operations left
	// it too far from what was meant to be worth validating.
	body string
	// resolved is the patch in plain RFC 6902, with indices for ids and with completed values.
	resolved []string
	// edits are those operations as they were applied, if there are few.
	edits []patch.Edit
	// tests has what each of resolved assumes, as test operations. It is filled only if withTests is set.
	tests     [][]string
	withTests bool
	// completer knows which ids and defaults were filled in.
	completer vet.Completer
	// completed means that some value is not just as the caller gave it.
	completed bool
	report    report
	failures  []failure
	// reworded counts the strings that replace_text has changed.
	reworded int
	// lacksIDs means that it was sent without some of its ids, for the product to assign.
	lacksIDs bool
	// newIDs are the ids that the product gave in place of the draft's.
	newIDs []history.NewID
	// pairs serves each walk over base and body.
	pairs rawjson.PairCache
	// tooDeep means that base nests too deep to edit, so no operation was tried.
	tooDeep bool
}

// failure is an operation that did not apply.
type failure struct {
	op  operation
	err error
	// place is where a *baseline.Conflict is, in the document as the patch so far left it.
	place patch.Place
}

// apply runs the operations on a copy of base. It goes on past one that fails,
// so that the caller learns of all the problems at once.
func (e *edit) apply(base loaded) *draft {
	rules := e.kind.rules
	d := &draft{kind: e.kind, base: base, completer: vet.Completer{Rules: rules, Stop: e.cancelled}, report: report{kind: e.kind, preview: e.preview}}
	d.completer.IsRecord = sync.OnceValue(func() bool { return e.kind.api.IDMember(base.Body, e.document.id).Value != "" })
	d.start = e.seen.judge(e.document.history.Hasher, base.outline, base.NormalizeVersion(e.request.ExpectedVersion) == base.Version)
	d.withTests = !e.preview && e.sendsTests(base)
	if d.judge = d.start; e.request.Undo != nil {
		// Each undo record replaces Base, so the caller's baseline takes in the edits as one of Held.
		d.judge.Held = append(slices.Clip(d.judge.Held), e.seen.base.Outline)
	}
	if d.tooDeep = base.outline.DeeperThan(rawjson.MaxDepth); d.tooDeep {
		return d
	}
	var op operation
	editor := d.newEditor(&op, e.request.Undo != nil)
	// skipped holds the paths below which a failed operation would have changed what exists.
	var skipped []rawjson.Pointer
	for _, op = range e.operations {
		if op.base != nil {
			d.judge.Base = withNewIDs(op.base.Outline, d.judge.Now, e.seen.state.NewIDs, d.judge.Name(rules.IDKey))
			d.judge.Named, d.judge.BeforeBase = true, e.seen.state.Before(*op.base)
		}
		before := d.judge
		err := editor.Apply(op.Operation)
		if err == nil {
			continue
		}
		failed := failure{op: op, err: err}
		if missing, ok := errors.AsType[*patch.MissingError](err); ok && slices.ContainsFunc(skipped, missing.Place.Path.Within) {
			failed.err = nil // It may only follow from an earlier failure.
		} else if conflict, ok := errors.AsType[*baseline.Conflict](err); ok {
			failed.place = patch.Locate(editor.Document, conflict.Path, rules.IDKey)
		}
		// The editor has taken back the first half of a move that failed.
		before.Reordered = d.judge.Reordered
		if d.judge = before; failed.err == nil {
			continue
		}
		d.failures = append(d.failures, failed)
		if op.Op == patch.Test || errors.Is(err, patch.ErrLimit) || len(d.failures) > maxProblems {
			return d
		}
		if op.Op != patch.Replace && op.Op != patch.ReplaceText {
			skipped = append(skipped, affectedPath(editor.Document, op.Path, rules.IDKey))
		}
		if op.Op == patch.Move {
			skipped = append(skipped, affectedPath(editor.Document, op.From, rules.IDKey))
		}
	}
	if len(skipped) == 0 {
		d.body = editor.Document
	}
	return d
}

// newEditor returns an editor that judges, completes and reports each edit of the
// operation that op points to. An undo puts values back as they were, so it completes none.
func (d *draft) newEditor(op *operation, undoing bool) *patch.Editor {
	rules := d.kind.rules
	return &patch.Editor{
		Document: d.base.Body, IDKey: rules.IDKey, EmptyParents: rules.EmptyParents, Resolve: d.resolvePath, Restoring: undoing,
		ExpandText: func(place patch.Place) ([]patch.Operation, error) { return d.expandText(*op, place) },
		Before: func(edit *patch.Edit) error {
			if op.Op == patch.ReplaceText {
				return d.completer.Complete(edit) // It keeps all that its caller has not named, seen or not.
			}
			switch err := d.judge.Check(*edit); {
			case err != nil:
				return err
			case undoing:
				return checkRestored(*edit, rules.IDKey)
			case op.meansAnItem(edit.Place.Value()):
				return errors.New(`remove takes no "value", so this would remove the whole array. For one item, end the path with its index or @id. For all, leave "value" out.`)
			}
			return d.completer.Complete(edit)
		},
		After: func(edit patch.Edit) {
			if edit.Op != patch.Test {
				d.resolve(edit)
				d.completed = d.completed || op.Op != patch.ReplaceText && op.Value != "" && edit.Value != op.Value && !rawjson.Equal(edit.Value, op.Value)
				for _, part := range edit.Each() {
					if d.edits = append(d.edits, part); len(d.resolved) > maxKeptEdits {
						d.edits = nil
					}
					d.report.add(*op, part, &d.judge)
				}
			}
			// The string that an undo puts back may be one that a replace_text changed unseen.
			if op.Op == patch.ReplaceText || undoing && edit.Op == patch.Replace && rawjson.IsString(edit.Value) {
				d.judge.FollowUnseen(edit)
			} else {
				d.judge.Follow(edit)
			}
		},
	}
}

// resolvePath finds the items that a path's indices mean. The phrase of a replace_text
// tests its target, so it needs no baseline. One that the caller has still counts.
func (d *draft) resolvePath(op string, path rawjson.Pointer) (rawjson.Pointer, error) {
	pinned := d.judge.Pinned
	d.judge.Pinned = pinned || op == patch.ReplaceText
	path, err := d.judge.Resolve(op, path)
	d.judge.Pinned = pinned
	return path, err
}

// resolve adds an edit to the operations that the product is sent.
func (d *draft) resolve(edit patch.Edit) {
	first := len(d.resolved)
	for _, part := range edit.Each() {
		d.resolved = append(d.resolved, part.JSON())
		if d.withTests {
			// The parts' tests are of the document before any of them, so all go before the first.
			d.tests = append(d.tests, nil)
			d.tests[first] = append(d.tests[first], part.Tests(d.kind.rules.IDKey, len(d.kind.api.Ignored) > 0)...)
		}
	}
}

// affectedPath returns the path, or that of its array if it ends in an item,
// since adding or removing an item shifts the others.
func affectedPath(document string, path rawjson.Pointer, idKey string) rawjson.Pointer {
	if place := patch.Locate(document, path, idKey); len(place.Steps) == len(path) && place.Last().InArray() {
		return path[:len(path)-1]
	}
	return path
}

// meansAnItem reports whether a remove of an array names what to take out of it.
// RFC 6902, section 4 would ignore that, and every item would be lost.
func (op operation) meansAnItem(target string) bool {
	value := op.strayValue
	named := rawjson.IsContainer(value) && !schema.IsFiller(value) || rawjson.IsString(value) && !schema.MeansOmitted(rawjson.Text(value))
	return named && rawjson.IsArray(target) && !rawjson.Equal(target, value)
}

// changed reports whether there is anything to write. Equal hashes may be a collision, so then the values are compared.
func (d *draft) changed() bool {
	return d.judge.Now.Hash != d.base.outline.Hash || d.body != d.base.Body && len(rawjson.Diff(d.base.Body, d.body, d.kind.rules.IDKey)) > 0
}
