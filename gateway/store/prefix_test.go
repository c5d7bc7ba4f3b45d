package store

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"
)

func TestDeletePrefix(t *testing.T) {
	conform(t, func(t *testing.T, s Store, _ [2]Store) {
		records := []Record{put("user0", "kept")}
		for i := range 1200 {
			records = append(records, put(fmt.Sprint("user/", i), "x"))
		}
		must(t, s.Put(ctx, records...))
		if all, err := s.List(ctx, "user/", "", 0); len(all) != 1200 {
			t.Errorf("listed %d, %v", len(all), err)
		}
		if n, err := DeletePrefix(ctx, s, "user/"); n != 1200 || err != nil {
			t.Errorf("deleted %d, %v", n, err)
		}
		wantContents(t, s, "user0=kept")
	})
}

// refilled gains a record right after each Delete.
type refilled struct{ Store }

func (s refilled) Delete(ctx context.Context, keys ...string) error {
	return errors.Join(s.Store.Delete(ctx, keys...), s.Put(ctx, put("log/2", "later")))
}

func TestDeletePrefixLeavesWhatComesAfterwards(t *testing.T) {
	s := newBolt(t)
	must(t, s.Put(ctx, put("log/1", "x")))
	if n, err := DeletePrefix(ctx, refilled{s}, "log/"); n != 1 || err != nil {
		t.Errorf("deleted %d, %v", n, err)
	}
	wantContents(t, s, "log/2=later")
}

func TestPrefixedSharesOnlyLocks(t *testing.T) {
	conform(t, func(t *testing.T, s Store, _ [2]Store) {
		a, b := Prefixed(s, "a/"), Prefixed(s, "b/")
		must(t, a.Put(ctx, put("key", "1")))
		must(t, a.Close())
		wantContents(t, b, "")
		wantContents(t, s, "a/key=1")
		for _, part := range []Store{a, b} {
			if wait, err := part.Take(ctx, "user", 1, time.Hour); wait != 0 || err != nil {
				t.Errorf("got %v, %v", wait, err)
			}
		}
		defer lock(t, a, "doc", time.Minute)()
		wantHeld(t, b, "doc", 20*time.Millisecond)
	})
}
