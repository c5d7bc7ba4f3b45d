// Package patch is exact RFC 6902 on JSON text, with two additions: in a path,
// "@id" may stand for the index of the array item that has this id, and an operation
// may be a replace_text. An Editor can also be told to make the absent arrays and
// objects that a value is added to.
//
// An edit rewrites only the value, object or array that it changes, so the rest
// of the document keeps its text. The package does not use evanphx/json-patch,
// which accepts malformed paths and misjudges some tests: once those are checked
// here, all that is left is to add or remove one member or item.
package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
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

// ReplaceText changes a phrase in the strings at or below its path.
const ReplaceText = "replace_text"

// maxFind bounds the phrase that a replace_text looks for.
const maxFind = 16 << 10

var kinds = []string{Add, Remove, Replace, Move, Copy, Test, ReplaceText}

// Operation is one operation of a patch.
type Operation struct {
	Op         string
	Path, From rawjson.Pointer
	Value      string
	// Find is the phrase of a replace_text, and All lets it have several matches.
	Find string `json:",omitempty"`
	All  bool   `json:",omitempty"`
}

// Split returns the text of each operation of a patch.
func Split(data []byte) ([]string, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("The patch is larger than the limit of %d MiB.", MaxBytes>>20)
	}
	text := rawjson.Compact(data)
	if !rawjson.IsArray(text) {
		return nil, errors.New(`A patch is a JSON array of operations, such as [{"op":"replace","path":"/a/b","value":1}].`)
	}
	var operations []string
	for _, operation := range rawjson.Children(text) {
		if len(operations) == MaxOperations {
			return nil, fmt.Errorf("A patch holds at most %d operations. Split it.", MaxOperations)
		}
		operations = append(operations, operation)
	}
	return operations, nil
}

// Parse reads one of Split's operations. Members that its kind does not use
// are ignored (RFC 6902, section 4), except for "find".
func Parse(text string) (Operation, error) {
	if !rawjson.IsObject(text) {
		return Operation{}, errors.New(`An operation is an object with "op" and "path".`)
	}
	if rawjson.DeeperThan(text, rawjson.MaxDepth) {
		return Operation{}, errTooDeep
	}
	if name, found := repeatedName(text); found {
		return Operation{}, fmt.Errorf("An object has the key %q twice. Keep one.", clip.Text(name, 60))
	}
	op := Operation{Op: rawjson.Text(rawjson.Get(text, "op"))}
	if !slices.Contains(kinds, op.Op) {
		return op, fmt.Errorf(`"op" is %q; it must be one of %s.%s`, clip.Text(op.Op, 60), strings.Join(kinds, ", "), schema.DidYouMean(op.Op, kinds))
	}
	var err error
	if op.Path, err = pathMember(text, op.Op, "path"); err != nil {
		return op, err
	}
	switch op.Op {
	case Move, Copy:
		op.From, err = pathMember(text, op.Op, "from")
	case Add, Replace, Test:
		if op.Value = rawjson.Get(text, "value"); op.Value == "" {
			err = fmt.Errorf(`%s needs "value".`, op.Op)
		}
	case ReplaceText:
		err = op.parsePhrase(text)
	}
	// A replace with a phrase to find would overwrite the whole text with that phrase's replacement.
	if err == nil && op.Op != ReplaceText && op.Op != Test && !schema.MeansOmitted(rawjson.Text(rawjson.Get(text, "find"))) {
		err = fmt.Errorf(`%s takes no "find", and would act on the whole value. To change a phrase, use replace_text.`, op.Op)
	}
	return op, err
}

// parsePhrase reads the members of a replace_text.
func (op *Operation) parsePhrase(text string) error {
	find, value, all := rawjson.Get(text, "find"), rawjson.Get(text, "value"), rawjson.Get(text, "all")
	if rawjson.IsNumber(value) {
		value = rawjson.Quote(value) // Some clients decode a value that looks like a number.
	}
	op.Find, op.Value, op.All = rawjson.Text(find), value, all == "true"
	switch {
	case op.Find == "":
		return errors.New(`replace_text needs "find", the text to change.`)
	case len(op.Find) > maxFind:
		return fmt.Errorf(`"find" is at most %d KiB long. Give only the words that change.`, maxFind>>10)
	case !rawjson.IsString(value):
		return errors.New(`replace_text needs "value", the new text. "" deletes the old.`)
	case !slices.Contains([]string{"", "null", "true", "false"}, all):
		return errors.New(`"all" is true or false.`)
	}
	return nil
}

// pathMember reads the member of an operation that holds a path.
func pathMember(operation, kind, name string) (rawjson.Pointer, error) {
	value := rawjson.Get(operation, name)
	if !rawjson.IsString(value) {
		return nil, fmt.Errorf(`%s needs %q, a JSON Pointer such as "/a/0/b".`, kind, name)
	}
	return ParsePath(rawjson.Text(value))
}

// ParsePath is rawjson.ParsePointer with a limit, and a sentence for its error.
func ParsePath(text string) (rawjson.Pointer, error) {
	if len(text) > maxPath {
		return nil, fmt.Errorf("A path is at most %d bytes long.", maxPath)
	}
	path, err := rawjson.ParsePointer(text)
	if err != nil {
		return nil, fmt.Errorf("Not a JSON Pointer: %w.", err)
	}
	return path, nil
}

// repeatedName finds a key that an object has twice. Parsers disagree on which
// counts, so the one that is validated might not be the one that is stored.
func repeatedName(value string) (string, bool) {
	names := map[string]bool{}
	for name, child := range rawjson.Children(value) {
		if names[name] {
			return name, true
		}
		names[name] = rawjson.IsObject(value)
		if !rawjson.IsContainer(child) {
			continue
		}
		if name, found := repeatedName(child); found {
			return name, true
		}
	}
	return "", false
}
