package document

import (
	"context"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/inflight"
)

// maxLightWork is the most work that an edit does without a turn at the CPU, in
// values times operations. It is about ten operations on a resume of 20 KB.
const maxLightWork = 10_000

// size is the length of the text of a patch's operations.
func (p Patch) size() (bytes int) {
	for _, part := range p.Parts {
		bytes += len(part.Operations)
	}
	return bytes
}

// isHeavy estimates from above whether applying and validating the patch is more than maxLightWork.
func (e *edit) isHeavy(body string) bool {
	values := strings.Count(body, ",") + len(body)/256
	for _, op := range e.operations {
		if values += len(op.Value) / 8; op.Op == patch.Copy && values <= maxLightWork {
			values *= 2
		}
	}
	return values*(len(e.operations)+2) > maxLightWork
}

// beginWork waits for a turn at the CPU if the edit needs one, so that one user's
// large patches leave others their share. The turn lasts until endWork.
func (e *edit) beginWork(ctx context.Context, on loaded) (err error) {
	if !e.isHeavy(on.Body) {
		return nil
	}
	if e.write == nil {
		ctx = e.requestCtx
	}
	// Many edits may wait here, each with a snapshot and outlines beside the reply that is counted.
	if err := inflight.From(ctx).Wait(ctx, 2*on.outline.Size()); inflight.Refusal(err) != nil {
		return err
	}
	if e.workDone, err = inflight.Heavy(ctx); err != nil {
		return cancelledError(err)
	}
	return nil
}

func (e *edit) endWork() {
	if e.workDone != nil {
		e.workDone()
	}
}
