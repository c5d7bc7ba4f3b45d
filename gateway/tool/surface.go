// Package tool turns a profile into the tools, prompts and resources of an MCP
// server. It knows nothing of HTTP requests or of the protocol's wire format.
package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/event"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/gateway/link"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/turn"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

// Options is what a Surface is built from.
type Options struct {
	Profile *config.Profile
	API     *upstream.API
	// Origin is the public site, for links that results hold.
	Origin   string
	Upstream *upstream.Client
	// Do calls the upstream with the credential that it gets for a caller.
	Do func(ctx context.Context, caller *auth.Caller, request openapi.Request) (*upstream.Reply, error)
	// Link returns {url, expiresAt} for the file that a request fetches.
	Link func(ctx context.Context, caller *auth.Caller, request openapi.Request, private bool) (json.RawMessage, error)
	// UploadLink returns {url, expiresAt} for a page that takes a photo.
	UploadLink func(ctx context.Context, caller *auth.Caller, upload link.Upload) (json.RawMessage, error)
	Store      store.Store
	Turns      *turn.Lines
	Journal    *journal.Journal
	History    *history.History
	// Undo has patches keep undo records. Without it no undo tool is offered.
	Undo bool
	// OnConflict is called when the upstream's version guard refuses a write.
	OnConflict func()
}

// Surface is all that a profile offers, given the upstream's documents.
type Surface struct {
	Tools     []*Tool
	Prompts   []*Prompt
	Resources []*Resource
	Documents map[string]*document.Type
	// EventTypes are the events that the tools' writes make.
	EventTypes []event.Type
	// LeftOut says what the upstream cannot back, and why.
	LeftOut []error
	// Unbacked is the same for the optional tools that the profile can do without.
	Unbacked []error

	options Options
	byName  map[string]*Tool
	// causes has the reason for each part that is left out, by its kind and name.
	causes map[string]error
}

// Build makes the surface. What cannot be built is left out, and the rest works.
func Build(options Options) *Surface {
	s := &Surface{options: options, Documents: map[string]*document.Type{}, byName: map[string]*Tool{}, causes: map[string]error{}}
	for _, spec := range options.Profile.Documents {
		if kind, err := s.newDocument(spec); s.keep(spec.Entry, "document", err) {
			s.Documents[spec.Name] = kind
		}
	}
	for _, spec := range options.Profile.Tools {
		if spec.Undo != "" && s.toolNames(spec.Undo).Undo == "" {
			continue // Undo is off, or there is no patch to undo.
		}
		if tool, err := s.newTool(spec); err != nil && spec.Expendable {
			s.Unbacked = append(s.Unbacked, fmt.Errorf("the optional %s is left out: %w", spec.Name, err))
		} else if s.keep(spec.Entry, "tool", err) {
			s.Tools = append(s.Tools, tool)
			s.byName[tool.Name] = tool
		}
	}
	for _, spec := range options.Profile.Resources {
		if resource, err := s.newResource(spec); s.keep(spec.Entry, "resource", err) {
			s.Resources = append(s.Resources, resource)
		} else {
			s.causes["resource "+spec.URI] = err // Prompts name a resource by its URI.
		}
	}
	for _, spec := range options.Profile.Prompts {
		if prompt, err := s.newPrompt(spec); s.keep(spec.Entry, "prompt", err) {
			s.Prompts = append(s.Prompts, prompt)
		}
	}
	s.EventTypes = s.eventTypes()
	return s
}

// Tool returns the tool with that name, or nil.
func (s *Surface) Tool(name string) *Tool { return s.byName[name] }

// API returns the description that the surface was built from.
func (s *Surface) API() *upstream.API { return s.options.API }

// keep reports whether a part was built, and otherwise records why it is left out.
func (s *Surface) keep(entry config.Entry, kind string, err error) bool {
	if err != nil {
		s.causes[kind+" "+entry.Name] = err
		s.LeftOut = append(s.LeftOut, entry.At.Errorf("the %s %s is left out: %w", kind, entry.Name, err))
	}
	return err == nil
}

func (s *Surface) newDocument(spec config.Document) (*document.Type, error) {
	compiled, err := s.options.API.Schema(spec.Schema)
	if err != nil {
		return nil, err
	}
	return document.New(document.Options{
		Name: spec.Name, Config: spec, Schema: compiled, Operation: s.options.API.Operation,
		Upstream: s.options.Upstream, Store: s.options.Store, Turns: s.options.Turns, History: s.options.History, Journal: s.options.Journal,
		Undo: s.toolNames(spec.Name).Undo != "", OnConflict: s.options.OnConflict,
		MaxResult: cmp.Or(s.options.Profile.Limits.Result, maxResult),
	})
}

func (s *Surface) document(name string) (*document.Type, error) {
	if kind := s.Documents[name]; kind != nil {
		return kind, nil
	}
	return nil, s.needs("document", name)
}

// needs is the error for a part that depends on another that is left out.
func (s *Surface) needs(kind, name string) error {
	if errors.Is(s.causes[kind+" "+name], upstream.ErrNotInAPI) {
		return upstream.NotInAPI(fmt.Errorf("it needs the %s %s", kind, name))
	}
	return fmt.Errorf("it needs the %s %s", kind, name)
}

// as returns the way to call the upstream as a caller. A call may confirm the caller, which
// changes it, so calls run one at a time until one has, and after that each on a copy.
func (s *Surface) as(caller *auth.Caller) upstream.Doer {
	var mu sync.Mutex
	return func(ctx context.Context, request openapi.Request) (*upstream.Reply, error) {
		mu.Lock()
		if caller.Unconfirmed {
			defer mu.Unlock()
			return s.options.Do(ctx, caller, request)
		}
		confirmed := *caller
		mu.Unlock()
		return s.options.Do(ctx, &confirmed, request)
	}
}

// session is for a caller who only reads.
func (s *Surface) session(caller *auth.Caller) document.Session {
	return document.Session{Do: s.as(caller), Call: journal.Call{Caller: caller}}
}

// toolNames gives the first tool of each kind for a document or, given "", for any.
func (s *Surface) toolNames(name string) document.GuideNames {
	var names document.GuideNames
	for _, spec := range s.options.Profile.Tools {
		for slot, of := range map[*string]string{&names.Read: spec.Read, &names.Patch: spec.Patch, &names.Preview: spec.Preview, &names.Schema: spec.Schema, &names.Undo: spec.Undo} {
			if of != "" && of == cmp.Or(name, of) {
				*slot = cmp.Or(*slot, spec.Name)
			}
		}
		for _, part := range spec.Parts {
			if root, _ := rawjson.ParsePointer(part.Patch); spec.Name == names.Patch && part.Patch != "" {
				names.Parts = append(names.Parts, document.Part{Name: part.Name, Root: root})
			}
		}
	}
	if !s.options.Undo || names.Patch == "" {
		names.Undo = ""
	}
	return names
}
