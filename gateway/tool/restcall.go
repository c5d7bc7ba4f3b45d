package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// restCall is one run of a REST tool.
type restCall struct {
	tool    *rest
	request Request
	// result is filled in as the steps run.
	result Result
	// prepared is the output of the tool's prepare, as an expression's input.
	prepared any

	journal *journal.Journal
	// write is the journal's record of the call, from its first write on.
	write *journal.Write
	note  callNote
	// detach makes the call outlive its client. It returns false if the client has gone already.
	detach func() bool
	// unanswered is set from when a write is sent until it has a clear answer.
	unanswered bool
	// emptyStatus is the status of the last reply if that was an empty one to a POST, and else 0.
	emptyStatus int
}

// run makes the call, unless it is a repeat of one that must have a single effect.
func (r *rest) run(ctx context.Context, request Request, args arguments) Result {
	for _, value := range args {
		if err := large.Refuse(value); err != nil && !r.readOnly {
			return Result{Err: err}
		}
	}
	c := restCall{tool: r, request: request, journal: r.surface.options.Journal}
	if r.once {
		c.identify(args)
		release, err := c.journal.Lock(ctx, c.request.Call)
		if err != nil {
			return Result{Err: err}
		}
		defer release()
		if answer := c.answerRepeat(ctx); answer != nil {
			return *answer
		}
	}
	if err := c.prepare(ctx, args); err != nil {
		return Result{Err: err}
	}
	for argument, kind := range r.validate {
		if args[argument] == nil {
			continue
		}
		var err error
		if args[argument], err = checkDocument(ctx, kind, args[argument]); err != nil {
			return Result{Err: err}
		}
	}
	if !r.readOnly {
		// A client that hangs up ends the call only until its first write, which must not be cut in half.
		work, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		c.detach, ctx = sync.OnceValue(context.AfterFunc(ctx, cancel)), work
	}
	defer c.endWrite(ctx)
	result := &c.result
	runSteps := func(ctx context.Context) (err error) {
		if result.Text, err = c.runSteps(ctx, args); err != nil || r.spec.Replaces == "" || !result.Wrote {
			return err
		}
		// If this fails the result has no base, and the next patch is judged by the old content.
		if base, err := r.queue.Replaced(ctx, r.surface.session(request.Caller), text(args["id"])); err == nil {
			result.Text = withMember(result.Text, "base", base)
		}
		return nil
	}
	if r.queue == nil {
		result.Err = runSteps(ctx)
	} else {
		result.Err = r.queue.Exclusive(ctx, r.surface.session(request.Caller), text(args["id"]), runSteps)
	}
	if len(r.surface.Documents) > 0 {
		result.Text = large.HideData(result.Text)
	}
	switch {
	case !result.Wrote:
	case result.Err == nil:
		id := idIn(result.Text)
		result.DocumentID, c.note.ID = cmp.Or(id, result.DocumentID, idIn(args["id"])), cmp.Or(id, c.note.ID)
	case c.note.ID != "":
		result.Err = fmt.Errorf("The product accepted a change, which made or changed %s, so check that before you repeat it. After that: %w", c.note.ID, result.Err)
	default:
		result.Err = fmt.Errorf("The product accepted a change, so check before you repeat it. After that: %w", result.Err)
	}
	return *result
}

// checkDocument checks an argument that is a whole document.
func checkDocument(ctx context.Context, kind *document.Type, body json.RawMessage) (json.RawMessage, error) {
	done, err := inflight.HeavyIfLarge(ctx, len(body))
	if err != nil {
		return nil, err
	}
	defer done()
	return kind.Check(body)
}

