// Package patch is exact RFC 6902 on JSON text, with one addition: in a path,
// "@id" may stand for the index of the array item that has this id.
//
// It is the guard around evanphx/json-patch. Paths are resolved and tests are
// judged here, strictly. The library then gets one checked step on the one
// object or array that changes, which keeps clear of its faults and costs what
// that container costs, not what the document does.
package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/raw"
	"github.com/resumegate/resumegate/schema"
)

// The operations of RFC 6902, section 4.
const (
	Add     = "add"
	Remove  = "remove"
	Replace = "replace"
	Move    = "move"
	Copy    = "copy"
	Test    = "test"
)

var kinds = []string{Add, Remove, Replace, Move, Copy, Test}

// Operation is one operation of a patch.
type Operation struct {
	Op         string
	Path, From schema.Pointer
	Value      string
}

// Split returns the text of each operation of a patch.
func Split(data []byte) ([]string, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("The patch is larger than the limit of %d MiB.", MaxBytes>>20)
	}
	text := raw.Compact(data)
	if !raw.IsList(text) {
		return nil, errors.New(`A patch is a JSON array of operations, such as [{"op":"replace","path":"/a/b","value":1}].`)
	}
	var operations []string
	for _, operation := range raw.Children(text) {
		if len(operations) == MaxOperations {
			return nil, fmt.Errorf("A patch holds at most %d operations. Split it.", MaxOperations)
		}
		operations = append(operations, operation)
	}
	return operations, nil
}

// Parse reads one of Split's operations. Members that its kind does not use
// are ignored (RFC 6902, section 4).
func Parse(text string) (Operation, error) {
	if !raw.IsObject(text) {
		return Operation{}, errors.New(`An operation is an object with "op" and "path".`)
	}
	if raw.Deeper(text, raw.MaxDepth) {
		return Operation{}, errTooDeep
	}
	if name, found := repeatedName(text); found {
		return Operation{}, fmt.Errorf("An object has the key %q twice. Keep one.", raw.Clip(name, 60))
	}
	op := Operation{Op: raw.Text(raw.Get(text, "op"))}
	if !slices.Contains(kinds, op.Op) {
		return op, fmt.Errorf(`"op" is %q; it must be one of %s.%s`, raw.Clip(op.Op, 60), strings.Join(kinds, ", "), schema.DidYouMean(op.Op, kinds))
	}
	var err error
	if op.Path, err = pointer(text, op.Op, "path"); err != nil {
		return op, err
	}
	switch op.Op {
	case Move, Copy:
		op.From, err = pointer(text, op.Op, "from")
	case Add, Replace, Test:
		if op.Value = raw.Get(text, "value"); op.Value == "" {
			err = fmt.Errorf(`%s needs "value".`, op.Op)
		}
	}
	return op, err
}

func pointer(operation, kind, name string) (schema.Pointer, error) {
	value := raw.Get(operation, name)
	if !raw.IsText(value) {
		return nil, fmt.Errorf(`%s needs %q, a JSON Pointer such as "/a/0/b".`, kind, name)
	}
	return ParsePath(raw.Text(value))
}

// ParsePath is schema.ParsePointer with a limit, and a sentence for its error.
func ParsePath(text string) (schema.Pointer, error) {
	if len(text) > maxPath {
		return nil, fmt.Errorf("A path is at most %d bytes long.", maxPath)
	}
	path, err := schema.ParsePointer(text)
	if err != nil {
		return nil, fmt.Errorf("Not a JSON Pointer: %w.", err)
	}
	return path, nil
}

// repeatedName finds a key that an object has twice. Parsers disagree on which
// counts, so the one that is validated might not be the one that is stored.
func repeatedName(value string) (string, bool) {
	names := map[string]bool{}
	for name, child := range raw.Children(value) {
		if names[name] {
			return name, true
		}
		names[name] = raw.IsObject(value)
		if !raw.HasChildren(child) {
			continue
		}
		if name, found := repeatedName(child); found {
			return name, true
		}
	}
	return "", false
}
