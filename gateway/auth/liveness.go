package auth

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/time/rate"
)

// spentAsks is how many times a minute a key with a spent quota is identified
// again. One user's retries must not use up a limit that all users share.
const spentAsks = 5

// spentKey is a key that the identifier last answered with 429.
type spentKey struct {
	until time.Time
	asks  *rate.Limiter
}

// confirm asks whether a known key is still live.
func (k *Keys) confirm(ctx context.Context, key string) error {
	if k.checker == nil {
		return k.denied(ctx, key)
	}
	_, err := k.ask(ctx, k.checker, key)
	if !errors.Is(err, errUnauthorized) || k.identifier == nil {
		return k.settle(ctx, key, err)
	}
	if err := k.denied(ctx, key); err != nil {
		return err
	}
	return fmt.Errorf("%w: %s answered 401, yet %s names its owner", errUnclear, k.checker.name, k.identifier.name)
}

// denied finds out what a 401 for a known key meant. Some products answer so
// to a spent quota, and say it only when asked whose the key is.
func (k *Keys) denied(ctx context.Context, key string) error {
	if k.identifier == nil {
		return k.confirm(ctx, key)
	}
	sum := digestOf(key)
	spent, wasSpent := k.spent.Get(sum)
	if wasSpent && now().Before(spent.until) && !spent.asks.AllowN(now(), 1) {
		return &Throttled{Wait: spent.until.Sub(now())}
	}
	_, err := k.identify(ctx, key)
	if throttled, ok := errors.AsType[*Throttled](err); ok {
		asks := perMinute(spentAsks)
		if wasSpent {
			asks = spent.asks
		}
		k.spent.Add(sum, &spentKey{until: now().Add(throttled.Wait), asks: asks})
	} else if wasSpent {
		k.spent.Remove(sum)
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
