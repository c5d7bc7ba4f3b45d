package inflight

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"golang.org/x/sync/semaphore"
)

// peakMemory is the most that the work under Peak keeps in memory. Compiling PDFium comes closest.
const peakMemory = 270 << 20

// peaks lets one such work run in the process at a time.
var peaks = semaphore.NewWeighted(1)

// Peak is Heavy for work that also needs up to peakMemory bytes for a moment. The
// garbage collector would let the heap grow to twice that, so until done is called it
// has a limit: what the process uses now, and peakMemory. A lower limit stays as it is.
func Peak(ctx context.Context) (done func(), err error) {
	turns := []*semaphore.Weighted{peaks, cores()}
	if h := From(ctx); h != nil {
		turns = []*semaphore.Weighted{h.userTurn(), peaks, cores()}
	}
	release, err := acquire(ctx, turns...)
	if err != nil {
		return nil, err
	}
	debug.FreeOSMemory()
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(before, memoryInUse()+peakMemory))
	return sync.OnceFunc(func() {
		debug.FreeOSMemory()
		debug.SetMemoryLimit(before)
		release()
	}), nil
}

// memoryInUse returns the bytes that count toward the garbage collector's limit.
func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
