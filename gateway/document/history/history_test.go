package history

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
)

func newHistory(t *testing.T) *History {
	records := store.OpenBolt(filepath.Join(t.TempDir(), "store.db"))
	t.Cleanup(func() { records.Close() })
	return New(records, secret.NewKey())
}

func commit(t *testing.T, d *Document, change func(*Change)) {
	t.Helper()
	if err := d.Commit(t.Context(), change); err != nil {
		t.Fatal(err)
	}
}

func TestRecordsOpenOnlyForTheirUserAndDocument(t *testing.T) {
	h := newHistory(t)
	mine := h.Open("ada", "key", "resume 1", "id")
	var base, token string
	commit(t, mine, func(c *Change) {
		base, token = c.PutBaseline(c.Baseline(mine.Hasher.Outline(`[1]`))), c.PutUndo([]byte("inverse"))
	})
	for d, opens := range map[*Document]bool{
		h.Open("ada", "another key", "resume 1", "id"): true,
		h.Open("ada", "key", "resume 2", "id"):         false,
		h.Open("bob", "key", "resume 1", "id"):         false,
	} {
		_, baseErr := d.Baseline(t.Context(), base)
		record, _, undoErr := d.Undo(t.Context(), token)
		if (baseErr == nil) != opens || (undoErr == nil && string(record) == "inverse") != opens {
			t.Errorf("want it to open: %t; got %v and %v", opens, baseErr, undoErr)
		}
	}
}

func TestAUsersRecordsAreBounded(t *testing.T) {
	h := newHistory(t)
	d := h.Open("ada", "key", "resume 1", "id")
	large := d.Hasher.Outline("[" + strings.Repeat("0,", 100*slotBytes/9) + "0]")
	var first, last string
	commit(t, d, func(c *Change) { first = c.PutBaseline(c.Baseline(large)) })
	for range 25 {
		commit(t, d, func(c *Change) { last = c.PutBaseline(c.Baseline(large)) })
	}
	records, _ := h.store.List(t.Context(), userPrefix("ada"), "", 0)
	size := 0
	for _, record := range records {
		size += len(record.Value)
	}
	_, firstErr := d.Baseline(t.Context(), first)
	if kept, err := d.Baseline(t.Context(), last); err != nil || !kept.Same(large) || !errors.Is(firstErr, store.ErrNotFound) || size > ringSlots*slotBytes+large.Size() {
		t.Errorf("%d bytes; the first gives %v, and the last %v", size, firstErr, err)
	}
}

func TestOnlyTheLeastRecentlyChangedStateIsDroppedAndThenAgreesWithNothing(t *testing.T) {
	h := newHistory(t)
	open := func(i int) *Document { return h.Open("ada", "key", fmt.Sprint("resume ", i), "id") }
	hold := func(i int) {
		commit(t, open(i), func(c *Change) { c.Held = []Held{{Name: fmt.Sprint(i), Expires: c.Expires}} })
	}
	for i := range maxStates {
		hold(i)
	}
	for _, i := range []int{0, 7, maxStates} {
		hold(i)
	}
	for i := range maxStates + 1 {
		want := fmt.Sprint(i)
		if i == 1 {
			want = ""
		}
		if state, err := open(i).State(t.Context()); err != nil || len(state.Held) != 1 || state.Held[0].Name != want {
			t.Errorf("resume %d has %+v, %v", i, state, err)
		}
	}
}

func TestExpiredStatesLeaveTheIndex(t *testing.T) {
	var record []byte
	put := func(key string, expires, now int64) *index {
		x := parseIndex(record)
		record = x.appendWith(nil, key, State{Expires: expires}, now)
		return new(parseIndex(record))
	}
	put("a", 10, 0)
	put("b", 11, 0)
	put("c", 20, 0)
	x := put("a", 30, 11)
	if x.state("a").Expires != 30 || x.state("b").Expires != 0 || x.state("c").Expires != 20 || x.LostUntil != 0 {
		t.Errorf("got %s", record)
	}
}
