package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.etcd.io/bbolt"

	"github.com/resumegate/resumegate/internal/need"
)

const writerFile = "RESUMEGATE_TEST_WRITER_FILE"

func TestMain(m *testing.M) {
	if path := os.Getenv(writerFile); path != "" {
		writeUntilKilled(path)
	}
	need.Seed()
	os.Exit(m.Run())
}

// writeUntilKilled writes records in pairs, and prints each pair's name once it is acknowledged.
func writeUntilKilled(path string) {
	s := OpenBolt(path)
	for writer := range 8 {
		go func() {
			for i := 0; ; i++ {
				name := fmt.Sprint(os.Getpid(), "-", writer, "-", i)
				if err := s.Put(ctx, put("a/"+name, "v"), put("b/"+name, "v")); err != nil {
					panic(err)
				}
				fmt.Println(name)
			}
		}()
	}
	time.Sleep(time.Minute)
	os.Exit(1)
}

func TestBoltSurvivesKill(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store.db")
	s := OpenBolt(path)
	defer s.Close()
	var acknowledged []string
	for round := 1; round <= 3; round++ {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), writerFile+"="+path)
		output, err := child.StdoutPipe()
		must(t, errors.Join(err, child.Start()))
		var held error
		for n, lines := 1, bufio.NewScanner(output); lines.Scan(); n++ {
			if acknowledged = append(acknowledged, lines.Text()); n == 50*round {
				_, held = s.Get(ctx, "any")
				must(t, child.Process.Kill())
			}
		}
		_ = child.Wait()
		wantError(t, held, "another process has it open")
	}

	eventually(t, "the file open", func() bool { return s.Put(ctx) == nil })
	for _, name := range acknowledged {
		if _, err := s.Get(ctx, "a/"+name); err != nil {
			t.Fatalf("%s was acknowledged: %v", name, err)
		}
	}
	if a, b := contents(t, s, "a/", "", 0), contents(t, s, "b/", "", 0); strings.ReplaceAll(a, "a/", "b/") != b {
		t.Error("half of a write survived")
	}
}

func TestBoltFileIsLazyAndPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "folder", "store.db")
	s := OpenBolt(path)
	_, err := s.Take(ctx, "user", 1, time.Second)
	must(t, err)
	lock(t, s, "doc", time.Second)()
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		t.Fatal("the disk was touched before it was needed")
	}
	must(t, s.Put(ctx, put("a", "1")))
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
	must(t, errors.Join(s.Close(), s.Close()))
	wantError(t, s.Put(ctx, put("a", "2")), "closed")
}

func TestBoltRefusesOtherFiles(t *testing.T) {
	withBucket := func(name, version string) func(string) error {
		return func(path string) error {
			db, err := bbolt.Open(path, 0o600, nil)
			must(t, err)
			defer db.Close()
			return db.Update(func(tx *bbolt.Tx) error {
				bucket, _ := tx.CreateBucket([]byte(name))
				return bucket.Put(formatKey, []byte(version))
			})
		}
	}
	withText := func(lines int) func(string) error {
		return func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("notes\n"), lines), 0o600) }
	}
	for name, c := range map[string]struct {
		make func(path string) error
		want string
	}{
		"newer":      {withBucket("resumegate", "2"), `format "2"`},
		"foreign":    {withBucket("other", "1"), "not a resumegate store"},
		"short text": {withText(1), "not a resumegate store"},
		"long text":  {withText(20_000), "not a resumegate store"},
		"cut short": {func(path string) error {
			s := OpenBolt(path)
			return errors.Join(s.Put(ctx, put("a", strings.Repeat("x", 1<<20))), s.Close(), os.Truncate(path, 1<<18))
		}, "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "store.db")
			must(t, c.make(path))
			before, _ := os.ReadFile(path)
			s := OpenBolt(path)
			defer s.Close()
			err := s.Put(ctx, put("a", "1"))
			wantError(t, err, c.want)
			wantError(t, err, path)
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestBoltReportsDamagedPages(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store.db")
	s := OpenBolt(path)
	must(t, errors.Join(s.Put(ctx, put("a", strings.Repeat("needle", 500))), s.Close()))
	data, err := os.ReadFile(path)
	must(t, err)
	clear(data[bytes.Index(data, []byte("needle"))/os.Getpagesize()*os.Getpagesize():][:64])
	must(t, os.WriteFile(path, data, 0o600))

	s = OpenBolt(path)
	defer s.Close()
	_, err = s.Get(ctx, "a")
	wantError(t, err, "damaged")
	for range 2 {
		wantError(t, s.Delete(ctx, "a"), "damaged")
	}
}

// inspect counts what is in the file after a checkpoint.
func inspect(t *testing.T, s Store) (records, indexed int) {
	checkpoint(t, s)
	must(t, opened(t, s).db.View(func(tx *bbolt.Tx) error {
		records, indexed = tx.Bucket(recordsBucket).Stats().KeyN, tx.Bucket(expiryBucket).Stats().KeyN
		return nil
	}))
	return records, indexed
}

// expiring returns records that are about to expire, and a function that waits until they have.
func expiring(count int) ([]Record, func()) {
	records, expires := make([]Record, count), time.Now().Add(500*time.Millisecond)
	for i := range records {
		records[i] = Record{Key: fmt.Sprint("brief/", i), Expires: expires}
	}
	return records, func() { time.Sleep(time.Until(expires) + 100*time.Millisecond) }
}

func TestBoltSweepsALittleAtEachCheckpoint(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newBolt(t)
		brief, wait := expiring(100)
		must(t, s.Put(ctx, brief...))
		checkpoint(t, s)
		wait()
		for i, want := range []int{67, 34, 1, 0} {
			must(t, s.Put(ctx, put("kept", strconv.Itoa(i))))
			if records, indexed := inspect(t, s); records != want+1 || indexed != want {
				t.Fatalf("write %d left %d records and %d index entries, want %d expired ones", i, records, indexed, want)
			}
		}
	})
}

func TestBoltWritesShareASync(t *testing.T) {
	s := newBolt(t)
	writer := &s.(writes).backEnd.(*boltStore).writer
	committing := make(chan struct{})
	together(t, 51, func(i int) error {
		if i > 0 {
			<-committing
			if i == 1 {
				_ = s.Update(ctx, "refused", func(Record) (Record, error) { return put("", "x"), ErrBusy })
				return nil
			}
			return s.Put(ctx, put(strconv.Itoa(i), "x"))
		}
		return s.Update(ctx, "first", func(Record) (Record, error) {
			close(committing)
			for waiting := 0; waiting < 50; runtime.Gosched() {
				writer.mu.Lock()
				waiting = len(writer.pending)
				writer.mu.Unlock()
			}
			return put("", "x"), nil
		})
	})
	log, frames := crash(t, s).log, 0
	for ; len(log) > 0; frames++ {
		log = log[frameHead+binary.BigEndian.Uint32(log):]
	}
	if records, _ := inspect(t, s); frames != 2 || records != 50 {
		t.Errorf("%d records took %d syncs, want 50 in 2", records, frames)
	}
}
