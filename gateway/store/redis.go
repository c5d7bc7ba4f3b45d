package store

import (
	"context"
	_ "embed" // for redis.lua
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// redisPage bounds how long one List holds up the server.
	redisPage = 500
	// maxCommitTries is far above what racing nodes need: a try fails only when another node's has succeeded.
	maxCommitTries = 1000
)

var (
	//go:embed redis.lua
	lua string

	commitScript = script("commit")
	listScript   = script("list")
	takeScript   = script("take")
	lockScript   = script("lock")
	lineScript   = script("line")
)

// script returns a section of redis.lua.
func script(name string) *redis.Script {
	const mark = "\n--- "
	shared, _, _ := strings.Cut(lua, mark)
	_, rest, _ := strings.Cut(lua, mark+name+":")
	section, _, _ := strings.Cut(rest, mark)
	return redis.NewScript(shared + mark + section)
}

// OpenRedis returns a store in Redis or Valkey, given a redis://, rediss:// or
// unix:// URL. One with a master_name is that of sentinels. It connects on first
// use, and again whenever it must.
func OpenRedis(url string) (Store, error) {
	client, err := newRedisClient(url)
	if err != nil {
		return nil, err
	}
	return writes{&redisStore{client: client, redisLocks: newRedisLocks(client)}}, nil
}

type redisStore struct {
	client *redisClient
	*redisLocks
	// commits runs this node's Commits that read one key in turn, so that only nodes race.
	commits queues
}

// packed returns a record's stored bytes, which are empty if there is none.
func (s *redisStore) packed(ctx context.Context, key string) (packed []byte, err error) {
	err = s.client.call(ctx, func() error {
		packed, err = s.client.durable.Get(ctx, namespace+"record:"+key).Bytes()
		return err
	})
	return packed, err
}

func (s *redisStore) Get(ctx context.Context, key string) ([]byte, error) {
	packed, err := s.packed(ctx, key)
	if err != nil {
		return nil, err
	}
	if value := unpack(key, packed, time.Now()).Value; value != nil {
		return value, nil
	}
	return nil, ErrNotFound
}

func (s *redisStore) Commit(ctx context.Context, key string, change func(Record) (Batch, error)) error {
	if key != "" {
		release, err := s.commits.lock(ctx, key)
		if err != nil {
			return err
		}
		defer release()
	}
	for range maxCommitTries {
		if done, err := s.tryCommit(ctx, key, change); done || err != nil {
			return err
		}
	}
	return ErrBusy
}

// tryCommit writes nothing, and is not done, if the record changes after it has been read.
func (s *redisStore) tryCommit(ctx context.Context, key string, change func(Record) (Batch, error)) (done bool, err error) {
	var old []byte
	if key != "" {
		if old, err = s.packed(ctx, key); err != nil {
			return false, err
		}
	}
	batch, err := batchFor(key, old, change)
	size := len(batch.Records) + len(batch.Entries)
	if err != nil || size == 0 {
		return true, err
	}
	now, args := time.Now(), []any{sweepBatch + size, key, old, len(batch.Records)}
	for _, record := range batch.Records {
		args = append(args, record.Key, appendPacked(nil, record, now), life(record))
	}
	for _, entry := range batch.Entries {
		args = append(args, entry.Prefix, appendPacked(nil, entry.record(now), now), milliseconds(entry.Life), entry.Keep)
	}
	reply, err := s.client.run(ctx, commitScript, args...).BoolSlice()
	if done = err == nil && reply[0]; done {
		batch.announce(reply[1:])
	}
	return done, err
}

func (s *redisStore) List(ctx context.Context, prefix, after string, limit int) ([]Record, error) {
	var found []Record
	for {
		page := redisPage
		if limit > 0 {
			page = min(page, limit-len(found))
		}
		pairs, err := s.client.run(ctx, listScript, "["+max(prefix, after+"\x00"), "("+prefix+hidden, page).StringSlice()
		if err != nil {
			return nil, err
		}
		now := time.Now()
		for pair := range slices.Chunk(pairs, 2) {
			after = pair[0]
			if record := unpack(after, []byte(pair[1]), now); record.Value != nil {
				found = append(found, record)
			}
		}
		if len(pairs) < 2*page || limit > 0 && len(found) == limit {
			return found, nil
		}
	}
}

func (s *redisStore) Take(ctx context.Context, key string, calls int, window time.Duration) (time.Duration, error) {
	wait, err := s.client.run(ctx, takeScript, key, calls, milliseconds(window), burstsPerWindow).Int64()
	return time.Duration(wait) * time.Millisecond, err
}

// life returns the milliseconds until a record expires, or 0 for never. It is
// relative, so that it does not depend on the server's clock.
func life(record Record) int64 {
	if record.Expires.IsZero() {
		return 0
	}
	return milliseconds(time.Until(record.Expires))
}

// milliseconds rounds up, to 1 at least.
func milliseconds(d time.Duration) int64 {
	return max(d-1, 0).Milliseconds() + 1
}
