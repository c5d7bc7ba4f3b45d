package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

func opened(t testing.TB, s Store) *boltDB {
	db, err := s.(writes).backEnd.(*boltStore).file.open(ctx)
	must(t, err)
	return db
}

func checkpoint(t testing.TB, s Store) {
	db := opened(t, s)
	db.writing.Lock()
	defer db.writing.Unlock()
	must(t, db.checkpoint())
}

// disk is the two files of an open store, as a crash would leave them.
type disk struct{ file, log []byte }

func crash(t testing.TB, s Store) disk {
	db := opened(t, s)
	db.writing.Lock()
	defer db.writing.Unlock()
	file, fileErr := os.ReadFile(db.db.Path())
	log, logErr := os.ReadFile(db.db.Path() + logSuffix)
	must(t, errors.Join(fileErr, logErr))
	return disk{file, bytes.TrimRight(log, "\x00")}
}

func (d disk) open(t testing.TB) Store {
	path := filepath.Join(t.TempDir(), "store.db")
	must(t, errors.Join(os.WriteFile(path, d.file, 0o600), os.WriteFile(path+logSuffix, append(d.log, 0), 0o600)))
	s := OpenBolt(path)
	t.Cleanup(func() { s.Close() })
	return s
}

func TestBoltReadsTheSameWhereverItsRecordsAre(t *testing.T) {
	s, model := newBolt(t), map[string]string{}
	key := rapid.StringMatching(`[ab]{1,3}`)
	rapid.Check(t, func(r *rapid.T) {
		for range 8 {
			switch k := key.Draw(r, "key"); rapid.IntRange(0, 7).Draw(r, "step") {
			case 0:
				checkpoint(t, s)
			case 1, 2, 3:
				delete(model, k)
				must(t, s.Delete(ctx, k))
			default:
				model[k] = key.Draw(r, "value")
				must(t, s.Put(ctx, put(k, model[k])))
			}
			prefix, after, limit := key.Draw(r, "prefix")[1:], key.Draw(r, "after")[1:], rapid.IntRange(0, 4).Draw(r, "limit")
			var want []string
			for _, k := range slices.Sorted(maps.Keys(model)) {
				if strings.HasPrefix(k, prefix) && k > after && (limit == 0 || len(want) < limit) {
					want = append(want, k+"="+model[k])
				}
			}
			if got := contents(t, s, prefix, after, limit); got != strings.Join(want, " ") {
				r.Fatalf("listed %q, want %q", got, want)
			}
			k := key.Draw(r, "read")
			if got, _ := s.Get(ctx, k); string(got) != model[k] {
				r.Fatalf("%s is %q, want %q", k, got, model[k])
			}
		}
	})
}

func TestBoltReplaysOnlyWholeFramesOfItsOwnLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newBolt(t)
		must(t, s.Put(ctx, put("a", "1"), put("b", "1")))
		must(t, s.Put(ctx, put("b", "2")))
		early := crash(t, s)
		wantContents(t, early.open(t), "a=1 b=2")
		wantContents(t, disk{early.file, early.log[:len(early.log)-1]}.open(t), "a=1 b=1")

		// The next frame ends just where an old one starts.
		checkpoint(t, s)
		must(t, s.Put(ctx, put("a", "3"), put("b", "3")))
		late := crash(t, s)
		wantContents(t, late.open(t), "a=3 b=3")

		// A backup is put back, or the file is moved away, and the log is left there.
		wantContents(t, disk{early.file, late.log}.open(t), "")
		wantContents(t, disk{nil, early.log}.open(t), "")

		must(t, s.Delete(ctx, "a"))
		wantContents(t, crash(t, s).open(t), "b=3")
	})
}

func TestTheBoltFileAloneSoonHasEverything(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newBolt(t)
		must(t, s.Put(ctx, put("a", "1")))
		time.Sleep(checkpointAfter + time.Millisecond)
		wantContents(t, disk{file: crash(t, s).file}.open(t), "a=1")

		must(t, s.Put(ctx, put("b", "1")))
		path := opened(t, s).db.Path()
		must(t, s.Close())
		if _, err := os.Stat(path + logSuffix); err == nil {
			t.Error("the log is still there")
		}
		file, err := os.ReadFile(path)
		must(t, err)
		wantContents(t, disk{file: file}.open(t), "a=1 b=1")
	})
}

func TestBoltsLogStaysWithinItsRoom(t *testing.T) {
	s, value := newBolt(t), strings.Repeat("x", logReserve/2)
	for i := range 30 {
		must(t, s.Put(ctx, put(fmt.Sprint(i), value)))
	}
	left := crash(t, s)
	if records, err := left.open(t).List(ctx, "", "", 0); err != nil || len(records) != 30 || len(left.log) > logLimit+logReserve {
		t.Errorf("got %d records and a log of %d bytes: %v", len(records), len(left.log), err)
	}
}

func TestWritesSurviveACheckpointThatFailedAfterItsCommit(t *testing.T) {
	s := newBolt(t)
	must(t, s.Put(ctx, put("a", "1"), put("b", "1")))
	// This is what is left when only the last sync fails: the file has moved on, and the log has not.
	db := opened(t, s)
	db.writing.Lock()
	before := *db.log
	must(t, db.checkpoint())
	*db.log, db.failure = before, errors.New("input/output error")
	db.writing.Unlock()

	must(t, s.Delete(ctx, "a"))
	wantContents(t, crash(t, s).open(t), "b=1")
}
