// Package history keeps, in the store, what each credential has seen of each
// document and how to undo its writes. It holds keyed hashes, and undo records
// whose keys only callers have.
//
// Each user has one index, which is updated atomically, and two rings of
// records: one of baselines and one of undo records. A ring bounds what a user
// can make the store hold.
package history

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/resumegate/resumegate/gateway/document/outline"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// life is how long a record is kept. A baseline is given out again for an hour
	// at most, so it lasts a day from then.
	life     = 25 * time.Hour
	reuseFor = time.Hour
	// maxHeld bounds the baselines that a state holds, and maxKeyChanges its key changes and its new ids.
	maxHeld       = 8
	maxKeyChanges = 200
	// tagSize is the length of the hashes that stand for a user, a credential or a document.
	tagSize = 12
	// usualStateSize is about how many bytes a state adds to the index.
	usualStateSize = 256
)

// History is one gateway's records.
type History struct {
	store  store.Store
	secret secret.Key
}

// New returns the history in a store. Every node must have the same secret.
func New(s store.Store, key secret.Key) *History {
	return &History{store: s, secret: key.Derive("history")}
}

func userPrefix(user string) string { return "history/" + secret.Hash(user) + "/" }

func credentialTag(credential string) string { return secret.Hash(credential)[:tagSize] }

// Document is the history of one document, as one credential has it.
type Document struct {
	// Hasher makes the document's outlines.
	Hasher outline.Hasher

	store                   store.Store
	prefix, tag, credential string
}

// Open returns a document's history. name is the same for every caller, and says
// which document it is and how it is read.
func (h *History) Open(user, credential, name, idKey string) *Document {
	key := h.secret.Derive(user + "\x00" + name)
	return &Document{
		Hasher: outline.Hasher{Secret: [2]uint64{binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])}, IDKey: idKey},
		store:  h.store, prefix: userPrefix(user), tag: encoding.EncodeToString(key[16:])[:tagSize], credential: credentialTag(credential),
	}
}

// State is what one credential has seen of one document. Times in it are Unix seconds.
type State struct {
	// Held are the baselines that a patch with no base must agree with, oldest first.
	Held []Held `json:"held,omitempty"`
	// KeyChanges are those of the credential's own writes, oldest first.
	KeyChanges []outline.KeyChange `json:"key_changes,omitempty"`
	// Dropped counts the key changes before those, for which there was no room.
	Dropped int `json:"dropped,omitempty"`
	// NewIDs are those of the items that its undos put back, oldest first.
	NewIDs []NewID `json:"new_ids,omitempty"`
	// Hash is that of the document as the credential last read or wrote it.
	Hash     uint32   `json:"hash"`
	LastRead lastRead `json:"last_read"`
	Expires  int64    `json:"expires"`
}

// NewID is an id that the product gave an item in place of its old one. Each field is a key of an outline.
type NewID struct {
	Array uint32 `json:"array"`
	Old   uint32 `json:"old"`
	New   uint32 `json:"new"`
}

// Baseline returns an outline as a baseline that is made now.
func (s *State) Baseline(view outline.Outline) Baseline {
	return Baseline{Outline: view, KeyChanges: s.Dropped + len(s.KeyChanges)}
}

// Before returns how many of KeyChanges are older than a baseline.
func (s *State) Before(b Baseline) int { return min(max(0, b.KeyChanges-s.Dropped), len(s.KeyChanges)) }

// Held is a baseline that a read gave, with the credential's later writes taken in.
type Held struct {
	// Name is "" for baselines that were dropped. Those agree with nothing.
	Name string `json:"name"`
	// Hash is that of the document if only the credential has changed it since the read.
	Hash uint32 `json:"hash"`
	// Shifted means that those writes have moved items.
	Shifted bool  `json:"shifted,omitempty"`
	Expires int64 `json:"expires"`
}

