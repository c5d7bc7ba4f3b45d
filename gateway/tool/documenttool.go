package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/app"
	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/internal/cache"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// cachedViews is how many views of a schema a tool keeps.
const cachedViews = 128

// nonEmptyString is the schema of an id, a title, a path or a version.
var nonEmptyString = json.RawMessage(`{"type":"string","minLength":1}`)

// listTool gives the id and title of each of the caller's documents.
func (s *Surface) listTool(spec config.Tool, kind *document.Type) *Tool {
	t := &Tool{ReadOnly: true, Idempotent: true}
	t.Description = fmt.Sprintf("List the user's %ss, without content. Other tools take their ids from here.", spec.List)
	if kind.PerUser() {
		t.Description = fmt.Sprintf("The user has one %s, so the other tools take no id.", spec.List)
	}
	t.run = func(ctx context.Context, request Request, _ arguments) (result Result) {
		result.Text, result.Err = kind.Listing(ctx, s.session(request.Caller))
		return result
	}
	return t
}

// idArgument returns what a document tool calls the id, or "" if each user has one document.
func idArgument(spec config.Tool, kind *document.Type) string {
	if kind.PerUser() {
		return ""
	}
	return spec.Argument("id")
}

// readTool reads a document, whole or in parts, by its id or its title.
func (s *Surface) readTool(spec config.Tool, kind *document.Type) *Tool {
	id, title, paths := idArgument(spec, kind), spec.Argument("title"), spec.Argument("paths")
	if s.options.Profile.Documents.Find(spec.Read).List == nil || kind.PerUser() {
		title = ""
	}
	t := &Tool{ReadOnly: true, Idempotent: true}
	t.Description = fmt.Sprintf("Read a %s and its version. Patch paths start inside the result's data.", spec.Read)
	t.declared.add(id, nonEmptyString, title == "")
	t.declared.add(title, described(nonEmptyString, "In place of "+id+": its title, in any letter case."), false)
	t.declared.add(paths, json.RawMessage(`{"type":"array","items":{"type":"string"},"description":"JSON Pointers of the parts to read. Omit for all."}`), false)
	format := spec.Argument("format")
	t.declared.add(format, json.RawMessage(`{"type":"string","enum":["text","json"],"description":"Prefer text: it is smaller."}`), false)
	t.run = func(ctx context.Context, request Request, args arguments) (result Result) {
		if id != "" && (args[id] == nil) == (args[title] == nil) {
			return Result{Err: fmt.Errorf("Give exactly one of %s and %s.", id, title)}
		}
		session := s.session(request.Caller)
		if result.DocumentID = text(args[id]); args[title] != nil {
			if result.DocumentID, result.Err = kind.Find(ctx, session, text(args[title])); result.Err != nil {
				return result
			}
		}
		var pointers []string
		for _, pointer := range rawjson.Children(string(args[paths])) {
			pointers = append(pointers, rawjson.Text(pointer))
		}
		read := kind.Read
		if text(args[format]) == "text" {
			read = kind.ReadText
		}
		result.Text, result.Err = read(ctx, session, result.DocumentID, pointers)
		return result
	}
	return t
}

// schemaTool shows a document's schema, or a part of it.
func schemaTool(spec config.Tool, kind *document.Type) *Tool {
	path := spec.Argument("path")
	t := &Tool{ReadOnly: true, Idempotent: true}
	overview := "an outline"
	if spec.Whole {
		overview = "the whole JSON Schema"
	}
	t.Description = fmt.Sprintf("Which fields a %s has. Gives %s or, for one part, its schema and a minimal valid example.", spec.Schema, overview)
	t.declared.add(path, described(nonEmptyString, "JSON Pointer of the part. End it with /- for an item of a list."), false)
	// A view depends on the schema alone, and a new schema makes a new tool.
	views := cache.New[string, []byte](cachedViews, time.Now)
	t.run = func(_ context.Context, _ Request, args arguments) (result Result) {
		at := text(args[path])
		if view, found := views.Get(at); found {
			return Result{Text: view}
		}
		if spec.Whole && at == "" {
			result.Text, result.Err = kind.SchemaResource(nil)
		} else {
			result.Text, result.Err = kind.SchemaView(at)
		}
		if result.Err == nil {
			views.Add(at, result.Text, cache.Forever)
		}
		return result
	}
	return t
}

// guideTool explains how to write patches for a document.
func (s *Surface) guideTool(spec config.Tool, kind *document.Type) *Tool {
	t := textTool(kind.Guide(s.toolNames(spec.Guide)))
	t.Description = fmt.Sprintf("How to write patches for a %s, with examples. Read it before you change the design, layout or length, or after a refusal that you do not understand.", spec.Guide)
	return t
}

