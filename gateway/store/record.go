package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"
)

const (
	maxKeyBytes = 1024
	// stampBytes is the size of the expiry that precedes each stored value.
	stampBytes = 8
	// numberFormat formats a log entry's number. A log starts at the time in
	// microseconds, so its numbers keep rising even after it has been forgotten.
	numberFormat = "%016d"
	// sweepBatch is how many expired records a write, or on bbolt a checkpoint, removes beyond as many as
	// it adds. So sweeping outpaces writing, and never holds one up for long.
	sweepBatch = 32
)

func checkKey(key string) error {
	if key == "" || len(key) > maxKeyBytes || !utf8.ValidString(key) {
		return fmt.Errorf("a store key must be 1 to %d bytes of UTF-8 text, and this one of %d bytes is not", maxKeyBytes, len(key))
	}
	return nil
}

func (b Batch) check() error {
	for _, record := range b.Records {
		if err := checkKey(record.Key); err != nil && record.Value != nil {
			return err
		}
	}
	for _, entry := range b.Entries {
		if entry.Life <= 0 || entry.Keep <= 0 {
			return fmt.Errorf("an entry of the log %q needs a Life and a Keep above zero", entry.Prefix)
		}
		if err := checkKey(entry.Prefix); err != nil {
			return err
		}
	}
	return nil
}

// appendPacked appends the bytes to store for a record: its expiry, then its value.
// There are none if it is to be deleted, or has expired.
func appendPacked(out []byte, record Record, now time.Time) []byte {
	if record.Value == nil {
		return out
	}
	var stamp uint64
	if !record.Expires.IsZero() {
		if !record.Expires.After(now) {
			return out
		}
		stamp = uint64(record.Expires.UnixMicro())
	}
	out = slices.Grow(out, stampBytes+len(record.Value))
	return append(binary.BigEndian.AppendUint64(out, stamp), record.Value...)
}

// expiryOf returns the stamp that packed bytes start with, or 0 if they never expire.
func expiryOf(packed []byte) uint64 {
	if len(packed) < stampBytes {
		return 0
	}
	return binary.BigEndian.Uint64(packed)
}

// record returns an entry as it is stored, but for its key.
func (e Entry) record(now time.Time) Record {
	return Record{Value: append([]byte{}, e.Value...), Expires: now.Add(e.Life)}
}

// unpack reverses appendPacked, and copies the value. The Value is nil if the record
// is absent or has expired.
func unpack(key string, packed []byte, now time.Time) Record {
	if len(packed) < stampBytes {
		return Record{Key: key}
	}
	var expires time.Time
	if stamp := expiryOf(packed); stamp != 0 {
		if expires = time.UnixMicro(int64(stamp)); !expires.After(now) {
			return Record{Key: key}
		}
	}
	return Record{Key: key, Value: bytes.Clone(packed[stampBytes:]), Expires: expires}
}

// batchFor runs a Commit's change on the stored bytes, and checks what it returns.
func batchFor(key string, packed []byte, change func(Record) (Batch, error)) (Batch, error) {
	batch, err := change(unpack(key, packed, time.Now()))
	if err != nil {
		return Batch{}, err
	}
	return batch, batch.check()
}

// announce calls each entry's Added, once the batch has been written.
func (b Batch) announce(dropped []bool) {
	for i, entry := range b.Entries {
		if entry.Added != nil {
			entry.Added(dropped[i])
		}
	}
}
