//go:build !linux

package bench

import (
	"testing"
	"time"
)

func cpuTime(t testing.TB, _ int) time.Duration {
	t.Skip("the benchmark reads other processes' CPU time and memory, which needs Linux")
	return 0
}
