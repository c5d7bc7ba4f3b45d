package need

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// The passwords of a SentinelSet's servers, and of its sentinels.
const (
	RedisPassword    = "redis-hunter2"
	SentinelPassword = "sentinel-hunter2"
)

// SentinelSet is a master, its replica and three sentinels that belong to one test.
type SentinelSet struct {
	// URL is for "store redis".
	URL             string
	Master, Replica *RedisServer
	Sentinels       []*RedisServer

	t testing.TB
	// front is the master's address as all others know it.
	front net.Listener
	// stalled loses what the master sends to its replica, though their connection stays open.
	stalled atomic.Bool
}

// Sentinel starts a SentinelSet, and returns once it is able to fail over.
func Sentinel(t testing.TB) *SentinelSet {
	t.Helper()
	settings := []string{"--requirepass", RedisPassword, "--masterauth", RedisPassword, "--repl-diskless-sync-delay", "0"}
	s := &SentinelSet{t: t, Master: Redis(t, settings...)}
	s.listen(FreeAddress(t))
	host, port, _ := net.SplitHostPort(s.front.Addr().String())
	s.Replica = Redis(t, append(settings, "--replicaof", host, port)...)
	master := redis.NewClient(&redis.Options{Addr: s.Master.Address, Password: RedisPassword})
	defer master.Close()
	s.await("the replica to get its copy", func() bool {
		return master.Set(t.Context(), "ready", "", 0).Err() == nil && master.Wait(t.Context(), 1, time.Second).Val() == 1
	})

	for range 3 {
		server := &RedisServer{t: t, program: s.Master.program, Address: FreeAddress(t)}
		_, own, _ := net.SplitHostPort(server.Address)
		file := filepath.Join(t.TempDir(), "sentinel.conf")
		config := fmt.Sprintf("bind 127.0.0.1\nport %s\nrequirepass %s\nsentinel monitor main %s %s 2\nsentinel auth-pass main %s\n"+
			"sentinel down-after-milliseconds main 2000\nsentinel failover-timeout main 3000\n", own, SentinelPassword, host, port, RedisPassword)
		if err := os.WriteFile(file, []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		server.args = []string{file, "--sentinel"}
		t.Cleanup(server.Stop)
		server.Start()
		s.Sentinels = append(s.Sentinels, server)
	}
	for _, server := range s.Sentinels {
		client := s.Ask(server)
		s.await("the sentinels to find the others", func() bool {
			replicas := client.Replicas(t.Context(), "main").Val()
			return len(client.Sentinels(t.Context(), "main").Val()) == 2 && len(replicas) == 1 && replicas[0]["master-link-status"] == "ok"
		})
	}
	s.URL = fmt.Sprintf("redis://:%s@%s?addr=%s&addr=%s&master_name=main&password=%s",
		SentinelPassword, s.Sentinels[0].Address, s.Sentinels[1].Address, s.Sentinels[2].Address, RedisPassword)
	return s
}

// Ask returns a client of one sentinel, whose name for the master is "main".
func (s *SentinelSet) Ask(sentinel *RedisServer) *redis.SentinelClient {
	client := redis.NewSentinelClient(&redis.Options{Addr: sentinel.Address, Password: SentinelPassword})
	s.t.Cleanup(func() { _ = client.Close() })
	return client
}

// StallReplication keeps all later writes from the replica. No server or sentinel notices for a minute.
func (s *SentinelSet) StallReplication() { s.stalled.Store(true) }

// KillMaster ends the master as a crash would.
func (s *SentinelSet) KillMaster() {
	_ = s.front.Close()
	s.Master.Stop()
}

// RestartMaster starts the killed master again, with the data that it had.
func (s *SentinelSet) RestartMaster() {
	s.stalled.Store(false)
	s.Master.Start()
	s.listen(s.front.Addr().String())
}

func (s *SentinelSet) await(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("gave up waiting for ", what)
		}
	}
}

func (s *SentinelSet) listen(address string) {
	front, err := net.Listen("tcp", address)
	if err != nil {
		s.t.Fatal(err)
	}
	s.front = front
	s.t.Cleanup(func() { _ = front.Close() })
	go func() {
		for client, err := front.Accept(); err == nil; client, err = front.Accept() {
			go s.relay(client)
		}
	}()
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// relay passes one connection on to the master. A replica's is the one that sends PSYNC.
func (s *SentinelSet) relay(client net.Conn) {
	defer client.Close()
	master, err := net.Dial("tcp", s.Master.Address)
	if err != nil {
		return
	}
	var isReplica atomic.Bool
	var sending sync.WaitGroup
	sending.Go(func() {
		defer master.Close()
		_, _ = io.Copy(writerFunc(func(p []byte) (int, error) {
			isReplica.CompareAndSwap(false, bytes.Contains(p, []byte("PSYNC")))
			return master.Write(p)
		}), client)
	})
	_, _ = io.Copy(writerFunc(func(p []byte) (int, error) {
		if isReplica.Load() && s.stalled.Load() {
			return len(p), nil
		}
		return client.Write(p)
	}), master)
	_ = client.Close()
	sending.Wait()
}
