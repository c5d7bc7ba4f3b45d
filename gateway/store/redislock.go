package store

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// A waiter reports in every heartbeat, which is also when it notices that
	// those ahead of it have died. One that stays away for waiterLease is dropped.
	heartbeat   = time.Second
	waiterLease = 3 * heartbeat
)

// redisLocks is one node's part in the queues that the script "lock" keeps.
// Whoever makes a ticket first in line pushes it on its node's bell list, so a
// node needs one blocked connection however many of its callers are waiting.
type redisLocks struct {
	client  *redisClient
	node    string
	closed  chan struct{}
	running sync.WaitGroup

	mu        sync.Mutex
	issued    int
	waiters   map[string]chan struct{}
	listening bool
}

func newRedisLocks(client *redisClient) *redisLocks {
	return &redisLocks{client: client, node: rand.Text(), closed: make(chan struct{}), waiters: map[string]chan struct{}{}}
}

func (l *redisLocks) Lock(ctx context.Context, key string, lease time.Duration) (func(), error) {
	bell := make(chan struct{}, 1)
	l.mu.Lock()
	l.issued++
	ticket := l.node + "." + strconv.Itoa(l.issued)
	l.waiters[ticket] = bell
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.waiters, ticket)
	}()

	send := func(ctx context.Context, verb string) (int, error) {
		reply, err := l.client.run(ctx, lockScript, verb, key, ticket, milliseconds(lease), milliseconds(waiterLease), maxWaiters)
		if err != nil {
			return 0, err
		}
		return reply.Int()
	}
	tell := func(verb string) error {
		_, err := send(context.Background(), verb)
		return err
	}
	if err := l.wait(ctx, bell, func() (int, error) { return send(ctx, "wait") }); err != nil {
		l.start(func() { _ = tell("leave") }) // If it fails, the waiter's lease runs out instead.
		return nil, err
	}
	left := make(chan error, 1)
	l.start(func() { l.hold(lease, tell, left) })
	return sync.OnceFunc(func() { left <- tell("leave") }), nil
}

// hold renews a lease, so that a slow holder does not lose the lock halfway
// through its write. If Redis is down when the holder leaves, hold keeps trying,
// or the key would stay locked for the rest of the lease once Redis is back.
func (l *redisLocks) hold(lease time.Duration, tell func(verb string) error, left <-chan error) {
	verb, every := "renew", max(lease/3, time.Millisecond)
	var expired <-chan time.Time
	for {
		select {
		case <-time.After(every):
			if err := tell(verb); err == nil && verb == "leave" {
				return
			}
		case err := <-left:
			if err == nil {
				return
			}
			verb, every, expired = "leave", heartbeat/4, time.After(lease)
		case <-expired:
			return
		case <-l.closed:
			return
		}
	}
}

func (l *redisLocks) wait(ctx context.Context, bell <-chan struct{}, ask func() (int, error)) error {
	for began := time.Now(); time.Since(began) < maxLockWait; {
		switch place, err := ask(); {
		case err != nil || place > 0:
			return err
		case place < 0:
			return ErrBusy
		}
		l.mu.Lock()
		idle := !l.listening
		l.listening = true
		l.mu.Unlock()
		if idle {
			l.start(l.listen)
		}
		select {
		case <-bell:
		case <-time.After(heartbeat):
		case <-ctx.Done():
			return ctx.Err()
		case <-l.closed:
			return errClosed
		}
	}
	return ErrBusy
}

// listen rings the bells of this node's waiters, until there are none. After a
// failure it ends too, and the next waiter's heartbeat starts it again.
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
	if !l.isClosed() {
		l.running.Go(work)
	}
}

func (l *redisLocks) isClosed() bool {
	select {
	case <-l.closed:
		return true
	default:
		return false
	}
}

// Close leaves held locks to run out, since their holders may still be writing.
func (l *redisLocks) Close() error {
	l.mu.Lock()
	again := l.isClosed()
	if !again {
		close(l.closed)
	}
	l.mu.Unlock()
	if again {
		return nil
	}
	defer l.running.Wait()
	return l.client.Close()
}
