package auth

import (
	"context"
	"errors"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// addressFailures and totalFailures are bad keys a minute.
	addressFailures = 20
	totalFailures   = 300
	// addressChecks and totalChecks are unknown keys being checked at once.
	addressChecks = 8
	totalChecks   = 64
	// checkWait is how long an unknown key waits for its turn.
	checkWait    = 10 * time.Second
	floodEntries = 10_000
)

var errFlood = errors.New("too many bad API keys were sent")

// flood bounds the work that bad keys make for the upstream. Only failures
// count, since hosted clients share addresses. Known keys never come here.
type flood struct {
	senders *lru.Cache[string, *sender]
	refused *lru.Cache[digest, struct{}]
	checks  *semaphore.Weighted
	// Addresses with no recent failure have a total of their own, so that those
	// that keep failing cannot lock them out.
	clean, failing *rate.Limiter
}

type sender struct {
	failures *rate.Limiter
	checks   *semaphore.Weighted
}

func newFlood() *flood {
	return &flood{
		senders: newCache[string, *sender](floodEntries),
		refused: newCache[digest, struct{}](floodEntries),
		checks:  semaphore.NewWeighted(totalChecks),
		clean:   perMinute(totalFailures),
		failing: perMinute(totalFailures),
	}
}

func perMinute(count int) *rate.Limiter {
	return rate.NewLimiter(rate.Every(time.Minute/time.Duration(count)), count)
}

// try runs the check of an unknown key, unless too many have failed.
func (f *flood) try(ctx context.Context, address string, key digest, check func() error) error {
	from := entryOf(f.senders, address, func() *sender {
		return &sender{failures: perMinute(addressFailures), checks: semaphore.NewWeighted(addressChecks)}
	})
	if err := f.admit(from, key); err != nil {
		return err
	}
	// A failure is counted only once it has happened, so the checks under way are bounded too.
	waiting, cancel := context.WithTimeout(ctx, checkWait)
	defer cancel()
	for _, turn := range [...]*semaphore.Weighted{from.checks, f.checks} {
		if err := turn.Acquire(waiting, 1); err != nil {
			return fmt.Errorf("too many new API keys are waiting for the upstream: %w", err)
		}
		defer turn.Release(1)
	}
	if err := f.admit(from, key); err != nil {
		return err
	}
	err := check()
	if errors.Is(err, ErrRejected) || errors.Is(err, errUnclear) {
		f.total(from).ReserveN(now(), 1)
		from.failures.ReserveN(now(), 1)
	}
	if errors.Is(err, ErrRejected) {
		f.refused.Add(key, struct{}{})
	} else if err == nil {
		f.refused.Remove(key)
	}
	return err
}

func (f *flood) admit(from *sender, key digest) error {
	// A client that keeps sending one dead key must go on hearing 401, and must
	// leave its neighbours some of their shared allowance.
	if f.refused.Contains(key) && from.failures.TokensAt(now()) < addressFailures/2 {
		return rejected("the upstream refused this key before, and its sender keeps failing")
	}
	if wait := max(untilAllowed(from.failures), untilAllowed(f.total(from))); wait > 0 {
		return fmt.Errorf("%w: %w", errFlood, &Throttled{Wait: wait})
	}
	return nil
}

func (f *flood) total(from *sender) *rate.Limiter {
	if from.failures.TokensAt(now()) < addressFailures {
		return f.failing
	}
	return f.clean
}

// untilAllowed returns how long a limiter stays empty, without drawing on it.
func untilAllowed(limiter *rate.Limiter) time.Duration {
	missing := 1 - limiter.TokensAt(now())
	return time.Duration(max(0, missing/float64(limiter.Limit())) * float64(time.Second))
}
