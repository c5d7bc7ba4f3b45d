package rawjson

import (
	"context"
	"math/bits"
	"slices"
	"sync"
)

// Buffers from 2^smallest to 2^largest bytes are used again.
const (
	smallest = 10
	largest  = 20
)

var pools [largest + 1]sync.Pool

// Arena lends the buffers of one call. It keeps a resume's copies from becoming
// garbage: without it a 20 KB call takes 30% more CPU, and a 200 KB read 65% more.
// It is for one goroutine at a time.
type Arena struct {
	lent []*[]byte
}

type arenaKey struct{}

// WithArena makes Borrow take from an arena.
func WithArena(ctx context.Context, arena *Arena) context.Context {
	return context.WithValue(ctx, arenaKey{}, arena)
}

// Borrow returns an empty buffer with room for size bytes. Under WithArena
// nothing may refer to it once the call has been answered: keep a copy.
func Borrow(ctx context.Context, size int) []byte {
	arena, _ := ctx.Value(arenaKey{}).(*Arena)
	return arena.Borrow(size)
}

// Borrow returns an empty buffer with room for size bytes, until Release. A nil arena makes a new one.
func (a *Arena) Borrow(size int) []byte {
	class := max(bits.Len(uint(size)), smallest)
	if a == nil || class > largest {
		return make([]byte, 0, size)
	}
	buffer, _ := pools[class].Get().(*[]byte)
	if buffer == nil {
		buffer = new(make([]byte, 0, 1<<class))
	}
	a.lent = append(a.lent, buffer)
	return *buffer
}

// Release takes back all that the arena has lent.
func (a *Arena) Release() { a.ReleaseAllBut(nil) }

// ReleaseAllBut takes back all that the arena has lent, except the buffer that starts with kept.
func (a *Arena) ReleaseAllBut(kept []byte) {
	a.lent = slices.DeleteFunc(a.lent, func(buffer *[]byte) bool {
		if len(kept) > 0 && &kept[0] == &(*buffer)[:1][0] {
			return false
		}
		pools[bits.Len(uint(cap(*buffer)))-1].Put(buffer)
		return true
	})
}
