package store

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strconv"
	"sync"
	"time"
)

// boltWriter commits together all the writes that arrived during the previous
// commit. They share its sync, and a lone write waits for nobody.
type boltWriter struct {
	file *boltFile

	mu      sync.Mutex
	pending []*boltWrite
	busy    bool
}

type boltWrite struct {
	// run must not fail after its first change, as others share the transaction.
	run func(*boltTx) error
	// lead receives true when this write is to commit the next batch, or false
	// when another has committed it.
	lead chan bool
	// err is from run, and failure from the disk.
	err, failure error
}

func (w *boltWriter) write(ctx context.Context, run func(*boltTx) error) error {
	db, err := w.file.open(ctx)
	if err != nil {
		return err
	}
	write := &boltWrite{run: run, lead: make(chan bool, 1)}
	w.mu.Lock()
	w.pending = append(w.pending, write)
	if !w.busy {
		w.busy = true
		write.lead <- true
	}
	w.mu.Unlock()

	if <-write.lead {
		w.lead(db)
	}
	if write.failure != nil {
		return fmt.Errorf("cannot write to the store %s: %w", w.file.path, write.failure)
	}
	return write.err
}

func (w *boltWriter) lead(db *boltDB) {
	runtime.Gosched() // Calls that are about to write can join this batch.
	w.mu.Lock()
	batch := w.pending
	w.pending = nil
	w.mu.Unlock()

	failure := guarded(func() error { return db.commit(batch) })
	for _, write := range batch {
		write.failure = cmp.Or(failure, write.failure)
		write.lead <- false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.busy = len(w.pending) > 0; w.busy {
		w.pending[0].lead <- true
	}
}

// commit runs a batch of writes, and makes their changes durable.
func (d *boltDB) commit(batch []*boltWrite) error {
	d.writing.Lock()
	defer d.writing.Unlock()
	if d.closed {
		return errClosed
	}
	full := d.makeRoom()
	if err := d.keepLogValid(); err != nil {
		return err
	}
	if full == nil {
		tx, err := d.run(batch, false)
		if err != nil {
			return err
		}
		return d.append(tx)
	}
	// The log's reserve takes only writes that leave less than before, so that access can still be revoked.
	for _, write := range batch {
		tx, err := d.run([]*boltWrite{write}, true)
		if err == nil && tx.growth >= 0 && len(tx.changes) > 0 {
			err = full
		}
		if err == nil {
			err = d.append(tx)
		}
		write.failure = err
	}
	return nil
}

func (d *boltDB) run(batch []*boltWrite, measure bool) (*boltTx, error) {
	tx := &boltTx{changes: make(map[string][]byte, 4*len(batch)), frame: d.log.newFrame(), measure: measure, now: time.Now()}
	return tx, d.read(func(v *boltView) {
		tx.before = v
		for _, write := range batch {
			write.err = write.run(tx)
		}
	})
}

// boltTx collects the changes of a batch of writes, each of which sees those before it.
type boltTx struct {
	before  *boltView
	changes map[string][]byte
	frame   []byte
	// growth is how many bytes the changes add to the records, if measure is set.
	growth  int
	measure bool
	now     time.Time
}

func (tx *boltTx) get(key string) []byte {
	if packed, changed := tx.changes[key]; changed {
		return packed
	}
	return tx.before.get(key)
}

// set stores or deletes a record. wasRead means that it is the one which the Commit read.
// That record, and one to delete, are first compared with what is stored, so that a write
// which changes nothing costs no sync. Others are not, since that takes a lookup in the file.
func (tx *boltTx) set(record Record, wasRead bool) {
	frame, packed := appendChange(tx.frame, record, tx.now)
	if packed == nil || wasRead || tx.measure {
		old := tx.get(record.Key)
		if bytes.Equal(old, packed) {
			return
		}
		tx.growth += len(packed) - len(old)
	}
	tx.frame, tx.changes[record.Key] = frame, packed
}

// append adds an entry to its log, and reports whether that pushed out a live one.
func (tx *boltTx) append(entry Entry) (dropped bool) {
	counter, number := hidden+entry.Prefix, tx.now.UnixMicro()
	if last, err := strconv.ParseInt(string(unpack(counter, tx.get(counter), tx.now).Value), 10, 64); err == nil {
		number = last + 1
	}
	digits := fmt.Sprintf(numberFormat, number)
	record := entry.record(tx.now)
	record.Key = entry.Prefix + digits
	tx.set(Record{Key: counter, Value: []byte(digits), Expires: record.Expires}, false)
	tx.set(record, false)

	oldest := entry.Prefix + fmt.Sprintf(numberFormat, number-int64(entry.Keep))
	dropped = unpack(oldest, tx.get(oldest), tx.now).Value != nil
	tx.set(Record{Key: oldest}, false)
	return dropped
}
