package document

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/resumegate/resumegate/gateway/store"
)

const (
	// maxTimeouts is how many of the upstream's time-outs one writer may keep the queue for.
	maxTimeouts = 6
	// The queue's lease is renewed while its holder lives. Even if renewal fails, it
	// must outlast a read and a write, since others must not come between those two.
	leaseTimeouts = 2
	leaseMargin   = 5 * time.Second
)

// Exclusive runs another tool's write to a document in the queue that its
// patches wait in. Once it has started, the end of ctx does not stop it.
func (t *Type) Exclusive(ctx context.Context, s Session, id string, write func(ctx context.Context) error) error {
	document, err := t.open(s, id)
	if err != nil {
		return err
	}
	return t.inQueue(ctx, document.id, document.address, func(ctx context.Context) error {
		defer t.snapshots.Remove(document.address)
		err := write(ctx)
		for retakes := 0; retakes < maxRetakes && errors.Is(err, errOvertaken); retakes++ {
			if err = takeTurn(ctx); err == nil {
				err = write(ctx)
			}
		}
		return err
	})
}

// queueKey is the context key that marks work which holds a document's queue.
type queueKey struct{ address string }

// inQueue waits in the document's write queue and, if it has no guard, for a turn
// with the product's editor. It then runs work with a context that does not end when ctx does.
func (t *Type) inQueue(ctx context.Context, id, address string, work func(context.Context) error) error {
	if ctx.Value(queueKey{address}) != nil {
		return work(ctx) // It is called from a patch's After, which must not wait for itself.
	}
	timeout := t.options.Upstream.Timeout()
	release, err := t.options.Store.Lock(ctx, address, leaseTimeouts*timeout+leaseMargin)
	if silent, ok := errors.AsType[*store.SilentHolder](err); ok {
		return &wordedError{fmt.Sprintf("A gateway server stopped during an earlier write to this %s, which may still land, so nothing was written. Try again in %.0f seconds.",
			t.options.Name, math.Ceil(silent.Wait.Seconds())), err}
	}
	if errors.Is(err, store.ErrBusy) {
		return &wordedError{fmt.Sprintf("Too many writes are waiting for this %s, so nothing was written. Try again shortly.", t.options.Name), err}
	}
	if err != nil {
		return &wordedError{"The gateway could not queue the write, so nothing was written. Try again shortly.", err}
	}
	defer release()
	if t.options.Turns != nil && len(t.editorRoutes) > 0 {
		held := t.options.Turns.For(id)
		defer held.Release()
		ctx = context.WithValue(ctx, turnKey{}, held)
		if err := takeTurn(ctx); err != nil && ctx.Err() == nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return &wordedError{"The call was cancelled, so nothing was written.", err}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), maxTimeouts*timeout)
	defer cancel()
	return work(context.WithValue(ctx, queueKey{address}, true))
}
