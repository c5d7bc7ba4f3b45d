package store

import (
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

func TestTakeAllowsExactlyTheLimit(t *testing.T) {
	conform(t, func(t *testing.T, s Store, nodes [2]Store) {
		var allowed atomic.Int32
		together(t, 100, func(i int) error {
			wait, err := nodes[i%2].Take(ctx, "user", 60, time.Hour)
			if wait == 0 {
				allowed.Add(1)
			} else if wait < 59*time.Minute || wait > time.Hour {
				t.Errorf("told to wait %v", wait)
			}
			return err
		})
		if allowed.Load() != 60 {
			t.Errorf("%d calls were allowed, want 60", allowed.Load())
		}
		if wait, err := s.Take(ctx, "another", 1, time.Hour); wait != 0 || err != nil {
			t.Errorf("another key got %v, %v", wait, err)
		}
		if wait, _ := s.Take(ctx, "barred", 0, time.Hour); wait != time.Hour {
			t.Errorf("a limit of none got %v", wait)
		}
	})
}

func TestTakeSlidesAndItsWaitIsEnough(t *testing.T) {
	conform(t, func(t *testing.T, s Store, _ [2]Store) {
		const calls, window = 4, 120 * time.Millisecond
		var asked []time.Time
		for promised := false; len(asked) < 3*calls; {
			before := time.Now()
			wait, err := s.Take(ctx, "user", calls, window)
			must(t, err)
			if promised && wait > 0 {
				t.Fatal("refused again after waiting as told")
			}
			if promised = wait > 0; promised {
				time.Sleep(wait)
				continue
			}
			// Redis keeps time to the millisecond.
			if n := len(asked); n >= calls && time.Since(asked[n-calls]) < window-time.Millisecond {
				t.Fatalf("call %d was the fifth in one window", n)
			}
			asked = append(asked, before)
			time.Sleep(10 * time.Millisecond)
		}
	})
}

func TestLimiterHoldsInEveryWindow(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		calls := rapid.IntRange(1, 50).Draw(r, "calls")
		gaps := rapid.SliceOfN(rapid.IntRange(0, 5000), 100, 300).Draw(r, "gaps")
		synctest.Test(t, func(t *testing.T) {
			l := newLimiter()
			var allowed []time.Time
			for _, gap := range gaps {
				time.Sleep(time.Duration(gap) * time.Millisecond)
				age := time.Hour
				if n := len(allowed); n >= calls {
					age = time.Since(allowed[n-calls])
				}
				wait := l.take("user", calls, time.Minute)
				if wait == 0 && age < time.Minute || wait > 0 && age > time.Minute+time.Minute/burstsPerWindow {
					t.Fatalf("a wait of %v when the limit's oldest call was %v ago", wait, age)
				}
				if wait == 0 {
					allowed = append(allowed, time.Now())
				}
			}
		})
	})
}

func TestLimiterMemoryIsBounded(t *testing.T) {
	l := newLimiter()
	for i := range maxLimitKeys + 100 {
		l.take(strconv.Itoa(i), 1, time.Hour)
		if l.take("persistent", 1, time.Hour) == 0 && i > 0 {
			t.Fatal("a flood of keys reset a limit that was in use")
		}
	}
	if l.keys.Len() != maxLimitKeys {
		t.Errorf("%d keys are held", l.keys.Len())
	}
}
