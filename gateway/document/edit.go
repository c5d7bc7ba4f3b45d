package document

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// maxAttempts bounds the writes that one patch tries while others keep writing.
const maxAttempts = 12

// edit is one call's patch, preview or undo, from its arrival to its answer.
type edit struct {
	kind       *Type
	document   *handle
	request    Patch
	operations []operation
	preview    bool
	seen       *seen
	// requestCtx ends when the caller goes. The context that run gets does not.
	requestCtx context.Context
	// workDone is set while the edit has a turn at the CPU.
	workDone func()

	call journal.Call
	// write is the journal's record, from the first write on.
	write *journal.Write
	// resent means that an earlier sending of this call made a write that may still land.
	resent bool
}

func (t *Type) newEdit(requestCtx context.Context, s Session, id string, p Patch) (*edit, error) {
	document, err := t.open(s, id)
	if err != nil {
		return nil, err
	}
	e := &edit{kind: t, document: document, request: p, requestCtx: requestCtx, call: s.Call}
	if p.Undo != nil {
		return e, nil
	}
	done, err := inflight.HeavyIfLarge(requestCtx, p.size())
	if err != nil {
		return nil, err
	}
	defer done()
	e.operations, err = parseOperations(p.Parts)
	return e, err
}

// run is the patch path. It tries the patch until that is saved or refused.
func (e *edit) run(ctx context.Context) (Outcome, error) {
	options := &e.kind.options
	giveUp := time.Now().Add(options.Upstream.Timeout())
	defer e.endWrite(ctx, source.Unknown)
	defer e.endWork()

	// 1. Load the document and the caller's baselines. A call that has landed before ends here.
	now, isCached, repeat, err := e.start(ctx)
	if repeat != nil {
		return *repeat, nil
	}
	for attempt := 1; err == nil; attempt++ {
		// 2. Resolve each operation's path against the baselines, complete its value, and apply it.
		if err = e.beginWork(ctx, now); err != nil {
			break
		}
		d := e.apply(now)
		if err := e.cancelled(); err != nil {
			return Outcome{}, cancelledError(err)
		}
		// 3. Validate.
		refusal := e.validate(d)
		if len(refusal.problems) > 0 || e.preview || !d.changed() {
			if !isCached {
				e.endWrite(ctx, source.Failed)
				return e.answerUnsaved(ctx, d, refusal)
			}
			// No write will check that the cached snapshot is current, so a read must.
			e.endWork()
			now, err = e.load(ctx)
			isCached = false
			continue
		}

		// 4. Record the call in the journal, and save: guarded by the version that was loaded, or else in the turn.
		e.endWork()
		if err := e.cancelled(); err != nil {
			return Outcome{}, cancelledError(err)
		} else if err := e.beginWrite(ctx, d); err != nil {
			return Outcome{}, err
		}
		saved := e.save(ctx, d)
		if saved.Status == source.Saved {
			// 5. Compare what was stored with what was sent, and record the new baseline and the undo.
			return e.answerSaved(ctx, d, saved), nil
		} else if saved.Status != source.Conflict {
			e.endWrite(ctx, saved.Status)
			return Outcome{}, saved.Err
		}

		// Someone else wrote first, so try again on what they left.
		if options.OnConflict != nil {
			options.OnConflict()
		}
		now, isCached = saved.now, false
		if attempt == maxAttempts || time.Now().After(giveUp) {
			err = fmt.Errorf("Something else keeps changing this %s, so nothing was written. Try again shortly.", options.Name)
		} else if attempt > 1 {
			// The random wait keeps two writers from colliding each time.
			time.Sleep(rand.N(time.Duration(attempt) * 10 * time.Millisecond))
			now, err = e.load(ctx)
		}
	}
	e.endWrite(ctx, source.Failed)
	return Outcome{}, err
}

// start loads what the patch is judged by. A guarded write can start from the
// snapshot that this node has cached, which saves a request.
func (e *edit) start(ctx context.Context) (now loaded, isCached bool, repeat *Outcome, err error) {
	state, err := e.document.history.State(ctx)
	if err != nil {
		return now, false, nil, storeError(err)
	}
	var earlier *journal.Earlier
	if !e.preview {
		e.identify(state)
		if earlier, err = e.kind.options.Journal.Find(ctx, e.call); err != nil {
			return now, false, nil, err
		}
	}
	now = e.document.last()
	isCached = !e.preview && earlier == nil && now.Snapshot != nil && now.outline.Hash == state.Hash && e.document.source.CanSaveFrom(now.Snapshot)
	if !isCached {
		now, err = e.load(ctx)
	}
	if err == nil && earlier != nil {
		repeat, err = e.answerRepeat(ctx, earlier, state, now)
	}
	if err == nil && repeat == nil {
		e.seen, err = e.document.recall(ctx, state, e.request.Base)
	}
	if err == nil && repeat == nil && e.request.Undo != nil {
		err = e.openUndo(ctx)
	}
	return now, isCached, repeat, err
}

// load reads the document afresh. Until a write has begun, it stops when the caller goes.
func (e *edit) load(ctx context.Context) (loaded, error) {
	if e.write == nil && !e.preview {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(e.requestCtx, cancel)()
	}
	return e.document.load(ctx)
}

// cancelled returns an error if the caller has gone and no write has begun.
func (e *edit) cancelled() error {
	if e.write != nil {
		return nil
	}
	return e.requestCtx.Err()
}

func cancelledError(cause error) error {
	return &wordedError{"The call was cancelled, so nothing was written.", cause}
}

// beginWrite records the call before its first write.
func (e *edit) beginWrite(ctx context.Context, d *draft) (err error) {
	if e.write != nil {
		return nil
	}
	note := writeNote{After: d.judge.Now.Hash, Completed: d.completed}
	if e.document.source.Guards(d.base.Snapshot) {
		note.Guard = e.kind.options.Journal.Hash(d.base.Guard)
	}
	if e.request.Undo != nil {
		note.Before, note.LastRead = d.base.outline.Hash, e.seen.state.LastRead.Name
	}
	e.write, err = e.kind.options.Journal.Begin(ctx, e.call, rawjson.Marshal(note))
	return err
}

// endWrite tells the journal of a write that did not end as Saved. Only the first call counts.
func (e *edit) endWrite(ctx context.Context, status source.Status) {
	switch {
	case e.write == nil:
	case status == source.Unknown || status == source.Partial || e.resent:
		e.write.Unknown(ctx)
	default:
		e.write.Failed(ctx)
	}
}
