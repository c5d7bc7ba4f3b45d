package auth

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/internal/cache"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// addressFailures and totalFailures are bad keys a minute. One address may be
	// that of a hosted assistant, with all its users who have left a dead key in it.
	addressFailures = 200
	totalFailures   = 600
	// addressRetries is how often a minute an address has keys checked again that were refused before.
	addressRetries = 10
	// refusalLife is how long a key counts as refused before. After that it is checked as a
	// new one is, or dead keys that take all the retries would keep out one that works again.
	refusalLife = time.Minute
	// addressChecks and totalChecks are unknown keys being checked at once.
	addressChecks = 32
	totalChecks   = 128
	// checkWait is how long an unknown key waits for its turn.
	checkWait = 30 * time.Second
	// maxTracked is how many addresses, and how many refused keys, are remembered.
	maxTracked = 10_000
)

var errTooManyBadKeys = errors.New("too many bad API keys were sent")

// badKeyLimiter bounds the work that bad keys make for the upstream. Only failures
// count, since hosted clients share addresses. Known keys never come here.
type badKeyLimiter struct {
	senders *cache.Cache[string, *sender]
	refused *cache.Cache[secret.Digest, struct{}]
	checks  *semaphore.Weighted
	// clean counts the failures of addresses with no other recent failure, and failing
	// those of the rest, so that addresses that keep failing cannot lock others out.
	clean, failing *rate.Limiter
}

// sender is the limits of one address.
type sender struct {
	failures, retries *rate.Limiter
	checks            *semaphore.Weighted
}

func newBadKeyLimiter() *badKeyLimiter {
	return &badKeyLimiter{
		senders: cache.New[string, *sender](maxTracked, now),
		refused: cache.New[secret.Digest, struct{}](maxTracked, now),
		checks:  semaphore.NewWeighted(totalChecks),
		clean:   perMinute(totalFailures),
		failing: perMinute(totalFailures),
	}
}

func perMinute(count int) *rate.Limiter {
	return rate.NewLimiter(rate.Every(time.Minute/time.Duration(count)), count)
}

// try runs the check of an unknown key, unless too many have failed.
func (l *badKeyLimiter) try(ctx context.Context, address string, key secret.Digest, check func() error) error {
	from := l.senders.GetOrAdd(address, func() *sender {
		return &sender{failures: perMinute(addressFailures), retries: perMinute(addressRetries), checks: semaphore.NewWeighted(addressChecks)}
	})
	if err := l.admit(from, key); err != nil {
		return err
	}
	hold, err := inflight.Anonymous.Admit(address)
	if err != nil {
		return err
	}
	defer hold.Release()
	// A failure is counted only after its check, so limit the checks in progress too.
	waiting, cancel := context.WithTimeout(ctx, checkWait)
	defer cancel()
	for _, turn := range [...]*semaphore.Weighted{from.checks, l.checks} {
		if err := turn.Acquire(waiting, 1); err != nil {
			return fmt.Errorf("too many new API keys are waiting for the upstream: %w", err)
		}
		defer turn.Release(1)
	}
	if err := l.admit(from, key); err != nil {
		return err
	}
	err = check()
	if errors.Is(err, ErrRejected) || errors.Is(err, errUnclear) {
		l.total(from).ReserveN(now(), 1)
		from.failures.ReserveN(now(), 1)
	}
	if errors.Is(err, ErrRejected) {
		if _, again := l.refused.Get(key); again {
			from.retries.ReserveN(now(), 1)
		}
		l.refused.Add(key, struct{}{}, now().Add(refusalLife))
	} else if err == nil {
		l.refused.Remove(key)
	}
	return err
}

// admit returns an error if a sender has failed too often to have this key checked.
func (l *badKeyLimiter) admit(from *sender, key secret.Digest) error {
	// A client that keeps sending one dead key goes on getting 401 without a check,
	// so that other clients at its address keep most of the address's limit.
	if _, refused := l.refused.Get(key); refused && untilAllowed(from.retries) > 0 {
		return rejected("the upstream refused this key before, and its sender keeps failing")
	}
	if wait := max(untilAllowed(from.failures), untilAllowed(l.total(from))); wait > 0 {
		return fmt.Errorf("%w: %w", errTooManyBadKeys, &Throttled{Wait: wait})
	}
	return nil
}

// total returns the limit that a sender shares with others.
func (l *badKeyLimiter) total(from *sender) *rate.Limiter {
	if from.failures.TokensAt(now()) < addressFailures {
		return l.failing
	}
	return l.clean
}

// untilAllowed returns how long a limiter stays empty, without drawing on it.
func untilAllowed(limiter *rate.Limiter) time.Duration {
	missing := 1 - limiter.TokensAt(now())
	return time.Duration(max(0, missing/float64(limiter.Limit())) * float64(time.Second))
}
