package store

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/resumegate/resumegate/internal/need"
)

func TestSentinelURLErrorsHideThePasswords(t *testing.T) {
	for _, url := range []string{
		"redis://host?master_name=", "redis://host?master_name=m&route_randomly=true", "redis://host?master_name=m&replica_only=true",
		"redis://host?master_name=m&password=a&hunter2", "redis://:hunter2%zz@host?master_name=m", "redis://host?password=hunter2&addr=x&master_name=m",
		"redis://host?password=a&hunter2=1",
	} {
		if _, err := OpenRedis(url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestWhichReplicasMustConfirm(t *testing.T) {
	type changes = map[string]string
	for name, c := range map[string]struct {
		replicas []changes
		want     int
	}{
		"none":                       {nil, 0},
		"two":                        {[]changes{{}, {}}, 1},
		"a dead one":                 {[]changes{{"flags": "s_down,slave"}}, 0},
		"one that is cut off":        {[]changes{{"master-link-down-time": "9000"}}, 1},
		"one cut off for too long":   {[]changes{{"master-link-down-time": "11000"}}, 0},
		"the old master, back again": {[]changes{{"master-host": "?"}}, 0},
		"one before its first copy":  {[]changes{{"master-link-down-time": "-1000"}}, 0},
		"one that is never promoted": {[]changes{{"slave-priority": "0"}}, 0},
		"one that is preferred":      {[]changes{{"slave-priority": "1"}, {}, {}}, 3},
	} {
		var replicas []map[string]string
		for _, changed := range c.replicas {
			replica := changes{"flags": "slave", "master-host": "a", "master-link-down-time": "0", "slave-priority": "100"}
			maps.Copy(replica, changed)
			replicas = append(replicas, replica)
		}
		if got := protectionFor(changes{"down-after-milliseconds": "1000"}, replicas).replicas; got != c.want {
			t.Errorf("%s: %d must confirm, want %d", name, got, c.want)
		}
	}
}

func openWithSentinels(t *testing.T) (Store, *need.SentinelSet) {
	set := need.Sentinel(t)
	s, err := OpenRedis(set.URL)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s, set
}

func awaitPut(t *testing.T, s Store, key string) {
	t.Helper()
	eventually(t, "a write of "+key, func() bool { return s.Put(ctx, put(key, "1")) == nil })
}

func TestSentinelKeepsWritesAndLocksThroughAFailover(t *testing.T) {
	t.Parallel()
	s, set := openWithSentinels(t)
	awaitPut(t, s, "before")
	release := lock(t, s, "doc", time.Hour)

	set.StallReplication()
	wantError(t, s.Put(ctx, put("during", "1")), "no replica confirmed")
	_, err := s.Get(ctx, "during")
	wantError(t, err, "no replica confirmed")
	_, err = s.Lock(ctx, "other", time.Hour)
	wantError(t, err, "no replica confirmed")

	set.KillMaster()
	awaitPut(t, s, "alone")
	wantContents(t, s, "alone=1 before=1")
	if inLine(s) != 1 {
		t.Error("the lock was lost")
	}
	release()
	lock(t, s, "doc", time.Hour)
	lock(t, s, "other", time.Hour)

	if found := s.(writes).backEnd.(*redisStore).client.Get(ctx, namespace+"format").Val(); found != format {
		t.Errorf("the format is marked as %q", found)
	}

	// With most sentinels out of reach, nothing shows that no replica is being promoted.
	set.Sentinels[0].Stop()
	set.Sentinels[1].Stop()
	eventually(t, "writes are refused", func() bool { return s.Put(ctx, put("alone", "1")) != nil })
}

func TestSentinelsOwnSwitchLosesNoWrite(t *testing.T) {
	t.Parallel()
	s, set := openWithSentinels(t)
	awaitPut(t, s, "before")
	// The old master lives, and takes writes for some seconds after its replica has left it.
	eventually(t, "the switch begins", func() bool { return set.Ask(set.Sentinels[0]).Failover(ctx, "main").Err() == nil })
	needed := &s.(writes).backEnd.(*redisStore).client.sentinels.needed
	var acknowledged []string
	tries, alone := 0, 0
	eventually(t, "writes on the new master", func() bool {
		tries++
		if key := fmt.Sprint("key", tries); s.Put(ctx, put(key, "1")) == nil {
			if acknowledged = append(acknowledged, key); needed.Load().replicas == 0 {
				alone++
			}
		}
		return alone >= 3
	})
	set.KillMaster()
	for _, key := range acknowledged {
		eventually(t, "a read of "+key, func() bool {
			_, err := s.Get(ctx, key)
			if errors.Is(err, ErrNotFound) {
				t.Fatal(key, " was lost")
			}
			return err == nil
		})
	}
}

func TestSentinelWaitsForTheOldMasterOnceItIsAReplica(t *testing.T) {
	t.Parallel()
	s, set := openWithSentinels(t)
	set.KillMaster()
	awaitPut(t, s, "alone")
	set.RestartMaster()
	needed := &s.(writes).backEnd.(*redisStore).client.sentinels.needed
	eventually(t, "a confirmed write", func() bool { return needed.Load().replicas == 1 && s.Put(ctx, put("both", "1")) == nil })
	set.Replica.Stop()
	awaitPut(t, s, "again")
	wantContents(t, s, "again=1 alone=1 both=1")
}
