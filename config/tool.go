package config

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/resumegate/resumegate/config/expr"
)

// Tool is one MCP tool. Exactly one of Operation, Steps, Download, List, Read, Search,
// Diff, Patch, Preview, Undo, Photo, Schema, Guide, View and Text gives its kind; Download may follow Steps.
type Tool struct {
	Entry `yaml:"-"`
	// Title and Description default to the operation's own, or the kind's.
	Title       string `yaml:"title"`
	Description string `yaml:"description"`
	// Scope is the permission that lists and allows the tool.
	Scope string `yaml:"scope"`
	// OtherScopes are needed too, by a tool that reaches more than one kind of data.
	OtherScopes []string `yaml:"other_scopes"`
	// ReadOnly, Destructive, Idempotent and OpenWorld are the hints for
	// clients. They default by kind and HTTP method. A REST tool that writes and is
	// not Idempotent has one effect when the same call is sent again.
	ReadOnly    *bool `yaml:"read_only"`
	Destructive *bool `yaml:"destructive"`
	Idempotent  *bool `yaml:"idempotent"`
	OpenWorld   *bool `yaml:"open_world"`
	// Event is the type of the event for a successful write. The default is the tool's name.
	Event string `yaml:"event"`
	// Optional leaves the tool out while it has no kind, or its document lacks what it needs.
	Optional bool `yaml:"optional"`
	// Expendable is set for an optional tool that no profile has changed since the one that made
	// it optional. It is left out too if its scope is dropped, or if the API cannot back it.
	Expendable bool `yaml:"-"`

	// Operation makes the tool one REST call.
	Operation string `yaml:"operation"`
	// Steps makes it several, in order.
	Steps []Step `yaml:"steps"`
	// Download makes it a link to the file that this operation returns.
	Download string `yaml:"download"`
	// List, Read, Patch, Preview, Undo, Schema and Guide each name a document.
	List    string `yaml:"list"`
	Read    string `yaml:"read"`
	Patch   string `yaml:"patch"`
	Preview string `yaml:"preview"`
	Undo    string `yaml:"undo"`
	Schema  string `yaml:"schema"`
	Guide   string `yaml:"guide"`
	// View names a document, and makes the tool a report on the pages of its PDF.
	View string `yaml:"view"`
	// Search finds a phrase in all of a user's documents of this name, and Diff compares two.
	Search string `yaml:"search"`
	Diff   string `yaml:"diff"`
	// Photo makes it a link to a page that takes a photo for this document, and Upload says where that goes.
	Photo  string  `yaml:"photo"`
	Upload *Upload `yaml:"upload"`
	// Text makes it fixed text.
	Text string `yaml:"text"`

	// Args declares the arguments of REST calls, each by a JSON Schema. A
	// name that ends in ? is optional. An argument that the operation also
	// has starts from the operation's schema for it. Without Args, the
	// arguments are the operation's own. A patch tool has them beside its
	// own, and only its After gets them.
	Args Named[Arg] `yaml:"args"`
	// Prepare runs before Validate and the calls. Those members of its output that are
	// arguments replace them, where null drops one. The whole is kept as $steps.prepare.
	Prepare *expr.Expr `yaml:"prepare"`
	// Request turns the arguments into the operation's.
	Request *expr.Expr `yaml:"request"`
	// Result turns the last reply into the tool's result.
	Result *expr.Expr `yaml:"result"`
	// Next turns a reply into the next page's arguments, or null after the
	// last. Result then gets an array of all the replies.
	Next *expr.Expr `yaml:"next"`
	// Writes names the document that the REST calls change, so that they
	// queue with its patches. It is needed only where a call's path does not
	// start with the document's own.
	Writes string `yaml:"writes"`
	// Replaces is Writes for calls that replace the document's whole content, as a
	// restore does. The new content counts as the caller's own, and the result gets a base.
	Replaces string `yaml:"replaces"`
	// Validate maps an argument that holds a whole new document to that
	// document's name. It is checked as a patch's result would be.
	Validate map[string]string `yaml:"validate"`
	// Structured also sends the result, an object, as structuredContent.
	Structured bool `yaml:"structured"`
	// App, if false, keeps a patch or a view from showing in the chat as an MCP App.
	App *bool `yaml:"app"`
	// Private makes a download link need the credential that made it, or its owner's sign-in.
	Private bool `yaml:"private"`

	// Rename gives a document tool's arguments other names; "" drops one.
	Rename map[string]string `yaml:"rename"`
	// Aliases maps a second name to the optional argument that it stands for.
	Aliases map[string]string `yaml:"aliases"`
	// After are calls that follow each edit that a patch tool, or its undo tool, saves.
	After []Step `yaml:"after"`
	// Parts replaces a patch's operations by arguments that are each rooted
	// at a part of the document.
	Parts Named[Part] `yaml:"parts"`
	// Whole makes a patch or preview return the whole document, and a schema
	// tool the whole JSON Schema.
	Whole bool `yaml:"whole"`
	// Verdict makes a preview answer {ok, result} or {ok, errors} instead of failing.
	Verdict bool `yaml:"verdict"`
}

