// Package source loads and saves documents. It holds every REST detail of one:
// the requests, where the parts of a reply lie, and how the upstream guards a write.
package source

import (
	"context"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// Document is one stored document, as one caller reaches it.
type Document interface {
	// Address names the document. It is the same for every caller who can reach it,
	// and for the spellings of one id.
	Address() string
	// Load reads the document afresh. If nothing has changed since last, which
	// may be nil, it may return last. If scan is not nil, Load may call it once with the
	// new Body, in the pass that validates the reply. Load can still fail after that.
	Load(ctx context.Context, last *Snapshot, scan rawjson.Scan) (*Snapshot, error)
	// Check returns a *Refusal if the upstream has no way to store a change. It makes no call.
	Check(ctx context.Context, change Change) error
	// Save writes a change.
	Save(ctx context.Context, change Change) Result
	// Guards reports whether the upstream refuses a write that is based on this snapshot
	// once it is stale. Of two identical guarded writes, at most one is stored.
	Guards(base *Snapshot) bool
	// CanSaveFrom reports whether a change may be based on a snapshot that was
	// kept from an earlier call: the snapshot has all that Save needs, and Save
	// answers Conflict if it is stale.
	CanSaveFrom(old *Snapshot) bool
}

// Snapshot is a document as the upstream gave it once. It never changes.
type Snapshot struct {
	// Reply is the whole reply, and Full the document in it. Body is Full without the
	// fields that the profile ignores.
	Reply, Full, Body string
	// Version is the version as callers see it: the upstream's, or else a hash of Body.
	Version string
	// Guard is the upstream's version as a write sends it back, or "" if it gave none.
	Guard string
	// Size is about how many bytes the snapshot holds.
	Size int
	// members are those of Reply, so that finding one takes no pass over the document.
	members []rawjson.Member
	// parts is nil unless the document is made of child resources.
	parts *parts
}

// NormalizeVersion returns a version that a caller gave in the form that Version
// has. Callers may give an entity tag with its quotes.
func (s *Snapshot) NormalizeVersion(given string) string {
	if given == s.Version {
		return given
	}
	return bareTag(given)
}

// bareTag returns an entity tag without its W/ and quotes (RFC 9110, section 8.8.3).
func bareTag(tag string) string { return strings.Trim(strings.TrimPrefix(tag, "W/"), `"`) }

// Change is an edit to save, in both forms that an upstream may want.
type Change struct {
	// Base is the snapshot that was edited.
	Base *Snapshot
	// Body is the new document.
	Body string
	// Operations are the plain RFC 6902 operations that turn Base.Body into Body.
	Operations []string
	// Overtaken, if set, is asked between the writes of a change that needs several. It
	// reports whether a save of the product's editor may have gone ahead since it was last asked.
	Overtaken func(ctx context.Context) bool
}

// Refusal is a change that cannot be saved, and for which no call was made.
type Refusal struct {
	Path    rawjson.Pointer
	Message string
	// CannotCreate means that nothing new can be put at Path, whatever it holds.
	CannotCreate bool
}

func (r *Refusal) Error() string { return r.Message }

// Status says what became of a change.
type Status int

const (
	// Failed means that nothing was written.
	Failed Status = iota
	// Saved means that the upstream acknowledged the write.
	Saved
	// Conflict means that nothing was written, and that the upstream's answer is
	// the one that it gives to a change whose base is stale.
	Conflict
	// Unknown means that no clear answer came. The write may have been stored, or may yet be.
	Unknown
	// Partial means that one of several writes failed, and that some of the change
	// is stored or may yet be. The error says exactly what.
	Partial
)

// Result is the answer to a Save.
type Result struct {
	Status Status
	// Stored is the document after a Saved change, or nil if the upstream sent only a receipt.
	Stored *Snapshot
	// Said is the upstream's message in such a receipt, if it has one.
	Said string
	// Deferred means that the receipt is a 202, so the change may not show yet.
	Deferred bool
	// Err is the cause of any other status.
	Err error
}
