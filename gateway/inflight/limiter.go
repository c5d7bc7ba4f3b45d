// Package inflight limits what the requests in progress take from the process:
// their number, the bytes that they keep in memory, their time on a slow
// connection, and the CPU.
//
// One rule shares out requests and bytes: a user may hold no more than it leaves
// free. So one user gets half of the node at most, and many leave room for one more.
package inflight

import (
	"errors"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/resumegate/resumegate/gateway/respond"
)

// The limiters belong to the process, so they span gateways and reloads. A call
// makes a few copies of what is counted, and the garbage collector doubles that.
var (
	// Users is for verified callers, each known by its user id.
	Users = New(2048, 64<<20)
	// Anonymous is for all other requests, each known by its IP address. It is
	// separate, so that no number of addresses can keep the users out.
	Anonymous = New(2048, 32<<20)
)

// Code is that of each refusal by this package.
const Code = "busy"

var (
	errUser = &respond.Refusal{
		Status: http.StatusTooManyRequests, Code: Code, Wait: time.Second,
		Message: "Too many of your requests are in progress. Try again once some have finished.",
	}
	errNode = &respond.Refusal{
		Status: http.StatusServiceUnavailable, Code: Code, Wait: respond.OutageWait,
		Message: "The gateway is too busy for this request. Try again shortly.",
	}
)

// Refusal returns this package's refusal if that is the cause of err, and else nil.
func Refusal(err error) *respond.Refusal {
	if refusal, ok := errors.AsType[*respond.Refusal](err); ok && refusal.Code == Code {
		return refusal
	}
	return nil
}

// Limiter counts requests and their bytes, for each user and in all.
type Limiter struct {
	maxRequests, maxBytes int

	mu              sync.Mutex
	requests, bytes int
	users           map[string]usage
	// freed is closed when bytes are given back. It is nil while nobody waits for that.
	freed chan struct{}
}

// usage is what one user holds.
type usage struct {
	requests, bytes int
	// finishing is the one request that may go past the user's share. Without it,
	// requests that are each half done could wait for one another.
	finishing *Hold
	// turn is made when the user first has heavy work.
	turn *semaphore.Weighted
}

// New returns a limiter for this many requests and bytes in all.
func New(requests, bytes int) *Limiter {
	return &Limiter{maxRequests: requests, maxBytes: bytes, users: map[string]usage{}}
}

// Admit counts one more request of a user, until its hold is released. Like
// Hold.Take, it fails at once with a *respond.Refusal: 429 if the user's other
// requests are the cause, and else 503.
func (l *Limiter) Admit(user string) (*Hold, error) {
	hold := &Hold{limiter: l, user: user}
	l.mu.Lock()
	defer l.mu.Unlock()
	used := l.users[user]
	if !isFair(used.requests+1, l.requests+1, l.maxRequests) || used.bytes > 0 && l.bytes > l.maxBytes {
		return nil, refusal(used.requests)
	}
	used.requests++
	l.requests++
	l.users[user] = used
	return hold, nil
}

// isFair reports whether a user's part of a total is no more than the total leaves free.
func isFair(part, total, limit int) bool { return part <= limit-total }

// refusal blames the user if its other requests hold any of what has run out.
func refusal(heldByOthers int) error {
	if heldByOthers > 0 {
		return errUser
	}
	return errNode
}

// makeRoom returns an error unless a hold may be counted as this many bytes. l.mu is held.
func (l *Limiter) makeRoom(h *Hold, bytes int) error {
	used, more := l.users[h.user], bytes-h.counted
	switch {
	case more <= 0 || isFair(used.bytes+more, l.bytes+more, l.maxBytes):
	case h.counted > 0 && (used.finishing == nil || used.finishing == h) && l.bytes+more <= l.maxBytes:
		used.finishing = h
		l.users[h.user] = used
	default:
		return refusal(used.bytes - h.counted)
	}
	return nil
}

// count sets how many bytes a hold is counted as. l.mu is held.
func (l *Limiter) count(h *Hold, bytes int) {
	more := bytes - h.counted
	if more == 0 || h.released {
		return
	}
	used := l.users[h.user]
	used.bytes, l.bytes, h.counted = used.bytes+more, l.bytes+more, bytes
	l.users[h.user] = used
	if more < 0 && l.freed != nil {
		close(l.freed)
		l.freed = nil
	}
}
