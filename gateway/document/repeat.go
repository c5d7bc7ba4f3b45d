package document

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// repeatWindow is how long the same call counts as a repeat.
const repeatWindow = 10 * time.Minute

// writeNote is what the journal keeps of a patch's write, to tell later what became of it.
type writeNote struct {
	// Guard is a keyed hash of the version that guarded the write, or "" if none did.
	Guard string `json:"guard,omitempty"`
	// After is the hash of the document that the write makes.
	After uint32 `json:"after"`
	// Before is the hash of the document that an undo started from, and LastRead names the caller's last read by then.
	Before   uint32 `json:"before,omitempty"`
	LastRead string `json:"last_read,omitempty"`
	// Completed means that ids or defaults were filled in.
	Completed bool `json:"completed,omitempty"`
}

// identify says what makes two sendings of the patch one call. A new base makes
// a new call, and so for a patch with no base does a read in between.
func (e *edit) identify(state history.State) {
	parts := append([]string{e.document.name, e.request.ExpectedVersion, e.request.Base}, e.request.Undo...)
	if e.request.Base == "" && e.request.Undo == nil {
		parts = append(parts, state.LastRead.Name)
	}
	for _, op := range e.operations {
		parts = append(parts, op.Op, op.Path.String(), op.From.String(), op.Value)
		if op.Op == patch.ReplaceText {
			parts = append(parts, op.Find, strconv.FormatBool(op.All))
		}
	}
	var identity strings.Builder
	for _, part := range parts {
		identity.WriteString(strconv.Itoa(len(part)) + ":")
		identity.WriteString(part)
	}
	e.call.DocumentID, e.call.Identity, e.call.Window = e.document.id, identity.String(), repeatWindow
}

// answerRepeat answers a call that was sent before, given the present document.
// If the call is to run as a new one would, it returns neither an outcome nor an error.
func (e *edit) answerRepeat(ctx context.Context, earlier *journal.Earlier, state history.State, now loaded) (*Outcome, error) {
	var note writeNote
	rawjson.Unmarshal(earlier.Note, &note)
	unchanged := note.After == now.outline.Hash
	switch {
	case !unchanged && e.onlySets() && (!note.Completed || state.Hash != note.After):
		// To set a value twice does no harm, and the baselines guard any change to it since.
		// A value whose ids were filled in would get new ones, so it counts as a repeat
		// until the credential reads or writes a later state of the document.
		return nil, nil
	case unchanged || earlier.Landed:
		advice := " To do it again on purpose, read the " + e.kind.options.Name + " and send it with the new base."
		if e.request.Undo != nil {
			advice = ""
		} else if !unchanged {
			advice = " There have been edits since, so it may have been reversed." + advice
		}
		result := rawjson.Object(text("id", e.document.id), text("version", now.Version), member("repeated", "true"),
			text("note", "This same call has already landed, so it was not applied again."+advice))
		return &Outcome{Result: []byte(result), Version: now.Version}, nil
	case note.Guard != "" && note.Guard == e.kind.options.Journal.Hash(now.Guard):
		// The first write has not landed. It still may, but the guard lets in only one of the two.
		e.resent = true
		return nil, nil
	case e.request.Undo != nil && note.Before != now.outline.Hash:
		return nil, fmt.Errorf("This same undo was sent before, and some of it may be stored, so it was not applied again. Read the %s, and patch what is left to reverse.", e.kind.options.Name)
	case e.request.Undo != nil && note.LastRead != state.LastRead.Name:
		// An undo has no base to make it a new call. The caller has read since, and none of it is stored.
		return nil, nil
	}
	return nil, e.outcomeUnknown(ctx, "This same call was sent before, and got no clear answer or was stored only in part.", nil)
}

// onlySets reports whether the patch has the same result if it is applied twice.
func (e *edit) onlySets() bool {
	return e.request.Undo == nil && !slices.ContainsFunc(e.operations, func(op operation) bool {
		if op.Op == patch.Add && len(op.Path) > 0 {
			return patch.NamesItem(op.Path[len(op.Path)-1])
		}
		return op.Op != patch.Add && op.Op != patch.Replace && op.Op != patch.Test
	})
}

// expectRead makes the caller's next read give a new baseline, which makes the same patch a new call.
func (e *edit) expectRead(ctx context.Context) {
	// If this fails, the same patch stays a repeat for the rest of its window, which is safe.
	_ = e.document.history.Commit(ctx, func(c *history.Change) { c.LastRead.Shown = 0 })
}

// outcomeUnknown returns the error for a write that may have landed.
func (e *edit) outcomeUnknown(ctx context.Context, what string, cause error) error {
	e.expectRead(ctx)
	return &wordedError{fmt.Sprintf("%s The outcome is unknown: the change may have been saved, or may yet be. "+
		"Read the %s before you send it again.", what, e.kind.options.Name), cause}
}
