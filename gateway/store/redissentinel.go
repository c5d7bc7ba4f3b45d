package store

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// askEvery is how often the sentinels are asked which replicas they could promote.
const askEvery = 500 * time.Millisecond

// protection is what a command must wait for, so that a failover cannot undo it.
type protection struct {
	// replicas is how many must confirm the command.
	replicas int
	// master is the run id of the server that may answer alone, if replicas is 0.
	master string
}

// oneReplica holds until the sentinels say otherwise, and whenever they cannot.
var oneReplica = protection{replicas: 1}

// sentinels follows what the sentinels know of a master's replicas. The master
// cannot tell a replica that has died from one that is only cut off from it,
// and would be promoted without the writes that it missed.
type sentinels struct {
	name    string
	clients []*redis.Client
	needed  atomic.Pointer[protection]

	stop     context.CancelFunc
	watching sync.WaitGroup
}

func watchSentinels(options *redis.FailoverOptions) *sentinels {
	ctx, stop := context.WithCancel(context.Background())
	s := &sentinels{name: options.MasterName, stop: stop}
	s.needed.Store(&oneReplica)
	for _, address := range slices.Compact(slices.Sorted(slices.Values(options.SentinelAddrs))) {
		s.clients = append(s.clients, redis.NewClient(failingFast(&redis.Options{
			Addr: address, Username: options.SentinelUsername, Password: options.SentinelPassword, TLSConfig: options.TLSConfig,
			DialTimeout: options.DialTimeout, ReadTimeout: options.ReadTimeout, PoolSize: 1,
		})))
	}
	s.watching.Go(func() {
		for ctx.Err() == nil {
			s.needed.Store(new(s.askAll(ctx)))
			select {
			case <-time.After(askEvery):
			case <-ctx.Done():
			}
		}
	})
	return s
}

func (s *sentinels) close() {
	s.stop()
	for _, client := range s.clients {
		_ = client.Close() // It fails only the second time.
	}
	s.watching.Wait()
}

// askAll returns the strictest answer. The master may go on alone only if most
// sentinels say so, since a majority elsewhere could promote a replica.
func (s *sentinels) askAll(ctx context.Context) protection {
	answers := make([]*protection, len(s.clients))
	var asking sync.WaitGroup
	for i, client := range s.clients {
		asking.Go(func() { answers[i] = s.ask(ctx, client) })
	}
	asking.Wait()
	answers = slices.DeleteFunc(answers, func(answer *protection) bool { return answer == nil })
	strictest := oneReplica
	for _, answer := range answers {
		strictest.replicas = max(strictest.replicas, answer.replicas)
	}
	if 2*len(answers) > len(s.clients) && !slices.ContainsFunc(answers, func(answer *protection) bool { return *answer != *answers[0] }) {
		return *answers[0]
	}
	return strictest
}

// ask returns one sentinel's answer, or nil if it gives none or is cut off from the others.
func (s *sentinels) ask(ctx context.Context, client *redis.Client) *protection {
	// In this order, a failover between the two cannot pair the old master with the new one's replicas.
	replicas := redis.NewMapStringStringSliceCmd(ctx, "sentinel", "replicas", s.name)
	master := redis.NewMapStringStringCmd(ctx, "sentinel", "master", s.name)
	pipeline := client.Pipeline()
	_ = pipeline.BatchProcess(ctx, replicas, master, redis.NewCmd(ctx, "sentinel", "ckquorum", s.name)) // It only queues them.
	if _, err := pipeline.Exec(ctx); err != nil {
		return nil
	}
	return new(protectionFor(master.Val(), replicas.Val()))
}

// protectionFor reads a sentinel's descriptions of a master and its replicas.
func protectionFor(master map[string]string, replicas []map[string]string) protection {
	downAfter, _ := strconv.Atoi(master["down-after-milliseconds"])
	following, priorities := 0, map[string]bool{}
	for _, replica := range replicas {
		linkDown, _ := strconv.Atoi(replica["master-link-down-time"])
		switch flags := replica["flags"]; {
		case strings.Contains(flags, "s_down"), strings.Contains(flags, "disconnected"), linkDown > 10*downAfter:
			// Sentinel would not promote it.
		case replica["master-host"] == "?", linkDown < 0:
			// It has just started, as the old master does after a failover, and has yet to get its first copy.
		default:
			following++
			priorities[replica["slave-priority"]] = true
		}
	}
	switch {
	case len(priorities) > 1:
		// Sentinel goes by priority before it looks at who has the most data.
		return protection{replicas: following}
	case following == 0 || priorities["0"]:
		return protection{master: master["runid"]}
	}
	return oneReplica
}
