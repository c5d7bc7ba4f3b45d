package document

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/baseline"
	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/document/vet"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

const (
	// maxFound bounds one value that a problem shows.
	maxFound = 8 << 10
	// maxListed bounds the items of one array that an error lists.
	maxListed = 40
	// maxLabel bounds the words that say which item is which.
	maxLabel = 80
)

// explanation words why a patch is refused. It changes no state outside itself.
type explanation struct {
	kind *Type
	// stored is the document before the patch.
	stored string
	// reordered means that the caller's indices count in another order than the
	// present one, so a list of items must not show indices.
	reordered bool
	undoing   bool
	problems  []Problem
	// shown holds the parts of the document that the problems show.
	shown  []shownPart
	quoter quoter
}

// shownPart is a part of the document that an answer shows: the value at place
// or, if items is set, which items the array there has from one index up to another.
type shownPart struct {
	place    patch.Place
	items    bool
	from, to int
}

func (x *explanation) add(p Problem) { x.problems = append(x.problems, p) }

// addFailure words an operation that did not apply.
func (x *explanation) addFailure(f failure) {
	op := f.op
	if conflict, ok := errors.AsType[*baseline.Conflict](f.err); ok {
		x.add(x.conflictProblem(op, conflict, f.place))
	} else if missing, ok := errors.AsType[*patch.MissingError](f.err); ok && x.undoing {
		x.add(op.problem(missing.Place.Path, "What this edit changed is no longer there.", ""))
	} else if ok {
		x.add(x.missingProblem(op, missing.Place))
	} else if test, ok := errors.AsType[*patch.TestError](f.err); ok {
		x.add(op.problem(op.Path, f.err.Error(), x.showValue(test.Place)))
	} else if match, ok := errors.AsType[*matchError](f.err); ok {
		found, _ := x.quoter.quote(match.found, maxFound)
		x.add(op.problem(op.Path, match.message, found))
	} else {
		x.add(op.problem(op.Path, f.err.Error(), ""))
	}
}

// conflictProblem shows what is there now, and says how to go on.
func (x *explanation) conflictProblem(op operation, conflict *baseline.Conflict, place patch.Place) Problem {
	// The problem's path has the caller's own indices.
	path, last := op.Path, place.Last()
	if conflict.Op == patch.Move || conflict.Op == patch.Copy {
		path = op.From
	}
	path = path[:min(len(path), len(place.Path))]
	var message string
	switch {
	case x.undoing && conflict.Cause == baseline.Changed:
		return op.problem(place.IDPath(), "This has changed since that edit, so the edit is not undone. Patch it if it should change anyway.", x.showValue(place))
	case x.undoing:
		return op.problem(path, "The item that this edit changed is no longer there.", "")
	case conflict.Cause == baseline.Changed:
		found, advice := x.showValue(place), " Check that the patch should still apply to the present value."
		if found != large.Hide(place.Value()) {
			advice = " Read this path again before you change it."
		} else if patch.Locate(x.stored, place.IDPath(), x.kind.rules.IDKey).Value() != place.Value() {
			advice = " Earlier operations of this patch also change or move it, so read it again first."
		}
		return op.problem(path, "This is not as you last saw it."+advice, found)
	case conflict.Cause == baseline.Gone:
		x.reordered = true
		return op.problem(path, fmt.Sprintf("The item at index %d of your base is not there now, or has no id and has changed. Read this array again.", last.Index), x.showItems(place))
	case conflict.Cause == baseline.Unread:
		message = fmt.Sprintf("There is no record that you read which item is at index %d.", last.Index)
	case conflict.Cause == baseline.Shifted:
		message = fmt.Sprintf("An earlier call of yours moved the items, so this may mean the one that is now at %s, or one that was there before.", position(last.Items, last.Index))
	case conflict.Now < 0:
		message = fmt.Sprintf("The items have changed: the one that a read of yours showed at index %d is no longer there.", last.Index)
	default:
		message = fmt.Sprintf("The items have moved: the one that a read of yours showed at index %d is now at %s.", last.Index, position(last.Items, conflict.Now))
	}
	if last.ID != "" {
		message += " Write @ and the item's id in place of the index."
	} else {
		message += " Check the index against this list."
	}
	return op.problem(path, message+x.unsavedArrayNote(place), x.showItems(place))
}

// missingProblem words a path that does not exist.
func (x *explanation) missingProblem(op operation, place patch.Place) Problem {
	message, last := x.kind.missingMessage(place, op.part.Root), place.Last()
	if last.InArray() {
		if last.ByIndex && op.Op == patch.Move && !slices.Equal(place.Path, op.From) && op.From.Within(place.Parent().Path) {
			message += " A move takes its item out first, so these indices count without it, and /- is the end."
		}
		return op.problem(place.Path, message+x.unsavedArrayNote(place), x.showItems(place))
	}
	if op.Op == patch.Replace && place.CanAdd() && x.kind.allowsKey(place) && x.kind.unknownKeyHint(place, op.part.Root) == "" {
		message += " Use add to create it."
	}
	return op.problem(place.Path, message, "")
}

