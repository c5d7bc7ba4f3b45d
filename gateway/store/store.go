// Package store keeps the gateway's state behind one small interface: in a
// bbolt file for one node, or in Redis for many.
package store

import (
	"context"
	"errors"
	"time"
)

var (
	// ErrNotFound means that there is no such record, or that it has expired.
	ErrNotFound = errors.New("no such record")
	// ErrBusy means that the queue for a lock is too deep, or the wait too long.
	ErrBusy = errors.New("too many writes are waiting for their turn")

	errClosed = errors.New("the store is closed")
)

const (
	// format is the version of the records' layout. A store with another version
	// is refused.
	format = "1"

	maxWaiters  = 1000
	maxLockWait = time.Minute
)

// Record is a value under a key.
type Record struct {
	// Key is UTF-8 text of 1 to 1,024 bytes.
	Key   string
	Value []byte
	// Expires is when the record disappears. Zero is never.
	Expires time.Time
}

// Entry is a value to add at the end of a log. A log is the records whose keys
// are its prefix followed by a number of fixed width, so List reads it in order.
// An entry gets its number as it is written, so none can later appear before one
// that a reader has seen.
type Entry struct {
	Prefix string
	Value  []byte
	// Life is how long the entry is kept. It is the same throughout a log.
	Life time.Duration
	// Keep is how many later entries push this one out. It is the same
	// throughout a log.
	Keep int
	// Added, if set, is called once the entry is durable. dropped means that it
	// pushed out an entry that had not expired.
	Added func(dropped bool)
}

// Batch is what one commit writes.
type Batch struct {
	// Records are written in order. One with a nil Value is deleted.
	Records []Record
	Entries []Entry
}

// Store is safe for concurrent use. A write is durable when it returns.
type Store interface {
	backEnd

	// Put writes all of the records or none.
	Put(ctx context.Context, records ...Record) error

	// Update is a Commit that writes only the record that it read. The returned
	// Key is ignored, and a nil Value deletes.
	Update(ctx context.Context, key string, change func(old Record) (Record, error)) error

	// Delete removes those of the records that exist.
	Delete(ctx context.Context, keys ...string) error

	// Append adds all of the entries or none.
	Append(ctx context.Context, entries ...Entry) error
}

// backEnd is the part of a Store that bbolt and Redis each implement.
type backEnd interface {
	// Get returns a record's value, or ErrNotFound.
	Get(ctx context.Context, key string) ([]byte, error)

	// List returns, in key order, the records whose keys have the prefix and
	// are greater than after. A limit of 0 returns all of them.
	List(ctx context.Context, prefix, after string, limit int) ([]Record, error)

	// Commit reads one record, or none if key is "", and writes all of the batch
	// that change returns, in one atomic step. old.Value is nil if there is no
	// such record. An error from change leaves all as it was and is returned.
	// change may run more than once, and must not use the store.
	Commit(ctx context.Context, key string, change func(old Record) (Batch, error)) error

	// Lock waits in a first come, first served queue, and holds the key until
	// release, which may be called more than once. If the holder's process dies,
	// the next in line waits for lease at most, or is told how long by a *SilentHolder.
	Lock(ctx context.Context, key string, lease time.Duration) (release func(), err error)

	// Join puts a ticket at the end of its line, or renews its lease if it is there,
	// and says how it stands. It does not wait. Leave takes the ticket out.
	Join(ctx context.Context, ticket Ticket) (Standing, error)
	Leave(ctx context.Context, ticket Ticket) error

	// Take counts one call against a rate limit of calls in any period as long as
	// window. A wait above zero means that the call is refused and not
	// counted.
	Take(ctx context.Context, key string, calls int, window time.Duration) (wait time.Duration, err error)

	// Close releases the file or the connections.
	Close() error
}
