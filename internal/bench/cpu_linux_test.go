package bench

import (
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// cpuTime returns the user and system time of all of a process's threads, or 0
// for pid 0. Its CPU clock counts nanoseconds, where /proc counts hundredths of a second.
func cpuTime(t testing.TB, pid int) time.Duration {
	var used unix.Timespec
	if pid != 0 {
		// This is the id that clock_getcpuclockid(3) gives.
		check(t, unix.ClockGettime(int32(^pid<<3|2), &used))
	}
	return time.Duration(used.Nano())
}