// unsavedArrayNote warns if earlier operations changed the array that a place is
// in. Its indices would name other items in a patch without those operations.
func (x *explanation) unsavedArrayNote(place patch.Place) string {
	idKey := x.kind.rules.IDKey
	stored := rawjson.Items(patch.Locate(x.stored, place.Parent().IDPath(), idKey).Value(), idKey)
	if slices.Equal(rawjson.Identities(stored), rawjson.Identities(place.Last().Items)) {
		return ""
	}
	return " This is the array as the patch so far leaves it, not as it is stored."
}

// addViolation words a violation in body, as a problem of the change that is to blame.
func (x *explanation) addViolation(v schema.Violation, body string, changes []change) {
	problem, idKey := violationProblem(v), x.kind.rules.IDKey
	var c *change
	if len(x.problems) < maxProblems {
		c = blame(changes, patch.Locate(body, v.Path, idKey))
	}
	if c != nil && x.undoing && v.Rule != vet.RuleProtected && patch.Locate(body, v.Path, idKey).IDPath().Within(c.idPath) {
		return // The value is back as it was stored, even if the schema does not allow it.
	} else if c == nil {
		x.add(problem)
		return
	}
	// For a lone item in the place of an array, the schema's advice is to put it
	// in brackets. That would lose the items that the array has.
	if old := patch.Locate(x.stored, c.idPath, idKey).Value(); v.Rule == "type" && slices.Equal(v.Path, c.path) &&
		!c.inserts && rawjson.IsArray(old) && old != "[]" && string(v.Found) != "null" {
		rule, _, _ := strings.Cut(strings.TrimSuffix(problem.Message, "."), "; put ")
		problem.Message = fmt.Sprintf("%s. A new array replaces all the items; to keep them and append one, use add with the path %q.",
			rule, c.op.Path[len(c.op.part.Root):].Below("-"))
	}
	x.add(c.op.problem(v.Path, problem.Message, string(v.Found)))
}

// blame returns the last change that touched a place. If none did, it is the
// last that touched the nearest value around it, as a change of an object's
// kind makes its other members wrong.
func blame(changes []change, place patch.Place) (blamed *change) {
	idPath := place.IDPath()
	for depth := len(idPath); depth >= 0 && blamed == nil; depth-- {
		for i, c := range changes {
			if idPath.Within(c.idPath) || c.idPath.Within(idPath[:depth]) || place.Path.Within(c.path) && blamed == nil {
				blamed = &changes[i]
			}
		}
	}
	return blamed
}

// showValue returns the value at a place, for the next problem. It counts as shown unless it had to be cut.
func (x *explanation) showValue(place patch.Place) string {
	quoted, whole := x.quoter.quote(place.Value(), maxFound)
	if whole && len(x.problems) < maxProblems {
		x.shown = append(x.shown, shownPart{place: place})
	}
	return quoted
}

// showItems lists the array that a place is in, for the next problem, unless an earlier one did.
func (x *explanation) showItems(place patch.Place) string {
	array := place.Parent()
	listed := func(part shownPart) bool { return part.items && slices.Equal(part.place.IDPath(), array.IDPath()) }
	if len(x.problems) >= maxProblems || slices.ContainsFunc(x.shown, listed) {
		return ""
	}
	last := place.Last()
	list, from, to := listItems(last, x.kind.rules.IDKey, !x.reordered)
	if x.reordered {
		from, to = 0, 0
	}
	x.shown = append(x.shown, shownPart{place: array, items: true, from: from, to: to})
	if last.ID == "" && last.Value != "" && len(last.Value) <= maxFound && !x.reordered {
		x.shown = append(x.shown, shownPart{place: place})
	}
	return list
}

// listItems lists the items around a step's index: each with its id and a few of
// its words, or else with its value.
func listItems(step patch.Step, idKey string, withIndices bool) (list string, from, to int) {
	from = max(0, min(step.Index-maxListed/2, len(step.Items)-maxListed))
	to = min(from+maxListed, len(step.Items))
	var items []string
	for i := from; i < to; i++ {
		item, index := step.Items[i], member("index", strconv.Itoa(i))
		if !withIndices {
			index.Value = ""
		}
		switch {
		case item.ID != "":
			items = append(items, rawjson.Object(index, text("id", item.ID), text("label", label(item.Value, idKey))))
		case i == step.Index:
			items = append(items, rawjson.Object(index, member("value", rawjson.Abbreviate(large.Hide(item.Value), maxFound))))
		default:
			items = append(items, rawjson.Object(index, member("value", rawjson.Abbreviate(large.Hide(item.Value), maxLabel))))
		}
	}
	return rawjson.Array(items), from, to
}

// label returns an item's first few texts, by which a reader can tell it from others.
func label(item, idKey string) string {
	var words []string
	for name, value := range rawjson.Children(item) {
		if rawjson.IsString(value) && value != `""` && name != idKey && len(words) < 4 {
			words = append(words, clip.Text(rawjson.Text(value), maxLabel/2))
		}
	}
	return clip.Text(strings.Join(words, ", "), maxLabel)
}

// position words where an item is, and how to name it.
func position(items []rawjson.Item, index int) string {
	if index < len(items) && items[index].ID != "" {
		return fmt.Sprintf("index %d, as @%s", index, items[index].ID)
	}
	return fmt.Sprintf("index %d", index)
}
