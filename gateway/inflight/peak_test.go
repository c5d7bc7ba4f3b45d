package inflight

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

// heapGoal returns the size at which the garbage collector will next have run.
func heapGoal() uint64 {
	runtime.GC()
	samples := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func TestGarbageDoesNotDoubleAPeak(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 40))
	done, err := Peak(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	live := make([]byte, 240<<20)
	during := heapGoal()
	done()
	if after := heapGoal(); during > 350<<20 || after < 480<<20 {
		t.Errorf("the heap may grow to %d MiB during the peak, and to %d MiB after it", during>>20, after>>20)
	}
	runtime.KeepAlive(live)
}