// CallsREST reports whether the tool is made of REST calls.
func (t *Tool) CallsREST() bool { return t.Operation != "" || len(t.Steps) > 0 || t.Download != "" }

// Calls returns a REST tool's calls in order. A download's own comes last.
func (t *Tool) Calls() []Step {
	calls := slices.Clone(t.Steps)
	if last := cmp.Or(t.Operation, t.Download); last != "" {
		calls = append(calls, Step{Operation: last, Request: t.Request})
	}
	return calls
}

// Document returns the name of the document that the tool works on, or "".
func (t *Tool) Document() string {
	return cmp.Or(t.List, t.Read, t.Search, t.Diff, t.Patch, t.Preview, t.Undo, t.Photo, t.Schema, t.Guide, t.View)
}

// OwnArguments lists the arguments that a document tool has by its kind.
func (t *Tool) OwnArguments() []string {
	switch {
	case t.Read != "":
		return []string{"id", "title", "paths", "format"}
	case t.Search != "":
		return []string{"query"}
	case t.Diff != "":
		return []string{"id", "otherId"}
	case t.Schema != "":
		return []string{"path"}
	case t.View != "":
		return []string{"id", "images"}
	case t.Photo != "":
		return []string{"id"}
	case t.Undo != "":
		return []string{"id", "undo"}
	case t.Patch == "" && t.Preview == "":
		return nil
	}
	names := []string{"id"}
	if t.Parts == nil {
		names = append(names, "operations")
	}
	if names = append(names, "base"); t.Patch != "" {
		names = append(names, "expectedVersion")
	}
	return names
}

// Argument returns what the tool calls one of its OwnArguments, or "" if it lacks it.
func (t *Tool) Argument(own string) string {
	if !slices.Contains(t.OwnArguments(), own) {
		return ""
	}
	if name, renamed := t.Rename[own]; renamed {
		return name
	}
	return own
}

// Step is one of a tool's REST calls.
type Step struct {
	Operation string `yaml:"operation"`
	// When, given the arguments, decides whether the step runs.
	When *expr.Expr `yaml:"when"`
	// Request turns the tool's arguments into the operation's.
	Request *expr.Expr `yaml:"request"`
	// File turns them into {field, name, type, base64}, a file that is sent as the body.
	File *expr.Expr `yaml:"file"`
	// As keeps the reply in $steps under this name.
	As string `yaml:"as"`
}

// Arg is a declared argument.
type Arg struct {
	Entry
	Optional bool
	// Schema is its JSON Schema. Plain text in the profile is its description.
	Schema json.RawMessage
}

// Part is an argument of a patch tool. One of Patch and Set is given.
type Part struct {
	Entry `yaml:"-"`
	// Patch makes it a list of operations whose paths start at this pointer.
	Patch string `yaml:"patch"`
	// Set makes it the new value at this pointer.
	Set         string `yaml:"set"`
	Description string `yaml:"description"`
}

// Prompt is one MCP prompt.
type Prompt struct {
	Entry       `yaml:"-"`
	Title       string           `yaml:"title"`
	Description string           `yaml:"description"`
	Scope       string           `yaml:"scope"`
	Args        Named[PromptArg] `yaml:"args"`
	// Text is the message. {name} stands for an argument, and {read},
	// {patch}, {preview} and {schema} for the names of those tools.
	Text string `yaml:"text"`
	// Embed lists the URIs of resources to send along, with {name} for an
	// argument. One that needs an omitted argument is left out.
	Embed []string `yaml:"embed"`
}

// PromptArg is an argument of a prompt.
type PromptArg struct {
	Entry       `yaml:"-"`
	Description string `yaml:"description"`
	Optional    bool   `yaml:"optional"`
	// Complete names the document whose ids complete the argument.
	Complete string `yaml:"complete"`
}

// Resource is one MCP resource or, with {id} in its URI, a template. Exactly
// one of Read, Schema, Guide and Text gives its kind.
type Resource struct {
	Entry       `yaml:"-"`
	URI         string `yaml:"uri"`
	Title       string `yaml:"title"`
	Description string `yaml:"description"`
	Scope       string `yaml:"scope"`
	// Read, Schema and Guide each name a document.
	Read   string `yaml:"read"`
	Schema string `yaml:"schema"`
	Guide  string `yaml:"guide"`
	Text   string `yaml:"text"`
	// Path narrows Schema to a part of the document.
	Path string `yaml:"path"`
}

// Document returns the name of the document that the resource shows, or "".
func (r *Resource) Document() string { return cmp.Or(r.Read, r.Schema, r.Guide) }

// OnlyQueues reports whether a document is of no use but to have REST tools that write it take turns.
func (p *Profile) OnlyQueues(name string) bool {
	return !p.Documents.Find(name).Writable() &&
		!slices.ContainsFunc(p.Tools, func(t Tool) bool { return t.Document() == name }) &&
		!slices.ContainsFunc(p.Resources, func(r Resource) bool { return r.Document() == name })
}
