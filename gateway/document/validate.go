package document

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/gateway/document/vet"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// validate collects every reason why a draft cannot be saved.
func (e *edit) validate(d *draft) *explanation {
	name, x := e.kind.options.Name, &explanation{kind: e.kind, stored: d.base.Body, reordered: d.judge.Reordered, undoing: e.request.Undo != nil}
	if d.tooDeep {
		x.add(Problem{Message: fmt.Sprintf("This %s nests more than %d deep, so it cannot be edited here.", name, rawjson.MaxDepth)})
	} else if expected := d.base.NormalizeVersion(e.request.ExpectedVersion); e.request.ExpectedVersion != "" && expected != d.base.Version {
		x.add(Problem{
			Message: fmt.Sprintf("The %s's version is no longer the expected %q. Read it again.", name, clip.Text(expected, 80)),
			Found:   []byte(rawjson.Quote(d.base.Version)),
		})
	}
	for _, f := range d.failures {
		x.addFailure(f)
	}
	if d.body != "" {
		e.validateBody(d, x)
	}
	// A real write to a locked document is left to the upstream, whose refusal the profile words.
	if e.preview && e.kind.api.Locked(d.base.Snapshot) && (len(x.problems) > 0 || d.changed()) {
		x.add(Problem{Message: fmt.Sprintf("This %s is locked, so no patch can be saved until the user has it unlocked.", name)})
	}
	return x
}

// validateBody adds what is wrong with a draft's document, or else why the product cannot store it.
func (e *edit) validateBody(d *draft, x *explanation) {
	var refusal *source.Refusal
	if len(x.problems) == 0 {
		refusal, _ = errors.AsType[*source.Refusal](e.document.source.Check(context.WithoutCancel(e.requestCtx), source.Change{Base: d.base.Snapshot, Body: d.body}))
	}
	rules := e.kind.rules
	rules.Pairs = &d.pairs
	violations := append(e.protectedChanges(d, rules), rules.NewViolations(d.base.Body, d.body)...)
	if refusal != nil && refusal.CannotCreate {
		// Correcting an item that cannot be created would not help.
		item := patch.Locate(d.body, refusal.Path, e.kind.rules.IDKey).IndexPath()
		violations = slices.DeleteFunc(violations, func(v schema.Violation) bool { return v.Path.Within(item) })
	}
	for _, v := range violations {
		x.addViolation(v, d.body, d.report.changes)
	}
	if refusal != nil && (refusal.CannotCreate || len(x.problems) == 0) {
		x.add(Problem{Path: clip.Text(refusal.Path.String(), 300), Message: refusal.Message})
	}
}

// protectedChanges returns the changes of a draft to what is the product's to set. That
// includes the id of a document that is a whole record.
func (e *edit) protectedChanges(d *draft, rules vet.Rules) []schema.Violation {
	api := e.kind.api
	if slices.ContainsFunc(d.report.changes, func(c change) bool { return len(c.path) == 0 || api.MayHoldID(c.path[0]) }) {
		if id := api.IDMember(d.base.Body, e.document.id); id.Value != "" {
			rules.Protected = append(slices.Clip(rules.Protected), rawjson.Pointer{id.Name})
		}
	}
	return rules.ProtectedChanges(d.base.Body, d.body, e.request.Undo != nil)
}

// Check returns a whole new document as a patch would store it: decoded where
// it came in strings, and with ids and defaults. Or it returns a *PatchError.
func (t *Type) Check(body json.RawMessage) (json.RawMessage, error) {
	if len(body) > patch.MaxBytes {
		return nil, fmt.Errorf("The %s is larger than the limit of %d MiB.", t.options.Name, patch.MaxBytes>>20)
	}
	value := schema.Unquoted(rawjson.Compact(body))
	if !rawjson.IsContainer(value) {
		return nil, patchError([]Problem{{Message: fmt.Sprintf("A %s is a JSON object.", t.options.Name)}})
	}
	completer := vet.Completer{Rules: t.rules, IsRecord: func() bool { return t.api.IDMember(value, "").Value != "" }}
	editor := patch.Editor{Document: "{}", IDKey: t.rules.IDKey, Before: completer.Complete}
	op, err := patch.Parse(rawjson.Object(text("op", patch.Replace), member("path", `""`), member("value", value)))
	if err == nil {
		err = editor.Apply(op)
	}
	if err != nil {
		return nil, patchError([]Problem{{Message: err.Error()}})
	}
	var problems []Problem
	for _, v := range append(t.rules.ProtectedChanges("", editor.Document, false), t.rules.NewViolations("", editor.Document)...) {
		problems = append(problems, violationProblem(v))
	}
	if len(problems) == 0 {
		return []byte(completer.WithoutProductIDs("", editor.Document)), nil
	}
	if rawjson.IsContainer(rawjson.Get(value, "data")) && !slices.Contains(t.rules.Root.Properties(), "data") {
		problems = slices.Insert(problems, 0, Problem{Message: `If this is a read's whole result, send only what is inside "data".`})
	}
	return nil, patchError(problems)
}
