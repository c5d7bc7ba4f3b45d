package link

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/upstream"
)

var errUsedUp = errors.New("the link has been opened too often")

// count counts one use of a link, of which it has only so many in its life.
func (l *Links) count(ctx context.Context, key string, uses int, life time.Duration) error {
	wait, err := l.options.Store.Take(ctx, key, uses, life)
	if wait > 0 {
		return errUsedUp // It expires before the wait is over.
	}
	return err
}

// maker returns the caller who made a link, if its credential is live and still has the link's scopes.
func (l *Links) maker(ctx context.Context, to target) (*auth.Caller, error) {
	maker, err := l.options.Auth.Resume(ctx, to.Ticket)
	if err == nil && slices.ContainsFunc(to.Scopes, func(scope string) bool { return !maker.Has(scope) }) {
		return nil, auth.ErrRejected
	}
	return maker, err
}

// denied returns err or, if that is the upstream's 401, what it means for the maker's credential.
func (l *Links) denied(ctx context.Context, maker *auth.Caller, err error) error {
	if fault, ok := errors.AsType[*upstream.Error](err); ok && fault.Status == http.StatusUnauthorized {
		return cmp.Or(l.options.Auth.Denied(ctx, maker), err)
	}
	return err
}

// isEnded reports whether an error means that a link has expired, or has ended with its maker's credential.
func isEnded(err error) bool {
	fault, _ := errors.AsType[*upstream.Error](err)
	return errors.Is(err, store.ErrNotFound) || errors.Is(err, auth.ErrRejected) || errors.Is(err, auth.ErrKeyRefused) ||
		errors.Is(err, ErrWithdrawn) || fault != nil && fault.Status == http.StatusUnauthorized
}

// limitIn returns the rate limit that an error stands for, or nil.
func limitIn(err error) *auth.Throttled {
	if fault, ok := errors.AsType[*upstream.Error](err); ok && fault.Status == http.StatusTooManyRequests {
		return &auth.Throttled{Wait: fault.Wait}
	}
	limit, _ := errors.AsType[*auth.Throttled](err)
	return limit
}
