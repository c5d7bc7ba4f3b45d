package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
)

const (
	knownKeys = 50_000
	// ownerRenewal is how often a key's owner is asked for again.
	ownerRenewal = 24 * time.Hour
	// ownerLife is how long an unused key stays known.
	ownerLife = 30 * 24 * time.Hour
)

// ownership says whose a key is. It never says that the key is live.
type ownership struct {
	Owner
	Renew time.Time `json:"renew"`

	// hash is the key's secret.Hash, kept to save making it on every call.
	hash string
}

func (o *ownership) fresh() bool { return o != nil && now().Before(o.Renew) }

// owners remembers whose each key is: in memory for speed, and in the store so
// that reloads, restarts and other nodes need not ask the upstream again.
type owners struct {
	memory *lru.Cache[digest, *ownership]
	store  store.Store
	// prefix differs for each way of identifying, so that a changed profile
	// does not meet the owners that the old one found.
	prefix string
	logger *slog.Logger
}

// find returns nil for an unknown key.
func (o *owners) find(ctx context.Context, key string) (*ownership, error) {
	sum := digestOf(key)
	held, _ := o.memory.Get(sum)
	if held.fresh() {
		return held, nil
	}
	hash := secret.Hash(key)
	stored, err := store.GetJSON[ownership](ctx, o.store, o.prefix+hash)
	if errors.Is(err, store.ErrNotFound) {
		return held, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the store cannot say whose an API key is: %w", err)
	}
	stored.hash = hash
	o.memory.Add(sum, &stored)
	return &stored, nil
}

func (o *owners) remember(ctx context.Context, key string, owner Owner) *ownership {
	held := &ownership{Owner: owner, Renew: now().Add(ownerRenewal), hash: secret.Hash(key)}
	o.memory.Add(digestOf(key), held)
	if err := o.store.Put(ctx, store.JSON(o.prefix+held.hash, held, now().Add(ownerLife))); err != nil {
		o.logger.WarnContext(ctx, "the owner of an API key was not stored, and will be asked for again after a restart", "error", err)
	}
	return held
}

func (o *owners) forget(ctx context.Context, key string) {
	// The store goes first, or a request in between would load the record back.
	if err := o.store.Delete(ctx, o.prefix+secret.Hash(key)); err != nil {
		o.logger.WarnContext(ctx, "the owner of a dead API key stays in the store until it expires", "error", err)
	}
	o.memory.Remove(digestOf(key))
}
