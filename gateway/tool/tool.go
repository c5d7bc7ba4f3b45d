package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/app"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
	"github.com/resumegate/resumegate/schema/render"
)

// maxResult is the size of the largest result, unless the profile sets less.
const maxResult = 2 << 20

// Tool is one MCP tool.
type Tool struct {
	Name, Title, Description, Scope              string
	ReadOnly, Destructive, Idempotent, OpenWorld bool
	// OtherScopes are needed beside Scope, which alone decides who is shown the tool.
	OtherScopes []string
	// Input is the simplified schema of the arguments that clients are shown.
	Input json.RawMessage
	// Event is the type of the event that a successful write makes.
	Event string
	// App, if set, shows the tool's results in a chat.
	App *app.App

	// declared collects the arguments while the tool is built, and input is the
	// full schema that is compiled from them.
	declared objectSchema
	input    *schema.Schema
	// advice ends the description, even one that the profile gives.
	advice     string
	structured bool
	limits     config.Limits
	run        runFunc
	// receive is set only for a photo tool.
	receive receiveFunc
}

// Request is who is calling a tool, and what else their request says.
type Request struct {
	Caller *auth.Caller
	// ID is the request's id in the log and in events.
	ID string
	// IdempotencyKey is the header of that name, or "".
	IdempotencyKey string
	// NoApps means that no MCP App will show the result, so nothing need be made for one.
	NoApps bool
	// Run fills in Call. A tool that writes adds its DocumentID, Identity and Window.
	Call journal.Call
}

type (
	arguments = map[string]json.RawMessage
	// runFunc does a tool's work, for a caller who has its scope and with valid arguments.
	runFunc func(ctx context.Context, request Request, args arguments) Result
)

func (t *Tool) checkScopes(caller *auth.Caller) error {
	if !caller.Has(t.Scope) {
		return &MissingScope{t.Scope}
	}
	for _, scope := range t.OtherScopes {
		if !caller.Has(scope) {
			return &MissingScope{scope}
		}
	}
	return nil
}

// Run checks the caller's scope and the arguments, and then runs the tool.
func (t *Tool) Run(ctx context.Context, request Request, given json.RawMessage) Result {
	if err := t.checkScopes(request.Caller); err != nil {
		return Result{Err: err}
	}
	if limit := t.limits.Arguments; limit > 0 && len(given) > limit {
		return Result{Err: fmt.Errorf("The arguments take %d bytes, and the limit is %d. Send less at a time.", len(given), limit)}
	}
	args, err := t.checkArguments(ctx, given)
	if err != nil {
		return Result{Err: err}
	}
	request.Call = journal.Call{Caller: request.Caller, RequestID: request.ID, Tool: t.Name, Event: t.Event}
	request.NoApps = request.NoApps || t.App == nil
	result := t.run(ctx, request, args)
	switch limit := cmp.Or(t.limits.Result, maxResult); {
	case result.Err != nil || len(result.Text) <= limit:
	case result.Wrote:
		result.Text = []byte(`{"ok":true,"note":"The change was made. Its result is too large to show."}`)
	default:
		result.Err = fmt.Errorf("The result takes %d bytes, and the limit is %d. Ask for a part or a smaller page.", len(result.Text), limit)
	}
	result.Structured = t.structured && result.Err == nil && bytes.HasPrefix(result.Text, []byte("{")) && rawjson.Valid(result.Text)
	return result
}

func (t *Tool) checkArguments(ctx context.Context, given json.RawMessage) (arguments, error) {
	done, err := inflight.HeavyIfLarge(ctx, len(given))
	if err != nil {
		return nil, err
	}
	defer done()
	return t.input.Arguments(given)
}

// newToolOfKind has one case for each kind of tool. A kind gives the tool's
// arguments, its run function, and a default description and hints.
func (s *Surface) newToolOfKind(spec config.Tool) (*Tool, error) {
	switch {
	case spec.CallsREST():
		return s.restTool(spec)
	case spec.Text != "":
		return textTool(spec.Text), nil
	}
	kind, err := s.document(spec.Document())
	switch {
	case err != nil:
		return nil, err
	case spec.List != "":
		return s.listTool(spec, kind), nil
	case spec.Read != "":
		return s.readTool(spec, kind), nil
	case spec.Search != "":
		return s.searchTool(spec, kind), nil
	case spec.Diff != "":
		return s.diffTool(spec, kind), nil
	case spec.Undo != "":
		return s.undoTool(spec, kind)
	case spec.Photo != "":
		return s.photoTool(spec, kind)
	case spec.Schema != "":
		return schemaTool(spec, kind), nil
	case spec.View != "":
		return s.viewTool(spec, kind)
	case spec.Guide != "":
		return s.guideTool(spec, kind), nil
	case spec.Patch != "" || spec.Preview != "":
		return s.patchTool(spec, kind)
	}
	return nil, errors.New("its kind is unknown")
}

// newTool builds a tool of its kind, and lays the profile's own settings over it.
func (s *Surface) newTool(spec config.Tool) (*Tool, error) {
	t, err := s.newToolOfKind(spec)
	if err != nil {
		return nil, err
	}
	if err := t.addAliases(spec.Aliases); err != nil {
		return nil, err
	}
	t.Name, t.structured, t.limits = spec.Name, spec.Structured, s.options.Profile.Limits
	t.OtherScopes = spec.OtherScopes
	if spec.App != nil && !*spec.App {
		t.App = nil
	}
	t.Title = cmp.Or(spec.Title, config.DefaultTitle(spec.Name))
	t.Description = strings.TrimSpace(cmp.Or(spec.Description, t.Description, t.Title))
	t.Description += t.advice
	t.Event = cmp.Or(spec.Event, t.Event, spec.Name)
	t.ReadOnly = *cmp.Or(spec.ReadOnly, &t.ReadOnly)
	t.Destructive = *cmp.Or(spec.Destructive, &t.Destructive) && !t.ReadOnly
	t.Idempotent = *cmp.Or(spec.Idempotent, &t.Idempotent)
	t.OpenWorld = *cmp.Or(spec.OpenWorld, &t.OpenWorld)
	if t.Scope = cmp.Or(spec.Scope, t.Scope); t.Scope == "" && spec.CallsUpstream() {
		if t.Scope = config.ScopeWrite; t.ReadOnly {
			t.Scope = config.ScopeRead
		}
	}
	if t.input, err = schema.Compile(t.declared.json()); err != nil {
		return nil, fmt.Errorf("its arguments' schema: %w", err)
	}
	t.Input = render.Published(t.input)
	return t, nil
}

// textTool always answers with the same text.
func textTool(text string) *Tool {
	result := Result{Text: []byte(text)}
	return &Tool{ReadOnly: true, Idempotent: true, run: func(context.Context, Request, arguments) Result { return result }}
}

// text returns an argument that is a string or a number as text, and "" for one that is absent.
func text(value json.RawMessage) string { return rawjson.Text(string(value)) }
