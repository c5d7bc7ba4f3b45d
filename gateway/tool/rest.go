package tool

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/openapi"
)

// maxDescription bounds a description that is taken from an OpenAPI document.
const maxDescription = 1000

// rest is a tool made of REST calls.
type rest struct {
	surface *Surface
	spec    config.Tool
	steps   []*step
	// names are those of the tool's arguments.
	names []string
	// validate holds the document type of each argument that is a whole document.
	validate map[string]*document.Type
	// queue is the document type that the profile says the calls change.
	queue *document.Type
	// usesJQ is set if the tool has any expression, and so needs its values decoded.
	usesJQ   bool
	readOnly bool
	// once is set if a call that is sent again would create or spend something again.
	once bool
}

func (s *Surface) restTool(spec config.Tool) (*Tool, error) {
	r := &rest{surface: s, spec: spec, validate: map[string]*document.Type{}, usesJQ: spec.Prepare != nil || spec.Result != nil || spec.Next != nil}
	t := &Tool{ReadOnly: true, Idempotent: true, run: r.run}
	for _, call := range spec.Calls() {
		step, err := s.newStep(call)
		if err != nil {
			return nil, err
		}
		r.steps = append(r.steps, step)
		r.usesJQ = r.usesJQ || call.Request != nil || call.When != nil || call.File != nil
		t.declared.include(step.input)
		t.describe(step.operation)
	}
	last := r.steps[len(r.steps)-1]
	if r.sendsAll() {
		t.declared.others, t.declared.banned = last.input.others, last.input.banned
	}
	last.link = spec.Download != "" || last.operation.ReturnsFile && !last.writes()
	r.readOnly = *cmp.Or(spec.ReadOnly, &t.ReadOnly)
	r.once = !r.readOnly && !*cmp.Or(spec.Idempotent, &t.Idempotent)
	var err error
	for argument, name := range spec.Validate {
		if r.validate[argument], err = s.document(name); err != nil {
			return nil, err
		}
		// The document's own check assigns ids, which the operation's schema would demand.
		t.declared.add(argument, []byte(`{"type":"object"}`), false)
	}
	if spec.Args != nil {
		if err := r.checkArgsAreSent(t.declared); err != nil {
			return nil, err
		}
		t.declared = t.declared.withArgs(spec.Args)
		if slices.ContainsFunc(r.steps, (*step).overwrites) {
			t.run = withoutFillers(t.declared.optional(), t.run)
		}
	}
	r.names = t.declared.names
	if written := cmp.Or(spec.Replaces, spec.Writes); written != "" {
		if r.queue, err = s.document(written); err == nil && !r.queue.PerUser() && t.declared.properties["id"] == nil {
			return nil, errors.New("writes needs an argument named id")
		}
	}
	return t, err
}

// sendsAll reports whether the tool is one call that gets its arguments as they are.
func (r *rest) sendsAll() bool { return len(r.steps) == 1 && r.steps[0].Request == nil }

// describe takes the description and hints from an operation.
func (t *Tool) describe(operation *openapi.Operation) {
	t.Description = clip.Text(cmp.Or(operation.Description, operation.Summary), maxDescription)
	switch operation.Method {
	case http.MethodGet, http.MethodHead:
	case http.MethodPost:
		t.ReadOnly, t.Idempotent = false, false
	default:
		t.ReadOnly, t.Destructive = false, true
		t.Idempotent = t.Idempotent && operation.Method != http.MethodPatch
	}
}

// checkArgsAreSent refuses a declared argument that would silently go nowhere.
func (r *rest) checkArgsAreSent(known objectSchema) error {
	if r.usesJQ || len(known.others) > 0 || slices.ContainsFunc(r.steps, func(s *step) bool { return openapi.IsInline(s.Operation) }) {
		return nil
	}
	for _, arg := range r.spec.Args {
		if known.properties[arg.Name] == nil {
			return fmt.Errorf("the operation has no argument %q, and no request maps it%s", arg.Name, config.Suggest(arg.Name, known.names))
		}
	}
	return nil
}
