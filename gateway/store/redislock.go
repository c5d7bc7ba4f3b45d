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
	// If leaving fails, the lease runs out instead.
	leave := func() { _, _ = send(context.Background(), "leave") }
	if err := l.wait(ctx, bell, func() (int, error) { return send(ctx, "wait") }); err != nil {
		l.start(leave)
		return nil, err
	}

	// A slow holder must not lose the lock halfway through its write.
	released := make(chan struct{})
	l.start(func() {
		for {
			select {
			case <-time.After(max(lease/3, time.Millisecond)):
				_, _ = send(context.Background(), "renew")
			case <-released:
				return
			case <-l.closed:
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(released)
		leave()
	}), nil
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
