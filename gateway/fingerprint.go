package gateway

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"time"

	"github.com/resumegate/resumegate/gateway/store"
)

const (
	fingerprintKey = "fingerprint"
	// fingerprintEvery is how often a node says which secret it has.
	fingerprintEvery = 5 * time.Minute
	// fingerprintLife is how long a secret that no node has any more stays the
	// store's. A secret that was changed on purpose then takes its place.
	fingerprintLife = 3 * fingerprintEvery
)

// fingerprint tells secrets apart, and is of no use in opening anything.
type fingerprint struct {
	Digest string    `json:"digest"`
	Seen   time.Time `json:"seen"`
}

var errOtherSecret = errors.New("another secret is in use")

// checkSecret says so if the store was used with another secret. Nothing else
// would: a node with the wrong one runs well, and only fails some sign-ins.
func (g *Gateway) checkSecret(ctx context.Context) error {
	digest := g.options.Secret.Derive(fingerprintKey)
	ours := fingerprint{Digest: hex.EncodeToString(digest[:8]), Seen: time.Now()}
	var found fingerprint
	err := g.store.Update(ctx, fingerprintKey, func(old store.Record) (store.Record, error) {
		found = fingerprint{}
		_ = json.Unmarshal(old.Value, &found) // What cannot be read is replaced.
		if found.Digest != ours.Digest && ours.Seen.Sub(found.Seen) < fingerprintLife {
			return old, errOtherSecret
		}
		return store.JSON(fingerprintKey, ours, time.Time{}), nil
	})
	if err != nil && !errors.Is(err, errOtherSecret) || found.Digest == ours.Digest {
		return err
	}
	log := g.options.Logger.With("gateway", g.options.URL.String(), "fingerprint", ours.Digest)
	if found.Digest != "" {
		log.Error("this node's secret is not the one that its store was used with, so sign-ins, registered clients and hooks made with the other fail here; "+
			"give every node the same `secret`, or the same Caddy storage", "store_fingerprint", found.Digest, "last_used", found.Seen)
	}
	if err == nil {
		log.Info("the store is marked with this node's secret")
	}
	return nil
}
