package store

import (
	"github.com/tidwall/btree"
	"go.etcd.io/bbolt"
)

// boltView reads the recent changes, and below them the file. What it returns is valid until close.
type boltView struct {
	db     *bbolt.DB
	recent *btree.Map[string, []byte]
	// cursor is nil until the file is needed.
	cursor *bbolt.Cursor
	tx     *bbolt.Tx
	err    error
}

// seek returns the file's first record whose key is at least this one. The key is nil if there is none.
func (v *boltView) seek(from string) (key, packed []byte) {
	if v.tx == nil {
		if v.tx, v.err = v.db.Begin(false); v.err != nil {
			return nil, nil
		}
		v.cursor = v.tx.Bucket(recordsBucket).Cursor()
	}
	return v.cursor.Seek([]byte(from))
}

func (v *boltView) close() {
	if v.tx != nil {
		_ = v.tx.Rollback() // It only read.
	}
}

// get returns a record's packed bytes, or nil.
func (v *boltView) get(key string) []byte {
	if packed, found := v.recent.Get(key); found || key == "" {
		return packed
	}
	if found, packed := v.seek(key); string(found) == key {
		return packed
	}
	return nil
}

// scan visits the keys from one up to, but without, another, in order, until visit
// returns false. The packed bytes are nil for a record that was recently deleted.
func (v *boltView) scan(from, to string, visit func(key string, packed []byte) bool) {
	key, packed := v.seek(from)
	more := true
	scanFile := func(to string) {
		for ; more && key != nil && string(key) < to; key, packed = v.cursor.Next() {
			more = visit(string(key), packed)
		}
	}
	v.recent.Ascend(from, func(changed string, newer []byte) bool {
		if changed >= to {
			return false
		}
		if scanFile(changed); string(key) == changed {
			key, packed = v.cursor.Next()
		}
		more = more && visit(changed, newer)
		return more
	})
	scanFile(to)
}