// lastRead lets a read that shows the same again give the same baseline, with no write to the store.
type lastRead struct {
	Name string `json:"name"`
	// Shown is a hash of what the read showed. A write sets it to 0.
	Shown uint32 `json:"shown"`
	Time  int64  `json:"time"`
	// Slots is index.Baselines at that time.
	Slots int `json:"slots"`
}

func (d *Document) indexKey() string { return d.prefix + "index" }

// parse returns the user's index, and this document's state without what has expired.
func (d *Document) parse(record []byte, now int64) (index, State) {
	all := parseIndex(record)
	state := all.state(d.tag + d.credential)
	if state.Expires <= now {
		state = State{Held: []Held{{Expires: all.LostUntil}}}
	}
	state.Held = slices.DeleteFunc(state.Held, func(held Held) bool { return held.Expires <= now })
	if all.Baselines-state.LastRead.Slots > ringSlots/2 || now-state.LastRead.Time > int64(reuseFor.Seconds()) {
		state.LastRead.Shown = 0
	}
	return all, state
}

// State returns what the credential has seen.
func (d *Document) State(ctx context.Context) (State, error) {
	record, err := d.store.Get(ctx, d.indexKey())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return State{}, err
	}
	_, state := d.parse(record, time.Now().Unix())
	return state, nil
}

// Change is one atomic change to a document's history.
type Change struct {
	State
	// Abandoned is set by a change that finds nothing to do. Nothing is then written.
	Abandoned bool

	document *Document
	index    index
	now      time.Time
	// ctx carries the arena from which the records' buffers are borrowed. The store copies them.
	ctx     context.Context
	records []store.Record
}

// expiry is when what the change stores expires. It is rounded, since a record
// that is replaced costs the store less if its expiry stays the same.
func (c *Change) expiry() time.Time { return c.now.Add(life + time.Minute).Truncate(time.Minute) }

// Hold adds a baseline to those that the credential holds.
func (c *Change) Hold(name string, hash uint32) {
	if len(c.Held) >= maxHeld {
		latest := slices.MaxFunc(c.Held, func(a, b Held) int { return cmp.Compare(a.Expires, b.Expires) })
		c.Held = []Held{{Expires: latest.Expires}}
	}
	c.Held = append(c.Held, Held{Name: name, Hash: hash, Expires: c.Expires})
}

// Read notes that a read gave a baseline. shown is a hash of it.
func (c *Change) Read(name string, shown uint32) {
	c.LastRead = lastRead{Name: name, Shown: shown, Time: c.now.Unix(), Slots: c.index.Baselines}
}

// Prepare returns the arguments of a store.Commit that makes a change. change may run more than once.
func (d *Document) Prepare(ctx context.Context, change func(*Change)) (key string, _ func(store.Record) (store.Batch, error)) {
	key = d.indexKey()
	return key, func(old store.Record) (store.Batch, error) {
		c := Change{document: d, now: time.Now(), ctx: ctx}
		c.index, c.State = d.parse(old.Value, c.now.Unix())
		c.Expires = c.expiry().Unix()
		if change(&c); c.Abandoned {
			return store.Batch{}, nil
		}
		drop := max(0, len(c.KeyChanges)-maxKeyChanges)
		c.KeyChanges, c.Dropped = c.KeyChanges[drop:], c.Dropped+drop
		c.NewIDs = c.NewIDs[max(0, len(c.NewIDs)-maxKeyChanges):]
		value := c.index.appendWith(rawjson.Borrow(ctx, len(old.Value)+usualStateSize), d.tag+d.credential, c.State, c.now.Unix())
		return store.Batch{Records: append(c.records, store.Record{Key: key, Value: value, Expires: c.expiry()})}, nil
	}
}

// Commit makes a change.
func (d *Document) Commit(ctx context.Context, change func(*Change)) error {
	key, prepared := d.Prepare(ctx, change)
	return d.store.Commit(ctx, key, prepared)
}

// Lock keeps other holders of this lock from changing the state until release.
func (d *Document) Lock(ctx context.Context) (release func(), err error) {
	return d.store.Lock(ctx, d.prefix+d.tag+d.credential, 5*time.Second)
}