// runSteps makes the tool's calls in order, and returns its text.
func (c *restCall) runSteps(ctx context.Context, args arguments) ([]byte, error) {
	r := c.tool
	vars, replies := expr.Vars{Origin: r.surface.options.Origin}, map[string]any{}
	if c.prepared != nil {
		replies["prepare"] = c.prepared
	}
	if r.usesJQ {
		vars.Args, vars.Steps = expr.DecodeArguments(args), replies
	}
	last := done
	for i, step := range r.steps {
		given, err := r.arguments(ctx, step, args, vars)
		if err != nil {
			return nil, err
		}
		if given == nil {
			continue
		}
		if c.result.DocumentID == "" && len(step.pathArguments) > 0 {
			c.result.DocumentID = text(given[step.pathArguments[0]])
		}
		if i == len(r.steps)-1 && r.spec.Next != nil {
			last, err = c.runPages(ctx, step, given)
		} else {
			last, err = c.runStep(ctx, step, given, vars)
		}
		if err != nil {
			return nil, err
		}
		if step.As != "" {
			if replies[step.As], err = inflight.OnReplies(ctx, len(last), func() (any, error) { return expr.Decode(last), nil }); err != nil {
				return nil, err
			}
		}
	}
	if r.spec.Result == nil && c.emptyStatus == http.StatusOK && strings.HasPrefix(r.spec.Name, "create_") {
		return nil, c.nothingMade()
	} else if r.spec.Result == nil {
		return last, nil
	}
	result, err := inflight.OnReplies(ctx, len(last), func() (json.RawMessage, error) { return r.spec.Result.JSON(ctx, expr.Decode(last), vars) })
	if c.emptyStatus != 0 && (err != nil || lacksID(string(result))) {
		return nil, c.nothingMade()
	}
	return result, err
}

// nothingMade returns the error for a create whose reply was empty. A product answers so
// when it swallows a failure, and the call then counts as one with no clear answer.
func (c *restCall) nothingMade() error {
	c.unanswered, c.result.Wrote = true, false
	return errors.New("The product answered with nothing, where it should name what it made. It has probably failed: check before you repeat it.")
}

// runPages follows a list to its end, and returns an array of its pages.
func (c *restCall) runPages(ctx context.Context, step *step, given arguments) ([]byte, error) {
	pages := []json.RawMessage{}
	err := c.tool.surface.as(c.request.Caller).Pages(ctx, step.operation, given, c.tool.spec.Next, func(page json.RawMessage) error {
		pages = append(pages, rawjson.EnsureCompact(page))
		return nil
	})
	return rawjson.Marshal(pages), err
}

// runStep makes one call, and returns its reply as text. A file becomes a download link.
func (c *restCall) runStep(ctx context.Context, step *step, given arguments, vars expr.Vars) ([]byte, error) {
	r, options := c.tool, &c.tool.surface.options
	request, err := step.request(ctx, given, vars)
	if err != nil {
		return nil, err
	}
	if step.link {
		return options.Link(ctx, c.request.Caller, request, r.spec.Private)
	}
	var reply *upstream.Reply
	writes := !r.readOnly && (step.writes() || len(r.steps) == 1)
	send := func(ctx context.Context) (err error) {
		if writes {
			if !c.detach() {
				return fmt.Errorf("The call was cancelled, so nothing was written: %w", context.Canceled)
			}
			if err := c.beginWrite(ctx); err != nil {
				return err
			}
			if step != r.steps[0] && !c.result.Wrote {
				// This write may be based on what the steps before it read.
				if err := document.CheckTurn(ctx); err != nil {
					return err
				}
			}
			c.unanswered = true
			inflight.From(ctx).BeginWrite() // The client goes by the method, and some products write on a GET.
		}
		reply, err = options.Do(ctx, c.request.Caller, request)
		return err
	}
	if step.queue != nil && r.queue == nil {
		err = step.queue.Exclusive(ctx, r.surface.session(c.request.Caller), text(given[step.queueArgument]), send)
	} else {
		err = send(ctx)
	}
	if fault, ok := errors.AsType[*upstream.Error](err); ok && writes && fault.Uncertain() {
		return nil, fmt.Errorf("%w The change may or may not have been made: check before you repeat it.", err)
	}
	c.unanswered = false
	if err != nil {
		return nil, err
	}
	c.result.Wrote = c.result.Wrote || writes && !reply.IsPage()
	if c.emptyStatus = 0; writes && request.Method == http.MethodPost && len(bytes.TrimSpace(reply.Body)) == 0 {
		c.emptyStatus = reply.Status
	}
	answer, err := textOf(reply)
	if writes && c.note.ID == "" && rawjson.Valid(answer) {
		c.note.ID = idIn(answer)
	}
	switch {
	case !errors.Is(err, errFile):
		return answer, err
	case step.writes():
		return []byte(`{"ok":true,"note":"The product answered with a file, which this tool cannot pass on."}`), nil
	}
	return options.Link(ctx, c.request.Caller, request, r.spec.Private)
}
