package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/sync/singleflight"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/cache"
	"github.com/resumegate/resumegate/openapi"
)

// ErrJWT rejects a JWT that was sent as an API key. It may be an OAuth token, and those are never passed upstream.
var ErrJWT = rejected("it is a JWT, which the gateway shows to the product only if the profile has `keys: {jwt: true}`")

// KeyOptions configures Keys.
type KeyOptions struct {
	Profile config.Keys
	// API has the profile's operations, and says which header carries a key.
	API      upstream.APISource
	Upstream *upstream.Client
	Store    store.Store
	Logger   *slog.Logger
}

// Keys verifies the product's API keys by asking the product. It caches who
// owns a key, and never that a key is live.
type Keys struct {
	options KeyOptions
	// latest is the verifier for the API as it was last seen.
	latest   atomic.Pointer[verifier]
	owners   *cache.Cache[secret.Digest, *ownerRecord]
	refusals *cache.Cache[secret.Digest, lastRefusal]
	badKeys  *badKeyLimiter
	lookups  singleflight.Group
}

// NewKeys finds every mistake that shows without the OpenAPI document, and Check
// finds the rest. It touches neither the upstream nor the store.
func NewKeys(options KeyOptions) (*Keys, error) {
	profile := options.Profile
	switch {
	case !profile.Verifiable():
		return nil, errors.New("API keys need a way to be verified: give `api_keys { verify <path> }`, or `keys.check` in the profile")
	case profile.Identify != "" && profile.Subject == nil:
		return nil, errors.New("`keys.identify` needs `keys.subject`, which takes the user's id from its reply, such as `.user.id`")
	case profile.Header != "" && !httpguts.ValidHeaderFieldName(profile.Header):
		return nil, fmt.Errorf("the API key header %q is not a header's name", profile.Header)
	case !IsVisibleASCII(profile.Scheme):
		return nil, fmt.Errorf("the API key scheme %q is not one word, such as Token", profile.Scheme)
	case strings.HasPrefix(profile.Prefix, TokenPrefix):
		return nil, fmt.Errorf("the product's keys cannot start with %q, which marks the gateway's own", TokenPrefix)
	}
	for _, ref := range []string{profile.Check, profile.Identify} {
		if _, err := newProbe(new(upstream.API), ref); err != nil && openapi.IsInline(ref) {
			return nil, profile.At.Errorf("keys cannot be verified: %w", err)
		}
	}
	return &Keys{
		options:  options,
		owners:   cache.New[secret.Digest, *ownerRecord](maxCachedOwners, now),
		refusals: cache.New[secret.Digest, lastRefusal](maxTracked, now),
		badKeys:  newBadKeyLimiter(),
	}, nil
}

// Check returns why keys could not be verified under an API, or nil if they can.
func (k *Keys) Check(api *upstream.API) error {
	_, err := newVerifier(k.options, api)
	return err
}

// verifier returns the verifier for the current API. An error is an outage.
func (k *Keys) verifier(ctx context.Context) (*verifier, error) {
	api, err := k.options.API(ctx)
	if err != nil {
		return nil, err
	}
	v := k.latest.Load()
	if v == nil || v.api != api {
		v, err = newVerifier(k.options, api)
		k.latest.Store(v)
	}
	return v, err
}

// Header returns the header that carries a key to the upstream.
func (k *Keys) Header(ctx context.Context, key string) (http.Header, error) {
	v, err := k.verifier(ctx)
	if err != nil {
		return nil, err
	}
	return v.header(key), nil
}

// Verify asks the upstream, now, whether a key is live, and returns its owner.
// The address is the client's, as Address gives it. It is "" for a key that was
// verified or minted before, such as a grant's. Such a key is never throttled as
// a bad one, nor rejected for its prefix or for being a JWT.
func (k *Keys) Verify(ctx context.Context, key, address string) (Owner, error) {
	record, live, err := k.owner(ctx, key, address)
	if err == nil && !live {
		err = k.confirm(ctx, key)
	}
	if err != nil {
		return Owner{}, err
	}
	return record.Owner, nil
}

// owner returns who owns a key. live is true only if this very call asked the upstream.
func (k *Keys) owner(ctx context.Context, key, address string) (record *ownerRecord, live bool, err error) {
	switch prefix := k.options.Profile.Prefix; {
	case address != "" && isJWT(key) && !k.options.Profile.JWT:
		return nil, false, ErrJWT
	case key == "" || len(key) > maxToken || len(key) > maxKey && !isJWT(key) || !IsVisibleASCII(key):
		return nil, false, rejected("an API key is 1 to %d visible ASCII characters", maxKey)
	case strings.HasPrefix(key, TokenPrefix):
		return nil, false, rejected("an OAuth token was sent as an API key")
	case address != "" && !strings.HasPrefix(key, prefix):
		return nil, false, rejected("the key does not start with %q", prefix)
	}
	if record, _ := k.owners.Get(secret.DigestOf(key)); record.fresh() {
		return record, false, nil
	}
	first := false
	_, err, _ = k.lookups.Do(key, func() (any, error) {
		first = true
		record, live, err = k.lookUp(ctx, key, address)
		return nil, err
	})
	if first {
		return record, live, err
	}
	// This call waited for another with the same key. It shares that call's outage,
	// and otherwise looks again: a rejection may be older than this request, and a
	// limit or a hang-up was the other sender's. After a success the owner is cached.
	if err == nil || errors.Is(err, ErrRejected) || errors.Is(err, errTooManyBadKeys) || inflight.Refusal(err) != nil || errors.Is(err, context.Canceled) {
		return k.lookUp(ctx, key, address)
	}
	return nil, false, err
}

// lookUp finds a key's owner in the store, or else asks the upstream.
func (k *Keys) lookUp(ctx context.Context, key, address string) (record *ownerRecord, live bool, err error) {
	v, err := k.verifier(ctx)
	if err != nil {
		return nil, false, err
	}
	record, err = k.loadOwner(ctx, v, key)
	if err != nil || record.fresh() {
		return record, false, err
	}
	var owner Owner
	if record != nil || address == "" {
		owner, err = k.reverify(ctx, v, key, record)
	} else {
		err = k.badKeys.try(ctx, address, secret.DigestOf(key), func() (err error) {
			owner, err = v.verifyNew(ctx, key)
			return err
		})
	}
	if err != nil {
		return nil, false, err
	}
	return k.saveOwner(ctx, v, key, owner), true, nil
}

// reverify verifies a key that was live once. last is its earlier record, or nil.
func (k *Keys) reverify(ctx context.Context, v *verifier, key string, last *ownerRecord) (Owner, error) {
	if v.check != nil {
		if err := k.confirm(ctx, key); err != nil {
			return Owner{}, err
		}
	}
	owner, err := v.owner(ctx, key)
	if err != nil && !errors.Is(err, ErrRejected) && v.check != nil && last != nil {
		// The check showed that the key is live, so its last owner will do while
		// the identify request is throttled or down.
		return last.Owner, nil
	}
	return owner, k.forgetIfRejected(ctx, v, key, err)
}
