package document

import (
	"context"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/document/outline"
	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/internal/cache"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// cacheBytes bounds the snapshots that a node keeps of one kind of document.
const cacheBytes = 7 << 20

// loaded is a snapshot with its outline.
type loaded struct {
	*source.Snapshot
	outline outline.Outline
}

// cached is the last snapshot of a document that this node got, and whose it is.
// It only saves work: no verdict on a patch depends on it.
type cached struct {
	loaded
	credential string
	// id is as the caller spelled it, in case the product tells two spellings apart.
	id string
}

func newCache() *cache.Cache[string, cached] {
	const overhead = 512
	return cache.NewSized[string](cacheBytes, func(c cached) int { return c.Size + c.outline.Size() + overhead })
}

// handle is one document as one caller reaches it.
type handle struct {
	kind        *Type
	id, address string
	// name is the address without its origin. The write queue and the cache use the address. Baselines,
	// undo and repeats use the name, so that they outlive a move of the product to another host or port.
	name       string
	credential string
	source     source.Document
	history    *history.Document
	// missedCache means that a load found the document changed, or not cached for this caller.
	missedCache bool
}

func (t *Type) open(s Session, id string) (*handle, error) {
	key := id
	if t.PerUser() {
		key, id = s.Call.Caller.User, ""
	}
	document, err := t.api.Open(s.Do, key)
	if err != nil {
		return nil, err
	}
	caller, address := s.Call.Caller, document.Address()
	name := strings.TrimPrefix(address, t.options.Upstream.Origin())
	return &handle{
		kind: t, id: id, address: address, name: name, credential: caller.Credential, source: document,
		history: t.options.History.Open(caller.User, caller.Credential, name+" "+t.shape, t.rules.IDKey),
	}, nil
}

// last returns the snapshot that this node last got for the caller. Its Snapshot is nil if there is none.
func (h *handle) last() loaded {
	if last, _ := h.kind.snapshots.Get(h.address); last.credential == h.credential && last.id == h.id {
		return last.loaded
	}
	return loaded{}
}

// keep caches a snapshot.
func (h *handle) keep(snapshot loaded) {
	h.kind.snapshots.Add(h.address, cached{snapshot, h.credential, h.id}, cache.Forever)
}

// load reads the document afresh.
func (h *handle) load(ctx context.Context) (loaded, error) {
	last := h.last()
	var fresh loaded
	scanned := false
	snapshot, err := h.source.Load(ctx, last.Snapshot, func(body *rawjson.Reader) {
		fresh.outline, scanned = h.history.Hasher.Read(body), true
	})
	if err != nil {
		return loaded{}, err
	} else if snapshot == last.Snapshot {
		return last, nil
	}
	if fresh.Snapshot = snapshot; !scanned {
		fresh.outline = h.history.Hasher.Outline(snapshot.Body)
	}
	h.keep(fresh)
	h.missedCache = true
	return fresh, nil
}

// storeError words a failure of the gateway's store for the model.
func storeError(err error) error {
	if err == nil {
		return nil
	}
	return &wordedError{"The gateway cannot reach its own records right now, so nothing was done. Try again shortly.", err}
}
