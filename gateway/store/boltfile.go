package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	// fileLockWait is how long to wait for another process to let go of the file.
	fileLockWait = 100 * time.Millisecond
	// reopenDelay is how long a failure to open is remembered, so that each caller
	// does not wait for fileLockWait in turn.
	reopenDelay = 250 * time.Millisecond
	// newFilePages is the size of a file that bbolt has just made.
	newFilePages = 4
)

var (
	metaBucket = []byte("resumegate")
	formatKey  = []byte("format")
	// idKey has random bytes that tell this file from all others.
	idKey         = []byte("id")
	recordsBucket = []byte("records")
	// expiryBucket's keys are a record's expiry stamp followed by its key.
	expiryBucket = []byte("expiry")

	errForeign = errors.New("it is not a resumegate store; name another file with `store bolt`")
	errDamaged = errors.New("it is damaged; restore it from a backup, or move it away to start afresh")
)

// boltFile opens a file when it is first needed, and again after a failure.
type boltFile struct {
	path string
	db   atomic.Pointer[boltDB]

	mu      sync.Mutex
	closed  bool
	failure error
	failed  time.Time
}

func (f *boltFile) open(ctx context.Context) (*boltDB, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if db := f.db.Load(); db != nil {
		return db, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	switch db := f.db.Load(); {
	case db != nil:
		return db, nil
	case f.closed:
		return nil, errClosed
	case f.failure != nil && time.Since(f.failed) < reopenDelay:
		return nil, f.failure
	}
	db, err := openFile(f.path)
	if err != nil {
		f.failure, f.failed = fmt.Errorf("cannot open the store %s: %w", f.path, err), time.Now()
		return nil, f.failure
	}
	f.db.Store(db)
	return db, nil
}

func (f *boltFile) close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	if db := f.db.Swap(nil); db != nil {
		return db.close()
	}
	return nil
}

func openFile(path string) (*boltDB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if size := sizeOf(path); size > 0 {
		if err := inspectFile(path, size); err != nil {
			return nil, err
		}
	}
	db, err := openDB(path, bbolt.Options{FreelistType: bbolt.FreelistMapType})
	if err != nil {
		if size := sizeOf(path); size > 0 && size < newFilePages*int64(os.Getpagesize()) {
			// The disk filled up while bbolt made the file, and it could never be opened as it is.
			_ = os.Truncate(path, 0)
		}
		return nil, err
	}
	var opened *boltDB
	if err = prepare(db); err == nil {
		opened, err = withLog(db)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return opened, nil
}

// sizeOf returns a file's size, or 0 if there is no such file.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// inspectFile looks at an existing file read-only. Opening it to write could
// change another program's file, or read past the end of a truncated one.
func inspectFile(path string, size int64) error {
	db, err := openDB(path, bbolt.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	defer db.Close()
	return view(db, func(tx *bbolt.Tx) error {
		if tx.Size() > size {
			return errDamaged
		}
		meta := tx.Bucket(metaBucket)
		if meta == nil {
			return tx.ForEach(func([]byte, *bbolt.Bucket) error { return errForeign })
		}
		return checkFormat(string(meta.Get(formatKey)))
	})
}

func openDB(path string, options bbolt.Options) (db *bbolt.DB, err error) {
	options.Timeout = fileLockWait
	err = guarded(func() (err error) {
		db, err = bbolt.Open(path, 0o600, &options)
		return err
	})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		err = errors.New("another process has it open; give each process its own file, or share state with `store redis`")
	case errors.Is(err, bolterrors.ErrInvalid):
		err = errForeign
	}
	return db, err
}

// guarded runs work that reads the file. bbolt meets a damaged page with a panic,
// or with a fault in its memory map, and neither may end the process.
func guarded(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v)", errDamaged, cause)
		}
	}()
	return work()
}

func view(db *bbolt.DB, visit func(*bbolt.Tx) error) error {
	return guarded(func() error { return db.View(visit) })
}

// prepare creates the buckets, and records the format and an id, unless that has been done.
// Any commit but a checkpoint would end the log that belongs to the file.
func prepare(db *bbolt.DB) error {
	done := false
	err := view(db, func(tx *bbolt.Tx) error {
		done = tx.Bucket(metaBucket) != nil && tx.Bucket(metaBucket).Get(idKey) != nil
		return nil
	})
	if done || err != nil {
		return err
	}
	return guarded(func() error {
		return db.Update(func(tx *bbolt.Tx) error {
			for _, name := range [][]byte{metaBucket, recordsBucket, expiryBucket} {
				if _, err := tx.CreateBucketIfNotExists(name); err != nil {
					return err
				}
			}
			meta := tx.Bucket(metaBucket)
			return errors.Join(meta.Put(formatKey, []byte(format)), meta.Put(idKey, []byte(rand.Text())))
		})
	})
}

func checkFormat(found string) error {
	if found != format {
		return fmt.Errorf("its data is in format %q and this version reads format %q; run the version that wrote it, or use another store", found, format)
	}
	return nil
}
