// Package document reads and edits the JSON documents of a REST API. An edit
// is stored whole and valid or not at all, none is lost, and none overwrites a
// change that its caller has not seen. The steps of a patch are in edit.run.
//
// Errors are sentences for the model. An *upstream.Error stays reachable by errors.As.
package document

import (
	"fmt"
	"slices"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/gateway/document/textview"
	"github.com/resumegate/resumegate/gateway/document/vet"
	"github.com/resumegate/resumegate/gateway/document/warning"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/turn"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/cache"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
	"github.com/resumegate/resumegate/schema"
)

// Options describes one kind of document.
type Options struct {
	// Name is what messages call a document.
	Name   string
	Config config.Document
	// Operation finds an operation that Config names.
	Operation func(ref string) (*openapi.Operation, error)
	// Schema may be nil.
	Schema *schema.Schema
	// Upstream gives each document's address, and the time-out. Calls go through Session.Do.
	Upstream *upstream.Client
	// Store holds the write queue.
	Store store.Store
	// Turns, if set, is where writes that have no guard take turns with the product's editor.
	Turns   *turn.Lines
	History *history.History
	Journal *journal.Journal
	// Undo has each write keep an undo record.
	Undo bool
	// MaxResult, if set, is the size of the largest result that reaches a caller.
	MaxResult int
	// OnConflict, if set, is called when the upstream's guard refuses a write.
	OnConflict func()
}

// Session is one caller's way to the upstream.
type Session struct {
	Do upstream.Doer
	// Call has the caller, whose earlier reads a patch is judged by, and what goes into a write's event.
	Call journal.Call
}

// Type is one kind of document. It is safe for concurrent use.
type Type struct {
	options  Options
	api      *source.API
	rules    vet.Rules
	text     textview.Rules
	warnings warning.Rules
	// shape keeps this type's history apart from that of one which reads the same address in another way.
	shape        string
	snapshots    *cache.Cache[string, cached]
	editorRoutes []turn.Route
}

// New checks the options against the operations that they name. It makes no call.
func New(options Options) (*Type, error) {
	spec := options.Config
	api, err := source.New(options.Name, spec, options.Upstream, options.Operation)
	if err != nil {
		return nil, err
	}
	rules := vet.Rules{IDKey: api.IDKey, NewIDs: spec.NewIDs}
	if options.Schema != nil {
		rules.Root, rules.HasReadOnly = options.Schema.Root(), options.Schema.HasReadOnly()
	}
	if rules.HTML, err = rawjson.ParsePatterns(spec.HTML...); err != nil {
		return nil, err
	}
	if rules.Protected, err = rawjson.ParsePatterns(slices.Concat(spec.Protect, spec.Ignore)...); err != nil {
		return nil, err
	}
	if rules.Defaults, err = parseDefaults(spec.Defaults); err != nil {
		return nil, err
	}
	warnings, err := warning.New(spec.Warnings, api.IDKey)
	if err != nil {
		return nil, err
	}
	text := textview.Rules{IDKey: rules.IDKey, HTML: rules.HTML}
	if text.Design, err = rawjson.ParsePatterns(spec.Design...); err != nil {
		return nil, err
	}
	var routes []turn.Route
	if spec.Unguarded() {
		routes = api.EditorRoutes()
	}
	return &Type{editorRoutes: routes, options: options, api: api, rules: rules, text: text, warnings: warnings, shape: fmt.Sprintf("%q %q %q", spec.Body, spec.Version, api.IDKey), snapshots: newCache()}, nil
}

func parseDefaults(named config.Named[config.Default]) (*schema.Defaults, error) {
	patterns, err := rawjson.ParsePatterns(named.Names()...)
	list := make([]schema.Default, len(patterns))
	for i, pattern := range patterns {
		list[i] = schema.Default{Pattern: pattern, Value: rawjson.Compact(named[i].Value)}
	}
	return schema.NewDefaults(list), err
}

// PerUser reports whether each user has one such document, which has no id.
func (t *Type) PerUser() bool { return t.options.Config.PerUser() }

// fits reports whether a result of this size may go to a caller.
func (t *Type) fits(size int) bool { return t.options.MaxResult == 0 || size <= t.options.MaxResult }

// member returns a member of a result, whose value is JSON.
func member(name, value string) rawjson.Member { return rawjson.Member{Name: name, Value: value} }

// text returns a member whose value is a string. An empty one is left out of the result.
func text(name, value string) rawjson.Member {
	if value == "" {
		return rawjson.Member{}
	}
	return member(name, rawjson.Quote(value))
}
