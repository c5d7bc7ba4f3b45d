//go:build linux

package load

import (
	"slices"
	"testing"
	"time"
)

// BenchmarkSecondUser reports the median time of a second user's read and preview
// on a quiet node, the same under each load, and their ratio.
func BenchmarkSecondUser(b *testing.B) {
	each(func(name string, start func(*node) func()) {
		b.Run(name, func(b *testing.B) {
			n := startNode(b)
			var quiet, loaded []time.Duration
			for range 300 {
				quiet = append(quiet, n.timeServed())
			}
			stop := start(n)
			for b.Loop() {
				loaded = append(loaded, n.timeServed())
			}
			stop()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(quiet), "quiet-ms")
			b.ReportMetric(median(loaded), "loaded-ms")
			b.ReportMetric(median(loaded)/median(quiet), "ratio")
			b.ReportMetric(float64(n.peakMemory())/1e6, "peak-MB")
		})
	})
}

// timeServed times wantServed. It then pauses, so that the samples spread over the load's phases.
func (n *node) timeServed() time.Duration {
	defer time.Sleep(5 * time.Millisecond)
	start := time.Now()
	n.wantServed()
	return time.Since(start)
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
