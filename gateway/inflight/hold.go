package inflight

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// Small is how many bytes come with each request, and are not counted. So the
	// usual call is served even while large ones have taken all the room.
	Small = 64 << 10
	// maxCounted is the most that one request counts as: the largest body with its
	// copies, or a large reply and another. What a call reads after that replaces what it read before.
	maxCounted = 12 << 20
	// neverWaits is the size of a reply that is always let in. It may be one that
	// cannot be asked for again, such as a renewed login.
	neverWaits = 16 << 10
	// maxWait is how long a call that has written nothing waits for room.
	maxWait = 2 * time.Second
)

// Hold is one request's part of a Limiter. It is safe for concurrent use. A nil
// Hold counts nothing, and refuses nothing.
type Hold struct {
	limiter *Limiter
	user    string
	// size is the bytes that the request has in memory.
	size  atomic.Int64
	wrote atomic.Bool

	// limiter.mu guards these two.
	counted  int
	released bool
}

type holdKey struct{}

// With makes the work under a context count toward a hold.
func With(ctx context.Context, h *Hold) context.Context { return context.WithValue(ctx, holdKey{}, h) }

// From returns the hold of a context, or nil.
func From(ctx context.Context) *Hold {
	h, _ := ctx.Value(holdKey{}).(*Hold)
	return h
}

func countOf(size int64) int { return int(min(max(size-Small, 0), maxCounted)) }

// Take counts more bytes, which the request is about to read into memory. It does not wait.
func (h *Hold) Take(bytes int) error {
	_, err := h.take(bytes, false)
	return err
}

// take is Take. With an error it returns a channel that closes when there may be room.
func (h *Hold) take(bytes int, always bool) (<-chan struct{}, error) {
	if h == nil || h.size.Add(int64(bytes)) <= Small {
		return nil, nil
	}
	l := h.limiter
	l.mu.Lock()
	defer l.mu.Unlock()
	count := countOf(h.size.Load())
	if !always && !h.released {
		if err := l.makeRoom(h, count); err != nil {
			h.size.Add(-int64(bytes))
			if l.freed == nil {
				l.freed = make(chan struct{})
			}
			return l.freed, err
		}
	}
	l.count(h, count)
	return nil, nil
}

// Wait is Take for a call that is under way, such as one that is about to read
// the upstream's reply. It waits a moment for room, so that a burst takes turns.
// After BeginWrite it never refuses, and waits for as long as ctx lasts.
func (h *Hold) Wait(ctx context.Context, bytes int) error {
	var giveUp <-chan time.Time
	for {
		freed, err := h.take(bytes, bytes <= neverWaits)
		if err == nil {
			return nil
		}
		if giveUp == nil && !h.wrote.Load() {
			giveUp = time.After(maxWait)
		}
		select {
		case <-freed:
		case <-giveUp:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// BeginWrite says that the call may have changed something. From then on it must
// not be refused, since a refusal tells the client to send it again.
func (h *Hold) BeginWrite() {
	if h != nil {
		h.wrote.Store(true)
	}
}

// Return gives back bytes that were taken, and are not in use.
func (h *Hold) Return(bytes int) {
	if h != nil && h.size.Add(-int64(bytes))+int64(bytes) > Small {
		h.limiter.mu.Lock()
		defer h.limiter.mu.Unlock()
		h.limiter.count(h, min(h.counted, countOf(h.size.Load())))
	}
}

// Keep says that from now on the request has only this many bytes, those of its
// result. That is refused only if there is no room, and the result is out of
// proportion to what the call has been let in with.
func (h *Hold) Keep(bytes int) error {
	if h == nil {
		return nil
	}
	before := h.size.Swap(int64(bytes))
	if before <= Small && bytes <= Small {
		return nil
	}
	l, count := h.limiter, countOf(int64(bytes))
	l.mu.Lock()
	defer l.mu.Unlock()
	if int64(bytes) > 3*before && !h.wrote.Load() && !h.released {
		if err := l.makeRoom(h, count); err != nil {
			return err
		}
	}
	l.count(h, count)
	return nil
}

// Release ends the request. Work that outlives it is no longer counted.
func (h *Hold) Release() {
	if h == nil {
		return
	}
	l := h.limiter
	l.mu.Lock()
	defer l.mu.Unlock()
	if h.released {
		return
	}
	l.count(h, 0)
	h.released = true
	l.requests--
	used := l.users[h.user]
	if used.finishing == h {
		used.finishing = nil
	}
	if used.requests--; used.requests == 0 {
		delete(l.users, h.user)
	} else {
		l.users[h.user] = used
	}
}
