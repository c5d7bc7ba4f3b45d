package auth

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/time/rate"
)

// repeatAsks is how many times a minute a spent or dead key is identified
// again. One user's retries must not use up a limit that all users share.
const repeatAsks = 5

// refusedKey is a known key that the identifier last turned down.
type refusedKey struct {
	// until is when a spent quota lifts. It is zero for a dead key.
	until time.Time
	asks  *rate.Limiter
}

// confirm asks whether a known key is still live.
func (k *Keys) confirm(ctx context.Context, key string) error {
	if k.checker == nil {
		return k.denied(ctx, key)
	}
	_, err := k.ask(ctx, k.checker, key)
	if !errors.Is(err, errRefused) || k.identifier == nil {
		return k.settle(ctx, key, err)
	}
	if err := k.denied(ctx, key); err != nil {
		return err
	}
	return fmt.Errorf("%w: %s refused it, yet %s names its owner", errUnclear, k.checker.name, k.identifier.name)
}

// denied finds out what the refusal of a known key meant. Some products answer so
// to a spent quota, and say it only when asked whose the key is.
func (k *Keys) denied(ctx context.Context, key string) error {
	if k.identifier == nil {
		return k.confirm(ctx, key)
	}
	sum := digestOf(key)
	last, again := k.refused.Get(sum)
	if !again {
		last.asks = perMinute(repeatAsks)
	} else if !last.asks.AllowN(now(), 1) {
		if last.until.IsZero() {
			return rejected("the upstream has just called the key invalid")
		}
		if wait := last.until.Sub(now()); wait > 0 {
			return &Throttled{Wait: wait}
		}
	}
	_, err := k.identify(ctx, key)
	if throttled, ok := errors.AsType[*Throttled](err); ok {
		k.refused.Add(sum, refusedKey{until: now().Add(throttled.Wait), asks: last.asks})
	} else if errors.Is(err, ErrRejected) {
		k.refused.Add(sum, refusedKey{asks: last.asks})
	} else if again {
		k.refused.Remove(sum)
	}
	return k.settle(ctx, key, err)
}

// settle forgets a key that the upstream has rejected, and returns err.
func (k *Keys) settle(ctx context.Context, key string, err error) error {
	if errors.Is(err, ErrRejected) {
		k.owners.forget(context.WithoutCancel(ctx), key)
	}
	return err
}
