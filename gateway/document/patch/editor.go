package patch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// MaxOperations bounds the operations of a patch.
	MaxOperations = 500
	// MaxBytes bounds a patch, and a document that a patch enlarges.
	MaxBytes = 4 << 20
	// maxPath bounds the text of a path.
	maxPath = 1024
	// maxCopied bounds the bytes that a patch's copy operations make.
	maxCopied = 1 << 20
	// maxWork bounds the document's size, summed over a patch's operations.
	maxWork = 64 << 20
)

var (
	// ErrLimit marks the error of a patch that is past one of its limits.
	ErrLimit = errors.New("The patch is past a limit")

	errTooDeep = fmt.Errorf("%w: values nest at most %d deep.", ErrLimit, rawjson.MaxDepth)
)

// Edit is an add, a remove or a replace at a place. Every operation but test
// comes down to one or two.
type Edit struct {
	Op    string
	Place Place
	// Value is the new value.
	Value string
	// Source is where a moved or copied value came from, or nil.
	Source *Place
	// Moving marks the remove that is the first half of a move.
	Moving bool
	// Parts are set for a replace_text, whose Value is all that is at its place. They are the
	// replacements of single strings that it comes down to, each with its place in the same document.
	Parts []Edit
}

// Inserts reports whether the edit adds an item to an array.
func (e Edit) Inserts() bool { return e.Op == Add && e.Place.Last().InArray() }

// IsCopy reports whether the edit is a copy, whose source stays where it is.
func (e Edit) IsCopy() bool { return e.Source != nil && e.Source.Document == e.Place.Document }

// Old returns the value that the edit replaces or removes.
func (e Edit) Old() string {
	if e.Inserts() {
		return ""
	}
	return e.Place.Value()
}

// JSON returns the edit as an operation that any RFC 6902 implementation takes.
func (e Edit) JSON() string {
	path := e.Place.IndexPath()
	if e.Place.Last().Token == "-" {
		path[len(path)-1] = "-"
	}
	return rawjson.Object(
		rawjson.Member{Name: "op", Value: rawjson.Quote(e.Op)},
		rawjson.Member{Name: "path", Value: rawjson.Quote(path.String())},
		rawjson.Member{Name: "value", Value: e.Value},
	)
}

// Editor applies operations to a document, one after another.
type Editor struct {
	// Document is the result so far.
	Document string
	// IDKey names the member that holds an item's id.
	IDKey string
	// Resolve, if set, may refuse each path of an operation, or put other indices in it.
	// op is Add only for a path at which a value will be added.
	Resolve func(op string, path rawjson.Pointer) (rawjson.Pointer, error)
	// Restoring lifts the limits on size and work, to put back what was stored before.
	Restoring bool
	// Before, if set, may change or refuse each edit. It also gets each test, as
	// an Edit whose Op is Test, before that is judged. Of a replace_text it gets the Parts.
	Before func(edit *Edit) error
	// After, if set, gets each edit or passed test.
	After func(edit Edit)
	// ExpandText returns the replace operations that the present replace_text comes down to, given its place.
	ExpandText func(place Place) ([]Operation, error)
	// EmptyParents, if set, returns the "[]" or "{}" to put at a place that is absent
	// or null so that a value can be added at the path below it, or "" to leave it so.
	EmptyParents func(place Place, below rawjson.Pointer) string

	// copied counts towards maxCopied.
	copied int
	budget budget
}

// Apply applies one operation. If it fails, Document stays as it was.
func (e *Editor) Apply(op Operation) error {
	if err := e.budget.spend(e.Document); err != nil && !e.Restoring {
		return err
	}
	before := e.Document
	err := e.applyResolved(op)
	if err != nil {
		e.Document = before
	}
	return err
}

func (e *Editor) resolve(op string, path rawjson.Pointer) (rawjson.Pointer, error) {
	if e.Resolve == nil {
		return path, nil
	}
	return e.resolveWithShortIDs(op, path)
}

