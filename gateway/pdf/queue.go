package pdf

import (
	"context"
	"errors"
	"sync"
)

const (
	// maxRenders is how many PDFs the process reads at once. A user has one of them at most.
	maxRenders = 2
	// maxUsers is how many users may have calls in the queue. Each holds one PDF at most.
	maxUsers = 8
	// maxUserCalls is how many calls each of them may have there.
	maxUserCalls = 5
)

// The errors for a call that finds the queue full.
var (
	ErrUserBusy = errors.New("Too many of your PDFs are being read at once. Wait for those calls, and then try again.")
	ErrBusy     = errors.New("The gateway is reading too many PDFs at once. Try again in a few seconds.")
)

// slots is a semaphore.
type slots chan struct{}

func (s slots) take(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s slots) give() { <-s }

// queue runs each user's calls one at a time, and bounds those that wait.
type queue struct {
	mu    sync.Mutex
	users map[string]*userCalls
}

type userCalls struct {
	count   int
	running slots
}

// The limits are the process's, as its memory is, so all gateways and configs share them.
var (
	calls   = queue{users: map[string]*userCalls{}}
	renders = make(slots, maxRenders)
)

// enter waits for the user's earlier calls, or refuses at once if the queue is full.
func (q *queue) enter(ctx context.Context, user string) (leave func(), err error) {
	own, err := q.add(user)
	if err != nil {
		return nil, err
	}
	if err := own.running.take(ctx); err != nil {
		q.remove(user)
		return nil, err
	}
	return func() {
		own.running.give()
		q.remove(user)
	}, nil
}

func (q *queue) add(user string) (*userCalls, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	own := q.users[user]
	switch {
	case own == nil && len(q.users) == maxUsers:
		return nil, ErrBusy
	case own == nil:
		own = &userCalls{running: make(slots, 1)}
		q.users[user] = own
	case own.count == maxUserCalls:
		return nil, ErrUserBusy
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
