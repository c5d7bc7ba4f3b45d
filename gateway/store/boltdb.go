package store

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"sync"
	"time"

	"github.com/tidwall/btree"
	"go.etcd.io/bbolt"
)

const (
	// checkpointAfter is how long a change waits in the log, unless that fills up first.
	checkpointAfter = 5 * time.Second
	// retryAfter is how long a failed checkpoint is not tried again.
	retryAfter = time.Second
)

// boltDB is an open bbolt file with its write-ahead log. A write goes to the log and
// to memory, and a checkpoint later moves many to the file in one commit. A commit
// of its own would cost each write two syncs and a dozen pages.
type boltDB struct {
	db *bbolt.DB

	// mu guards recent, which has the packed bytes of each key in the log, or nil for one that is deleted.
	mu     sync.RWMutex
	recent btree.Map[string, []byte]

	// writing is held by whoever changes anything. It guards the rest.
	writing sync.Mutex
	log     *writeAheadLog
	timer   *time.Timer
	closed  bool
	// failure is why the last checkpoint failed, if it did.
	failure error
	failed  time.Time
}

// withLog opens the log of a prepared file.
func withLog(db *bbolt.DB) (*boltDB, error) {
	d := &boltDB{db: db}
	err := view(db, func(tx *bbolt.Tx) (err error) {
		d.log, err = openLog(db.Path()+logSuffix, logSeed(tx), func(key string, packed []byte) { d.recent.Set(key, packed) })
		return err
	})
	if err == nil && d.log.size > 0 {
		_ = d.checkpoint() // If this fails, the log still has the changes.
	}
	return d, err
}

// logSeed stands for one commit of one file, so that a log counts only beside the file as it left it.
func logSeed(tx *bbolt.Tx) uint32 {
	return crc32.Update(uint32(tx.ID()), castagnoli, tx.Bucket(metaBucket).Get(idKey))
}

// read shows visit the records as they are now.
func (d *boltDB) read(visit func(*boltView)) error {
	d.mu.RLock()
	defer d.mu.RUnlock()
	v := boltView{db: d.db, recent: &d.recent}
	defer v.close()
	return guarded(func() error {
		visit(&v)
		return v.err
	})
}

// append makes a batch's changes durable, and then shows them to readers. Hold writing.
func (d *boltDB) append(tx *boltTx) error {
	if len(tx.changes) == 0 {
		return nil
	}
	if err := d.log.append(tx.frame); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for key, packed := range tx.changes {
		d.recent.Set(key, packed)
	}
	if d.timer == nil {
		d.timer = time.AfterFunc(checkpointAfter, func() {
			d.writing.Lock()
			defer d.writing.Unlock()
			_ = d.checkpoint() // If this fails, the log still has the changes.
		})
	}
	return nil
}

// keepLogValid returns an error if the log would not be replayed after a crash. That is so when a
// checkpoint has failed only in its last sync, and until another succeeds. Hold writing.
func (d *boltDB) keepLogValid() error {
	if d.failure == nil {
		return nil
	}
	valid := false
	err := view(d.db, func(tx *bbolt.Tx) error {
		valid = logSeed(tx) == d.log.seed
		return nil
	})
	if valid || err != nil {
		return err
	}
	return d.checkpoint()
}

// makeRoom runs a checkpoint if the log is full, and returns why that fails. Hold writing.
func (d *boltDB) makeRoom() error {
	switch {
	case d.log.size < logLimit:
		return nil
	case d.failure != nil && time.Since(d.failed) < retryAfter:
		return d.failure
	}
	return d.checkpoint()
}

// checkpoint moves the log's changes to the file, and removes some expired records. Hold writing.
func (d *boltDB) checkpoint() error {
	if d.timer != nil {
		d.timer.Stop()
		d.timer = nil
	}
	if d.closed || d.log.size == 0 {
		return nil
	}
	var seed uint32
	d.failure = guarded(func() error {
		return d.db.Update(func(tx *bbolt.Tx) (err error) {
			file := buckets{tx.Bucket(recordsBucket), tx.Bucket(expiryBucket)}
			d.recent.Scan(func(key string, packed []byte) bool {
				err = file.set([]byte(key), packed)
				return err == nil
			})
			seed = logSeed(tx)
			return errors.Join(err, file.sweep(d.recent.Len()+sweepBatch))
		})
	})
	if d.failed = time.Now(); d.failure != nil {
		return d.failure
	}
	d.log.restart(seed)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.recent.Clear()
	return nil
}

// close leaves everything in the file, or else keeps the log beside it.
func (d *boltDB) close() error {
	d.writing.Lock()
	defer d.writing.Unlock()
	err := errors.Join(d.checkpoint(), d.log.file.Close())
	if d.closed = true; err == nil {
		_ = os.Remove(d.log.file.Name()) // If it stays, none of its frames counts.
	}
	return errors.Join(err, d.db.Close())
}

// buckets keeps the file's records and their expiry index in step.
type buckets struct{ records, expiry *bbolt.Bucket }

// set stores packed bytes, or deletes the record if they are nil.
func (b buckets) set(key, packed []byte) (err error) {
	if from, to := expiryOf(b.records.Get(key)), expiryOf(packed); from != to {
		if from != 0 {
			err = b.expiry.Delete(expiryKey(from, key))
		}
		if to != 0 {
			err = errors.Join(err, b.expiry.Put(expiryKey(to, key), nil))
		}
	}
	if packed == nil {
		return errors.Join(err, b.records.Delete(key))
	}
	return errors.Join(err, b.records.Put(key, packed))
}

func (b buckets) sweep(most int) (err error) {
	var expired []string
	cursor, now := b.expiry.Cursor(), uint64(time.Now().UnixMicro())
	for index, _ := cursor.First(); index != nil && len(expired) < most && expiryOf(index) <= now; index, _ = cursor.Next() {
		expired = append(expired, string(index[stampBytes:]))
	}
	for _, key := range expired {
		err = errors.Join(err, b.set([]byte(key), nil))
	}
	return err
}

// expiryKey returns a record's key in the expiry index.
func expiryKey(stamp uint64, key []byte) []byte {
	return append(binary.BigEndian.AppendUint64(make([]byte, 0, stampBytes+len(key)), stamp), key...)
}
