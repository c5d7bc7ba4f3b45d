package inflight

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
)

// cores are those that heavy work may use. One is left for all other calls.
var cores = sync.OnceValue(func() *semaphore.Weighted {
	return semaphore.NewWeighted(int64(max(1, runtime.GOMAXPROCS(0)-1)))
})

// Heavy waits for a turn at work that keeps a core busy for milliseconds or more.
// Each user has one turn at a time, so users alternate however many calls they
// have waiting. The work must not wait for anything, and ends with a call of done,
// which may be repeated. The only error is that of ctx.
func Heavy(ctx context.Context) (done func(), err error) {
	h := From(ctx)
	if h == nil {
		return func() {}, nil
	}
	return acquire(ctx, h.userTurn(), cores())
}

// acquire takes one of each in order, or else none.
func acquire(ctx context.Context, turns ...*semaphore.Weighted) (release func(), err error) {
	releaseFirst := func(count int) {
		for _, turn := range slices.Backward(turns[:count]) {
			turn.Release(1)
		}
	}
	for i, turn := range turns {
		if err := turn.Acquire(ctx, 1); err != nil {
			releaseFirst(i)
			return nil, err
		}
	}
	return sync.OnceFunc(func() { releaseFirst(len(turns)) }), nil
}

// HeavyIfLarge is Heavy for decoding or checking this many bytes of a caller's JSON. A few need no turn.
func HeavyIfLarge(ctx context.Context, bytes int) (done func(), err error) {
	if bytes <= Small/2 {
		return func() {}, nil
	}
	return Heavy(ctx)
}

// lightReply is the largest reply that an expression reads without a turn. That takes a few
// milliseconds, which is far less than a usual call would wait behind heavy ones.
const lightReply = 256 << 10

// OnReplies runs work that decodes this many bytes of the upstream's replies, in a turn if they are many.
func OnReplies[T any](ctx context.Context, bytes int, work func() (T, error)) (result T, err error) {
	if bytes > lightReply {
		done, err := Heavy(ctx)
		if err != nil {
			return result, err
		}
		defer done()
	}
	return work()
}

// userTurn returns the line in which the heavy work of a hold's user waits.
func (h *Hold) userTurn() *semaphore.Weighted {
	l := h.limiter
	l.mu.Lock()
	defer l.mu.Unlock()
	used, known := l.users[h.user]
	if used.turn == nil {
		if used.turn = semaphore.NewWeighted(1); known {
			l.users[h.user] = used
		}
	}
	return used.turn
}
