package pdf

import (
	"context"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/respond"
)

const (
	// maxRenders is how many PDFs the process reads at once. A user has one of them at most.
	maxRenders = 2
	// maxUsers is how many users may have calls in the queue. Each holds one PDF at most.
	maxUsers = 16
	// maxUserCalls is how many calls each of them may have there.
	maxUserCalls = 8
)

// The refusals of a call that finds the queue full.
var (
	errUserBusy = &respond.Refusal{
		Status: http.StatusTooManyRequests, Code: inflight.Code, Wait: time.Second,
		Message: "Too many of your PDFs are being read at once. Try again once some have finished.",
	}
	errBusy = &respond.Refusal{
		Status: http.StatusServiceUnavailable, Code: inflight.Code, Wait: respond.OutageWait,
		Message: "The gateway is reading too many PDFs at once. Try again shortly.",
	}
)

// queue runs each user's calls one at a time, and bounds those that wait.
type queue struct {
	mu    sync.Mutex
	users map[string]*userCalls
}

type userCalls struct {
	count   int
	running *semaphore.Weighted
}

// The limits are the process's, as its memory is, so all gateways and configs share them.
var (
	calls   = queue{users: map[string]*userCalls{}}
	renders = semaphore.NewWeighted(maxRenders)
)

// enter waits for the user's earlier calls, or refuses at once if the queue is full.
func (q *queue) enter(ctx context.Context, user string) (leave func(), err error) {
	own, err := q.add(user)
	if err != nil {
		return nil, err
	}
	if err := own.running.Acquire(ctx, 1); err != nil {
		q.remove(user)
		return nil, err
	}
	return func() {
		own.running.Release(1)
		q.remove(user)
	}, nil
}

func (q *queue) add(user string) (*userCalls, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	own := q.users[user]
	switch {
	case own == nil && len(q.users) == maxUsers:
		return nil, errBusy
	case own == nil:
		own = &userCalls{running: semaphore.NewWeighted(1)}
		q.users[user] = own
	case own.count == maxUserCalls:
		return nil, errUserBusy
	}
	own.count++
	return own, nil
}

func (q *queue) remove(user string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.users[user].count--; q.users[user].count == 0 {
		delete(q.users, user)
	}
}
