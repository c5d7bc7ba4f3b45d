package document

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// OperationsSchema is the JSON Schema of a tool's operations argument. It is one
// flat object, since some clients drop the variants of a union.
const OperationsSchema = `{"type":"array","minItems":1,"items":{"type":"object","properties":{` +
	`"op":{"type":"string","enum":["add","remove","replace","move","copy","test","replace_text"]},` +
	`"path":{"type":"string","description":"JSON Pointer"},` +
	`"from":{"type":"string","description":"For move and copy"},` +
	`"find":{"type":"string"},"all":{"type":"boolean"},` +
	`"value":{"description":"For add, test and both replaces"}},"required":["op","path"]}}`

// Patch is a request to change a document.
type Patch struct {
	Parts []Part
	// Undo, in place of Parts, holds the tokens of earlier writes to reverse.
	Undo []string
	// Base, if set, names the baseline that the operations were written from.
	Base string
	// ExpectedVersion, if set, refuses the patch on any other version.
	ExpectedVersion string
	// Whole adds "data", the whole document, to the result.
	Whole bool
	// After, if set, runs once the patch is saved, before any other write gets its turn.
	After func(context.Context)
}

// Part is a list of operations, as one argument of a tool gave it.
type Part struct {
	// Name is the tool's argument, for errors.
	Name string
	// Root is where its paths start.
	Root       rawjson.Pointer
	Operations json.RawMessage
}

// Outcome is what a patch or a preview came to.
type Outcome struct {
	// Result is the answer for the model.
	Result json.RawMessage
	// Version is the document's, after any write.
	Version string
	Wrote   bool
	// Before and After are the document before a write and as that write left it. Both are "" if nothing was written.
	Before, After string
	pairs         *rawjson.PairCache
}

// Patch changes a document, or returns a *PatchError and writes nothing. Once a
// write has begun, the end of ctx does not stop it.
func (t *Type) Patch(ctx context.Context, s Session, id string, p Patch) (outcome Outcome, err error) {
	if !t.options.Config.Writable() {
		return Outcome{}, fmt.Errorf("A %s cannot be changed here.", t.options.Name)
	}
	e, err := t.newEdit(ctx, s, id, p)
	if err != nil {
		return Outcome{}, err
	}
	err = t.inQueue(ctx, id, e.document.address, func(detached context.Context) (err error) {
		if outcome, err = e.run(detached); outcome.Wrote && p.After != nil {
			p.After(context.WithoutCancel(detached))
		}
		return err
	})
	return outcome, err
}

// Preview does all that Patch does but the write.
func (t *Type) Preview(ctx context.Context, s Session, id string, p Patch) (Outcome, error) {
	e, err := t.newEdit(ctx, s, id, p)
	if err != nil {
		return Outcome{}, err
	}
	e.preview = true
	return e.run(ctx)
}

// operation is an operation with its paths from the document's root, and its place in the call.
type operation struct {
	patch.Operation
	part *Part
	// index is -1 for an operation of an undo, which the caller did not write.
	index int
	// base is set on the first operation of each undo. It is the baseline for those that follow.
	base *history.Baseline
	// strayValue is the "value" that was given to a remove, which takes none.
	strayValue string
}

// parseOperations reads the parts, or refuses them with all their problems at once.
func parseOperations(parts []Part) (operations []operation, err error) {
	var problems []Problem
	for _, part := range parts {
		if len(parts) == 1 && len(part.Root) == 0 {
			part.Name = "" // A problem need not name the only argument.
		}
		texts, err := patch.Split(part.Operations)
		if err != nil {
			problems = append(problems, Problem{Argument: part.Name, Message: err.Error()})
		}
		for index, text := range texts {
			parsed, err := patch.Parse(text)
			parsed.Path, parsed.From = slices.Concat(part.Root, parsed.Path), slices.Concat(part.Root, parsed.From)
			op := operation{Operation: parsed, part: &part, index: index}
			if op.Op == patch.Remove {
				op.strayValue = rawjson.Get(text, "value")
			}
			if operations = append(operations, op); err != nil {
				problems = append(problems, op.problem(nil, err.Error(), ""))
			}
		}
	}
	if len(problems)+len(operations) == 0 {
		problems = append(problems, Problem{Message: "The patch has no operations."})
	}
	return operations, patchError(problems)
}