// patchTool changes a document or, as a preview, says what it would change.
func (s *Surface) patchTool(spec config.Tool, kind *document.Type) (*Tool, error) {
	id, base, version := idArgument(spec, kind), spec.Argument("base"), spec.Argument("expectedVersion")
	t := &Tool{Destructive: true, advice: " After a read, always pass " + base + ".", App: app.Changes}
	promise := "all operations land or none"
	if spec.Patch != "" && len(s.options.Profile.Documents.Find(spec.Patch).Children) > 0 {
		promise = "all operations land, or the error says what is stored"
	}
	t.Description = fmt.Sprintf("Edit a %s with JSON Patch (RFC 6902); %s. Read it first, unless you only set fields to what the user gave. %s %s", spec.Patch, promise, kind.ItemAdvice(), document.RewordingAdvice)
	apply := kind.Patch
	if spec.Preview != "" {
		t = &Tool{ReadOnly: true, Idempotent: true}
		t.Description = fmt.Sprintf("Check a patch as %s would and show what it changes, saving nothing.", cmp.Or(s.toolNames(spec.Preview).Patch, "a write"))
		apply = kind.Preview
	}
	t.declared.add(id, nonEmptyString, true)
	parts := partsOf(spec, kind, &t.declared)
	t.declared.add(base, described(nonEmptyString, "From the read, or your last patch, that this is written from."), false)
	t.declared.add(version, described(nonEmptyString, "Refuse unless it still has this version."), false)
	t.declared.include(new(objectSchema).withArgs(spec.Args))
	changesMeta := s.changesMeta(spec.Document(), kind)
	edit, err := s.withAfter(spec, id, func(ctx context.Context, request Request, args arguments, patch document.Patch) Result {
		outcome, err := apply(ctx, document.Session{Do: s.as(request.Caller), Call: request.Call}, text(args[id]), patch)
		result := Result{Text: outcome.Result, Err: err, DocumentID: text(args[id]), Version: outcome.Version, Wrote: outcome.Wrote}
		if outcome.After != "" && !request.NoApps {
			result.Meta = changesMeta(result.DocumentID, outcome)
		}
		if spec.Verdict {
			result.Text, result.Err = verdictOf(outcome, err)
		}
		return result
	})
	t.run = parts.withoutFillers(func(ctx context.Context, request Request, args arguments) Result {
		given, err := parts.given(args)
		if err != nil {
			return Result{DocumentID: text(args[id]), Err: err}
		}
		return edit(ctx, request, args, document.Patch{Parts: given, Base: text(args[base]), ExpectedVersion: text(args[version]), Whole: spec.Whole || spec.Verdict})
	})
	return t, err
}

// undoTool reverses earlier patches. It has the scope and the event of the
// document's patch tool, unless the profile gives others.
func (s *Surface) undoTool(spec config.Tool, kind *document.Type) (*Tool, error) {
	id, undo := idArgument(spec, kind), spec.Argument("undo")
	patchSpec := s.options.Profile.Tools.Find(s.toolNames(spec.Undo).Patch)
	t := &Tool{Destructive: true, Scope: patchSpec.Scope, Event: cmp.Or(patchSpec.Event, patchSpec.Name)}
	t.Description = fmt.Sprintf("Reverse your own edits to a %s, from the last day, and keep all other changes.", spec.Undo)
	t.declared.add(id, nonEmptyString, true)
	t.declared.add(undo, fmt.Appendf(nil, `{"type":"array","minItems":1,"maxItems":%d,"items":{"type":"string"},"description":"The undo from each edit's result."}`, document.MaxUndo), true)
	edit, err := s.withAfter(*patchSpec, id, func(ctx context.Context, request Request, args arguments, patch document.Patch) Result {
		outcome, err := kind.Patch(ctx, document.Session{Do: s.as(request.Caller), Call: request.Call}, text(args[id]), patch)
		return Result{Text: outcome.Result, Err: err, DocumentID: text(args[id]), Version: outcome.Version, Wrote: outcome.Wrote}
	})
	t.run = func(ctx context.Context, request Request, args arguments) Result {
		var patch document.Patch
		rawjson.Unmarshal(args[undo], &patch.Undo)
		return edit(ctx, request, args, patch)
	}
	return t, err
}

// verdict is the answer of a preview that reports a refused patch as a result, not as an error.
type verdict struct {
	OK      bool               `json:"ok"`
	Version string             `json:"version,omitempty"`
	Base    string             `json:"base,omitempty"`
	Result  json.RawMessage    `json:"result,omitempty"`
	Errors  []document.Problem `json:"errors,omitempty"`
}

func verdictOf(outcome document.Outcome, err error) ([]byte, error) {
	if refusal, refused := errors.AsType[*document.PatchError](err); refused {
		return rawjson.Marshal(verdict{Base: refusal.Base, Errors: refusal.Problems}), nil
	}
	if err != nil {
		return nil, err
	}
	return rawjson.Marshal(verdict{OK: true, Version: outcome.Version, Result: json.RawMessage(rawjson.Get(string(outcome.Result), "data"))}), nil
}
