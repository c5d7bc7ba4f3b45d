package config

import (
	"encoding/json"

	"github.com/resumegate/resumegate/config/expr"
)

// ETag, as a document's version, means the reply's ETag header. As a write's
// version, IfMatch means the If-Match header.
const (
	ETag    = "ETag"
	IfMatch = "If-Match"
)

// The values of a document's IDType.
const (
	StringID  = "string"
	IntegerID = "integer"
)

// The values of a document's NewIDs.
const (
	ProductIDs = "product"
	UUIDs      = "uuid"
	NumberIDs  = "number"
)

// Document says how one kind of JSON document is read and written. Places in
// replies and requests are JSON Pointers, where "" is the whole.
type Document struct {
	Entry `yaml:"-"`
	// Read fetches one document.
	Read string `yaml:"read"`
	// ID is where Read takes the id: a parameter's name, a pointer into the request's
	// body, or None. The default is the operation's one variable.
	ID string `yaml:"id"`
	// IDType is the id's JSON type in a request's body. The default is the one that
	// the OpenAPI document or the read's reply shows, and else a string.
	IDType string `yaml:"id_type"`
	// Body is where the reply holds the document, as JSON or as JSON inside a string.
	Body string `yaml:"body"`
	// Version is where the reply holds the version, or ETag. Without one, a
	// hash of the body stands for it.
	Version string `yaml:"version"`
	// Fields are further parts of the reply that a whole read shows, by name.
	Fields Named[Field] `yaml:"fields"`
	// Locked is where the reply holds true while the upstream refuses writes,
	// so that a preview can say so.
	Locked string `yaml:"locked"`
	// Page is where the product shows a document to its owner, with {id} for
	// the id: a URL, or a path on the public site.
	Page string `yaml:"page"`
	// PDF is the operation that gives the document as a PDF. Its one variable takes the id.
	PDF string `yaml:"pdf"`
	// Schema is the schema itself, a reference into the OpenAPI document ("#/components/..."),
	// or else a file beside the profile or a path on the upstream.
	Schema Source `yaml:"schema"`
	// IDs names the member that identifies an array item. The default is "id".
	IDs string `yaml:"ids"`
	// NewIDs says what gives a new item its id. The default goes by the schema and by the other items.
	NewIDs string `yaml:"new_ids"`
	// Protect lists fields that no patch may change, beside those that the schema
	// marks readOnly. Ignore lists those that the product changes by itself, which are
	// no part of the document for a caller. Both are patterns, as in HTML.
	Protect []string `yaml:"protect"`
	Ignore  []string `yaml:"ignore"`
	// HTML lists the fields that hold HTML, as pointers in which * stands
	// for any one step and ** for any number.
	HTML []string `yaml:"html"`
	// Design lists the settings for how the document looks, which a read as text
	// leaves out. They are patterns, as in HTML.
	Design []string `yaml:"design"`
	// Defaults are values for required fields that a new object leaves out. Their
	// names are patterns, as in HTML.
	Defaults Named[Default] `yaml:"defaults"`
	// Warnings are rules for valid content that will not show as meant.
	Warnings Named[Warning] `yaml:"warnings"`
	// Guide is product advice for the editing guide.
	Guide string `yaml:"guide"`
	// List enumerates documents, for lookup by title and completion.
	List *List `yaml:"list"`
	// Write stores a changed document. Without it the document is read-only.
	Write *Write `yaml:"write"`
	// Editor has further routes, as inline operations, by which the product's
	// editor saves a document that has no guard. {id} stands for its id.
	Editor []string `yaml:"editor"`
	// Children are the parts of the document that are resources of their own.
	Children Named[Child] `yaml:"children"`
}

// PerUser reports whether each user has one such document, which has no id.
func (d *Document) PerUser() bool { return d != nil && d.ID == None }

// Unguarded reports whether the document is written with no version guard, in whole or in part.
func (d *Document) Unguarded() bool {
	return d.Writable() && (d.Write == nil || d.Write.Version == "" || len(d.Children) > 0)
}

// Field is a named pointer.
type Field struct {
	Entry
	Pointer string
}

// Default is a value for the fields that its name stands for.
type Default struct {
	Entry
	Value json.RawMessage
}

// List says how to enumerate a user's documents.
type List struct {
	Operation string `yaml:"operation"`
	// Request gives the first page's arguments.
	Request *expr.Expr `yaml:"request"`
	// Items turns a reply into an array of {id, title}.
	Items *expr.Expr `yaml:"items"`
	// Next turns a reply into the next page's arguments, or null after the
	// last page. $request holds this page's arguments.
	Next *expr.Expr `yaml:"next"`
}

// Write says how a changed document is stored. Its pointers are places in the
// request body, and exactly one of Operations and Document is set.
type Write struct {
	Operation string `yaml:"operation"`
	// ID is where Operation takes the id, as a Document's ID is for its read.
	ID string `yaml:"id"`
	// Operations is where the resolved JSON Patch goes.
	Operations *string `yaml:"operations"`
	// Document is where the whole new document goes.
	Document *string `yaml:"document"`
	// AsString sends the document as JSON inside a string.
	AsString bool `yaml:"as_string"`
	// Version is where the version that was read goes back, in the JSON type
	// it came in, or IfMatch. Without it writes are not guarded.
	Version string `yaml:"version"`
	// Conflict is the status for a stale version. The default is 409 or 412.
	Conflict int `yaml:"conflict"`
	// NoTests leaves test operations out of a JSON Patch that has no guard.
	NoTests bool `yaml:"no_tests"`
	// Keep copies parts of the read's reply into the request: place in the
	// request, then place in the reply.
	Keep map[string]string `yaml:"keep"`
	// Omit lists fields of the document that are not sent, and Rename gives others
	// the name that the write has for them. Both go by patterns, as a Document's HTML does.
	Omit   []string          `yaml:"omit"`
	Rename map[string]string `yaml:"rename"`
	// Request turns the body that the other settings make into the one that is sent.
	Request *expr.Expr `yaml:"request"`
}
