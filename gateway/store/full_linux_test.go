package store

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

// limitFiles fails this process's writes past that size of any file, as a full disk would, until free.
func limitFiles(t *testing.T, size uint64) (free func()) {
	var old syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: old.Max}))
	return func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old)) }
}

// ranApart runs the test in a process of its own, where a limit harms no other work.
// In that process it returns false.
func ranApart(t *testing.T) bool {
	const apart = "RESUMEGATE_TEST_APART"
	if os.Getenv(apart) != "" {
		return false
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), apart+"=1")
	if output, err := child.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
		t.Errorf("%v: %s", err, output)
	}
	return true
}

func TestBoltOpensOnceThereIsRoom(t *testing.T) {
	if ranApart(t) {
		return
	}
	for _, room := range []uint64{0, 100, 4 << 10, 8 << 10, 12 << 10, 16 << 10, 20 << 10} {
		synctest.Test(t, func(t *testing.T) {
			s := OpenBolt(filepath.Join(t.TempDir(), "store.db"))
			defer s.Close()
			free := limitFiles(t, room)
			err := s.Put(ctx, put("a", "1"))
			free()
			wantError(t, err, "file too large")
			time.Sleep(reopenDelay)
			must(t, s.Put(ctx, put("b", "1")))
			wantContents(t, s, "b=1")
		})
	}
}

func TestAFullDiskStillTakesDeletions(t *testing.T) {
	if ranApart(t) {
		return
	}
	synctest.Test(t, func(t *testing.T) {
		s := newBolt(t)
		must(t, s.Put(ctx, put("grant/1", "secret"), put("grant/2", "two tokens")))
		free := limitFiles(t, logLimit+logReserve)
		var refused error
		taken := 0
		for ; refused == nil && taken < 1000; taken++ {
			refused = s.Put(ctx, put(fmt.Sprint("filler/", taken), strings.Repeat("x", 100<<10)))
		}
		revoked := errors.Join(s.Delete(ctx, "grant/1"), s.Put(ctx, put("grant/2", "one")))
		grown := s.Put(ctx, put("grant/3", "new"))
		free()
		wantError(t, refused, "file too large")
		wantError(t, grown, "file too large")
		must(t, revoked)

		restarted := crash(t, s).open(t)
		time.Sleep(retryAfter)
		for _, s := range []Store{s, restarted} {
			must(t, s.Put(ctx, put("grant/4", "new")))
			if got := contents(t, s, "grant/", "", 0); got != "grant/2=one grant/4=new" {
				t.Errorf("the grants are %q", got)
			}
			if records, err := s.List(ctx, "filler/", "", 0); err != nil || len(records) != taken-1 {
				t.Errorf("%d of %d records are there: %v", len(records), taken-1, err)
			}
		}
	})
}

func TestTheLogGetsItsReserveOnceThereIsRoom(t *testing.T) {
	if ranApart(t) {
		return
	}
	s := newBolt(t)
	free := limitFiles(t, logLimit/4)
	err := s.Put(ctx, put("a", "1"))
	free()
	must(t, err)
	checkpoint(t, s)
	if size := sizeOf(opened(t, s).log.file.Name()); size != logLimit+logReserve {
		t.Errorf("the log has %d bytes", size)
	}
}