// applyResolved resolves an operation's paths, and applies it.
func (e *Editor) applyResolved(op Operation) (err error) {
	given, targetOp := op.Path, op.Op
	if op.Op == Move || op.Op == Copy {
		if op.From, err = e.resolve(op.Op, op.From); err != nil {
			return err
		}
		if targetOp = Add; op.Op == Move {
			targetOp = Test // A move's target counts only once its source has been taken out.
		}
	}
	if op.Path, err = e.resolve(targetOp, given); err != nil && op.Op != Move {
		return err
	} else if err != nil {
		op.Path = nil
	} else if err := e.makeParents(op); err != nil {
		return err
	}
	switch op.Op {
	case Move, Copy:
		return e.moveOrCopy(op, given)
	case ReplaceText:
		return e.replaceText(Locate(e.Document, op.Path, e.IDKey))
	}
	return e.apply(Edit{Op: op.Op, Place: Locate(e.Document, op.Path, e.IDKey), Value: op.Value})
}

// moveOrCopy applies a move or a copy (RFC 6902, sections 4.4 and 4.5). given is its path before it was resolved.
func (e *Editor) moveOrCopy(op Operation, given rawjson.Pointer) error {
	source, target := Locate(e.Document, op.From, e.IDKey), Locate(e.Document, op.Path, e.IDKey)
	if source.Value() == "" {
		return &MissingError{Place: source}
	}
	if op.Op == Copy {
		if e.copied += len(source.Value()); e.copied > maxCopied {
			return fmt.Errorf("%w: its copies add up to more than %d MiB.", ErrLimit, maxCopied>>20)
		}
		return e.apply(Edit{Op: Add, Place: target, Value: source.Value(), Source: &source})
	}
	from, to := source.IndexPath(), target.IndexPath()
	if slices.Equal(from, to) {
		return nil
	}
	if to.Within(from) {
		return errors.New("A value cannot be moved into one of its own children.")
	}
	if err := e.apply(Edit{Op: Remove, Place: source, Moving: true}); err != nil {
		return err
	}
	path, err := e.resolve(Add, given)
	if err != nil {
		return err
	}
	return e.apply(Edit{Op: Add, Place: Locate(e.Document, path, e.IDKey), Value: source.Value(), Source: &source})
}

// apply makes one edit, between the calls of Before and After.
func (e *Editor) apply(edit Edit) error {
	if err := e.prepare(&edit); err != nil {
		return err
	}
	return e.commit(edit)
}

// prepare checks that an edit has a place, and gives it to Before.
func (e *Editor) prepare(edit *Edit) error {
	e.budget.countItems(edit.Place)
	if !edit.Place.CanAdd() || edit.Op != Add && edit.Place.Value() == "" {
		return &MissingError{Place: edit.Place}
	}
	if e.Before == nil {
		return nil
	}
	return e.Before(edit)
}

// commit makes a prepared edit, and gives it to After.
func (e *Editor) commit(edit Edit) error {
	if err := e.budget.checkSize(edit); err != nil && !e.Restoring {
		return err
	}
	document, err := edit.Apply()
	if err == nil && edit.Op != Test && !e.Restoring {
		err = checkValues(document)
	}
	if err != nil {
		return err
	}
	e.Document = document
	if e.After != nil {
		e.After(edit)
	}
	return nil
}

// Apply returns the document after the edit, whose place must exist or, for an add, pass CanAdd.
func (e Edit) Apply() (string, error) {
	place := e.Place
	switch {
	case e.Op == Test && !rawjson.Equal(place.Value(), e.Value):
		return "", &TestError{Place: place, Wanted: e.Value}
	case e.Op == Test:
		return place.Document, nil
	case e.Op == Remove && len(place.Path) == 0:
		return "", errors.New("The whole document cannot be removed.")
	case rawjson.DeeperThan(e.Value, rawjson.MaxDepth-len(place.Path)):
		return "", errTooDeep
	case e.Op != Remove && e.Old() != "":
		return place.splice(e.Value), nil
	}
	return place.Parent().splice(e.addOrRemove()), nil
}

// addOrRemove returns the object or array that the edit's place is in, with the value added or removed.
func (e Edit) addOrRemove() string {
	last := e.Place.Last()
	if !last.InArray() {
		members := slices.DeleteFunc(rawjson.Members(last.Parent), func(m rawjson.Member) bool { return m.Name == last.Token })
		if e.Op != Remove {
			members = append(members, rawjson.Member{Name: last.Token, Value: e.Value})
		}
		return rawjson.Object(members...)
	}
	values := make([]string, len(last.Items), len(last.Items)+1)
	for i, item := range last.Items {
		values[i] = item.Value
	}
	if e.Op == Remove {
		return rawjson.Array(slices.Delete(values, last.Index, last.Index+1))
	}
	return rawjson.Array(slices.Insert(values, last.Index, e.Value))
}
