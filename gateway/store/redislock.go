package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// A waiter renews its place at every heartbeat, which is also when it notices
	// that those ahead of it have died. One that misses waiterLease is dropped.
	heartbeat   = time.Second
	waiterLease = 3 * heartbeat
	// maxWaitForDead is the longest lease of a silent holder that a waiter sits out.
	maxWaitForDead = 5 * time.Second
)

// SilentHolder is the error of a Lock whose holder seems to have died. Its work may
// still take effect, so the lock is kept until its lease ends. It counts as ErrBusy.
type SilentHolder struct {
	// Wait is what is left of that lease.
	Wait time.Duration
}

func (e *SilentHolder) Error() string {
	return fmt.Sprintf("the lock's holder has stopped answering, and its lease ends in %s", e.Wait.Round(time.Second))
}

func (e *SilentHolder) Unwrap() error { return ErrBusy }

// redisLocks is one node's part in the queues that the script "lock" keeps.
// When a waiter becomes first in line, the script pushes its id on a list that
// belongs to its node. So a node needs one blocked connection to wake its
// waiters, however many there are.
type redisLocks struct {
	client *redisClient
	node   string
	// open is cancelled by Close, through stop.
	open    context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu sync.Mutex
	// waiters has the channel that wakes each waiter, by its id.
	waiters   map[string]chan struct{}
	listening bool
}

func newRedisLocks(client *redisClient) *redisLocks {
	open, stop := context.WithCancel(context.Background())
	return &redisLocks{client: client, node: rand.Text(), open: open, stop: stop, waiters: map[string]chan struct{}{}}
}

// lockRequest is one call of Lock.
type lockRequest struct {
	key, id string
	lease   time.Duration
}

func (l *redisLocks) Lock(ctx context.Context, key string, lease time.Duration) (func(), error) {
	request := lockRequest{key, l.node + "." + rand.Text(), lease}
	leave := func() error { return l.send(context.Background(), "leave", request).Err() }
	if err := l.wait(ctx, request); err != nil {
		// It may have got the lock, and lost only the reply.
		l.start(func() { l.leaveSoon(request, leave()) })
		return nil, err
	}
	left := make(chan error, 1)
	l.start(func() { l.hold(request, left) })
	return sync.OnceFunc(func() { left <- leave() }), nil
}

// send runs the script with a verb: wait, renew or leave.
func (l *redisLocks) send(ctx context.Context, verb string, r lockRequest) *redis.Cmd {
	return l.client.run(ctx, lockScript, verb, r.key, r.id, milliseconds(r.lease), milliseconds(waiterLease), maxWaiters)
}

// wait joins the queue, and returns once the request is first in it.
func (l *redisLocks) wait(ctx context.Context, request lockRequest) error {
	wake := make(chan struct{}, 1)
	l.mu.Lock()
	l.waiters[request.id] = wake
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.waiters, request.id)
	}()
	for began := time.Now(); time.Since(began) < maxLockWait; {
		reply, err := l.send(ctx, "wait", request).Int()
		switch leaseLeft := time.Duration(reply) * time.Millisecond; {
		case err != nil || reply == 1:
			return err
		case reply < 0:
			return ErrBusy
		case leaseLeft > maxWaitForDead:
			return &SilentHolder{Wait: leaseLeft}
		}
		l.mu.Lock()
		idle := !l.listening
		l.listening = true
		l.mu.Unlock()
		if idle {
			l.start(l.listen)
		}
		select {
		case <-wake:
		case <-time.After(heartbeat):
		case <-ctx.Done():
			return ctx.Err()
		case <-l.open.Done():
			return errClosed
		}
	}
	return ErrBusy
}

// hold renews a lease, so that a slow holder does not lose the lock halfway through
// its write, and waiters know that it lives. left gets the result of releasing the lock.
func (l *redisLocks) hold(request lockRequest, left <-chan error) {
	for every := min(max(request.lease/3, time.Millisecond), heartbeat); ; {
		select {
		case <-time.After(every):
			l.send(context.Background(), "renew", request) // If it fails, there is the next one.
		case err := <-left:
			l.leaveSoon(request, err)
			return
		case <-l.open.Done():
			return
		}
	}
}

// leaveSoon keeps trying to leave a queue after a failure, or the key would stay
// locked for the rest of the lease once Redis is back.
func (l *redisLocks) leaveSoon(request lockRequest, failure error) {
	for began := time.Now(); failure != nil && time.Since(began) < request.lease; {
		select {
		case <-time.After(heartbeat / 4):
			failure = l.send(context.Background(), "leave", request).Err()
		case <-l.open.Done():
			return
		}
	}
}

// listen wakes this node's waiters as their turns come, until there are none.
// After a failure it ends too, and the next waiter's heartbeat starts it again.
func (l *redisLocks) listen() {
	for listening := true; listening; {
		popped, err := l.client.BLPop(context.Background(), heartbeat, namespace+"bell:"+l.node).Result()
		l.mu.Lock()
		if err == nil {
			select {
			case l.waiters[popped[1]] <- struct{}{}:
			default:
			}
		}
		listening = len(l.waiters) > 0 && (err == nil || errors.Is(err, redis.Nil))
		l.listening = listening
		l.mu.Unlock()
	}
}

// start runs work in a goroutine that Close waits for.
func (l *redisLocks) start(work func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open.Err() == nil {
		l.running.Go(work)
	}
}

// Close leaves held locks to run out, since their holders may still be writing.
func (l *redisLocks) Close() error {
	l.mu.Lock()
	l.stop()
	l.mu.Unlock()
	defer l.running.Wait()
	if err := l.client.Close(); !errors.Is(err, redis.ErrClosed) {
		return err
	}
	return nil
}
