package inflight

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

const megabyte = 1 << 20

func wantStatus(t *testing.T, err error, status int) {
	t.Helper()
	if refusal := Refusal(err); status == 0 && err != nil || status != 0 && (refusal == nil || refusal.Status != status || refusal.Wait == 0) {
		t.Errorf("got %v, want status %d", err, status)
	}
}

// holding admits a request that is counted as this many bytes.
func holding(t *testing.T, l *Limiter, user string, counted int) *Hold {
	t.Helper()
	hold, err := l.Admit(user)
	if err == nil {
		err = hold.Take(Small + counted)
	}
	if err != nil {
		t.Fatal(err)
	}
	return hold
}

func TestEachUserGetsHalfOfWhatTheOthersLeave(t *testing.T) {
	l := New(16, megabyte)
	var holds []*Hold
	for user, want := range []int{8, 4, 2, 1, 0} {
		before := len(holds)
		hold, err := l.Admit(fmt.Sprint(user))
		for ; err == nil; hold, err = l.Admit(fmt.Sprint(user)) {
			holds = append(holds, hold)
		}
		if got := len(holds) - before; got != want {
			t.Errorf("user %d got %d requests, want %d", user, got, want)
		}
		wantStatus(t, err, map[bool]int{true: 429, false: 503}[want > 0])
	}
	for _, hold := range slices.Concat(holds, holds) {
		hold.Release()
		wantStatus(t, hold.Take(megabyte), 0)
	}
	if l.requests != 0 || l.bytes != 0 || len(l.users) != 0 {
		t.Errorf("%d requests, %d bytes and %d users are still counted", l.requests, l.bytes, len(l.users))
	}
}

func TestBytesPastAShareAreRefusedAndSmallCallsAreNot(t *testing.T) {
	l := New(100, 8*megabyte)
	holding(t, l, "a", 4*megabyte)
	wantStatus(t, holding(t, l, "a", 0).Take(1), 429)
	wantStatus(t, holding(t, l, "a", 0).Keep(megabyte), 429)
	wantStatus(t, holding(t, l, "b", 0).Take(3*megabyte), 503)
	wantStatus(t, holding(t, l, "b", 0).Take(2*megabyte), 0)
}

func TestOneRequestOfAUserCanAlwaysFinish(t *testing.T) {
	l := New(100, 8*megabyte)
	first, second := holding(t, l, "a", 2*megabyte), holding(t, l, "a", 2*megabyte)
	wantStatus(t, first.Take(megabyte), 0)
	wantStatus(t, second.Take(megabyte), 429)
	first.Release()
	wantStatus(t, second.Take(megabyte), 0)
}

func TestAReadWaitsAMomentForRoomAndAWriteUntilThereIsSome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New(100, 8*megabyte)
		time.AfterFunc(maxWait*3/2, holding(t, l, "a", 4*megabyte).Release)
		read, write := holding(t, l, "a", 0), holding(t, l, "a", 0)
		write.BeginWrite()
		var group sync.WaitGroup
		group.Go(func() { wantStatus(t, write.Wait(t.Context(), megabyte), 0) })
		wantStatus(t, read.Wait(t.Context(), megabyte), 429)
		wantStatus(t, read.Wait(t.Context(), megabyte), 0)
		group.Wait()
	})
}

func TestReadAllCountsWhatItRead(t *testing.T) {
	for _, size := range []int{0, 1, 4096, 4097, 256 << 10, 300 << 10, megabyte, megabyte + 1, 2 * megabyte} {
		l, sent := New(100, 8*megabyte), bytes.Repeat([]byte("x"), size)
		hold, _ := l.Admit("a")
		got, err := hold.ReadAll(t.Context(), make([]byte, 0, 4096), iotest.HalfReader(bytes.NewReader(sent)), megabyte)
		if want := min(size, megabyte+1); err != nil || !bytes.Equal(got, sent[:want]) || l.bytes != max(want-Small, 0) {
			t.Errorf("of %d bytes, %d were read and %d counted: %v", size, len(got), l.bytes, err)
		}
	}
}

func TestAUserHasOneTurnAtHeavyWork(t *testing.T) {
	l := New(100, megabyte)
	as := func(user string) context.Context { return With(t.Context(), holding(t, l, user, 0)) }
	done, _ := Heavy(as("a"))
	gone, leave := context.WithCancel(as("a"))
	time.AfterFunc(10*time.Millisecond, leave)
	if _, err := Heavy(gone); !errors.Is(err, context.Canceled) {
		t.Errorf("a user's second turn at once gave %v", err)
	}
	done()
	done()
	for _, user := range []string{"b", "a"} {
		done, err := Heavy(as(user))
		if err != nil {
			t.Fatal(err)
		}
		done()
	}
}

func BenchmarkSmallCall(b *testing.B) {
	for b.Loop() {
		hold, _ := Users.Admit("a")
		_ = errors.Join(hold.Take(600), hold.Wait(b.Context(), 1000), hold.Keep(2048))
		hold.Release()
	}
}
