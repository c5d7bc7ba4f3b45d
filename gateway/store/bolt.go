package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// hidden starts the store's own keys, which List skips. No UTF-8 text holds this byte,
// so it also sorts after every key that a caller can choose.
const hidden = "\xff"

// processQueues is shared by every bbolt store, so that gateways with files of
// their own still take turns at one document.
var processQueues queues

// OpenBolt returns a store in a bbolt file. It touches the file only on first
// use, so a configuration can be validated beside a running server.
func OpenBolt(path string) Store {
	file := &boltFile{path: path}
	return writes{&boltStore{file: file, writer: boltWriter{file: file}, limiter: newLimiter()}}
}

type boltStore struct {
	file    *boltFile
	writer  boltWriter
	limiter *limiter
}

func (s *boltStore) read(ctx context.Context, visit func(*boltView)) error {
	db, err := s.file.open(ctx)
	if err != nil {
		return err
	}
	if err := db.read(visit); err != nil {
		return fmt.Errorf("cannot read the store %s: %w", s.file.path, err)
	}
	return nil
}

func (s *boltStore) Get(ctx context.Context, key string) (value []byte, err error) {
	err = s.read(ctx, func(v *boltView) { value = unpack(key, v.get(key), time.Now()).Value })
	if err == nil && value == nil {
		err = ErrNotFound
	}
	return value, err
}

func (s *boltStore) List(ctx context.Context, prefix, after string, limit int) (found []Record, err error) {
	err = s.read(ctx, func(v *boltView) {
		now := time.Now()
		v.scan(max(prefix, after+"\x00"), prefix+hidden, func(key string, packed []byte) bool {
			if record := unpack(key, packed, now); record.Value != nil {
				found = append(found, record)
			}
			return limit <= 0 || len(found) < limit
		})
	})
	return found, err
}

func (s *boltStore) Commit(ctx context.Context, key string, change func(Record) (Batch, error)) error {
	var batch Batch
	var dropped []bool
	// change may run on another writer's goroutine, but its panic belongs on this one.
	var panicked any
	err := s.writer.write(ctx, func(tx *boltTx) (err error) {
		batch, err = batchFor(key, tx.get(key), func(old Record) (_ Batch, err error) {
			defer func() {
				if panicked = recover(); panicked != nil {
					err = errors.New("the change panicked")
				}
			}()
			return change(old)
		})
		if err != nil {
			return err
		}
		for _, record := range batch.Records {
			tx.set(record, record.Key == key)
		}
		for _, entry := range batch.Entries {
			dropped = append(dropped, tx.append(entry))
		}
		return nil
	})
	if panicked != nil {
		panic(panicked)
	}
	if err == nil {
		batch.announce(dropped)
	}
	return err
}

func (s *boltStore) Lock(ctx context.Context, key string, _ time.Duration) (func(), error) {
	return processQueues.lock(ctx, key)
}

func (s *boltStore) Take(_ context.Context, key string, calls int, window time.Duration) (time.Duration, error) {
	return s.limiter.take(key, calls, window), nil
}

func (s *boltStore) Close() error { return s.file.close() }
