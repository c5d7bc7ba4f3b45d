package operations

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// startWithSentinels starts two nodes whose Redis can fail over.
func startWithSentinels(t *testing.T, lines ...string) (cluster, *need.SentinelSet) {
	set := need.Sentinel(t)
	c := cluster{product: sampletest.Start(t)}
	for _, n := range []**node{&c.a, &c.b} {
		*n = newNode(t, c.product, append(lines, sharedSecret, "rate_limit 1000000 1m", "store redis {env.REDIS_URL}")...)
		(*n).Env = append((*n).Env, "REDIS_URL="+set.URL)
		(*n).Start()
	}
	t.Cleanup(func() { rig.Lacks(t, c.a.Log()+c.b.Log(), need.RedisPassword, need.SentinelPassword) })
	return c, set
}

// writers add skills through both nodes until stop. Each sends a call until it succeeds, and
// then once more, as a client does that has lost the reply.
type writers struct {
	done, failed atomic.Int64
	stop         func()
}

func startWriters(t *testing.T, c cluster, r *resume) *writers {
	w := new(writers)
	var stopped atomic.Bool
	var running sync.WaitGroup
	w.stop = func() { stopped.Store(true); running.Wait() }
	t.Cleanup(w.stop)
	nodes := []*node{c.a, c.b}
	for writer := range 4 {
		running.Go(func() {
			for i := 0; !stopped.Load() && i < 50; i++ {
				name, successes := fmt.Sprintf("skill %d.%d", writer, i), 0
				for try := 0; successes < 2 && !t.Failed(); try++ {
					reply := r.add(nodes[(writer+try)%2].as(0), name)
					if reply.Succeeded() {
						successes++
						continue
					}
					w.failed.Add(1)
					if strings.Contains(reply.Text(), "unknown") {
						break // The gateway will not send it again, and has told the caller to check.
					}
					time.Sleep(50 * time.Millisecond) // The client's pause between tries.
				}
				w.done.Add(1)
			}
		})
	}
	return w
}

func (w *writers) awaitMore(t *testing.T, what string) {
	t.Helper()
	want := w.done.Load() + 12
	rig.Eventually(t, what, func() bool { return w.done.Load() >= want })
}

func TestFailoverUnderLoadLosesAndRepeatsNoEdit(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"guarded", "unguarded and with stalled replication"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stall, lines := name != "guarded", []string(nil)
			if stall {
				lines = append(lines, unguarded(t))
			}
			c, set := startWithSentinels(t, lines...)
			r := firstResume(c.product)
			w := startWriters(t, c, r)
			w.awaitMore(t, "edits before the failover")
			if stall {
				set.StallReplication()
				done, failed := w.done.Load(), w.failed.Load()
				rig.Eventually(t, "calls during the stall", func() bool { return w.done.Load()+w.failed.Load() >= done+failed+8 })
			}
			set.KillMaster()
			w.awaitMore(t, "edits on the new master, which has no replica")
			w.stop()

			// Every acknowledged call is still known for a repeat.
			for _, name := range r.acknowledged {
				r.add(c.a.as(0), name)
			}
			r.checkNoneLost(t)
			for name, copies := range r.skills() {
				rig.Equal(t, "copies of "+name, copies, 1)
			}
			rig.Equal(t, "the failover was felt", w.failed.Load() > 0, true)
		})
	}
}

func TestFailoverUndoesNothingThatWasAcknowledged(t *testing.T) {
	t.Parallel()
	c, set := startWithSentinels(t)
	revoked, revoking, renewing := signIn(t, c.a, c.b), signIn(t, c.a, c.b), signIn(t, c.a, c.b)
	revoke := func(n *node, user *visitor) rig.Reply {
		form := url.Values{"token": {user.Refresh}, "client_id": {user.ID}}
		return rig.Do(t, "POST", n.local(publicURL+"/oauth/revoke"), form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	}
	revoke(c.a, revoked).Want(t, http.StatusOK)
	renewing.Renew().Want(t, http.StatusOK)
	made := idOf(create(c.a.as(0), "Before", "first"))

	set.StallReplication()
	for _, n := range []*node{c.a, c.b} {
		revoke(n, revoking).Want(t, http.StatusServiceUnavailable)
		renewing.Renew().Want(t, http.StatusServiceUnavailable)
		rig.Equal(t, "a create during the stall succeeds", create(n.as(0), "During", "second").Succeeded(), false)
	}
	wantResumes(t, c.product, "During", 0)
	rig.Contains(t, c.a.Log(), "no replica confirmed")

	set.KillMaster()
	for _, n := range []*node{c.a, c.b} {
		rig.Eventually(t, "the failover", func() bool { return create(n.as(0), "During", "second").Succeeded() })
	}
	wantResumes(t, c.product, "During", 1)
	rig.Equal(t, "a create that is sent again", idOf(create(c.b.as(0), "Before", "first")), made)
	c.b.with(revoked.Access).Try("list_resumes", `{}`).Want(t, http.StatusUnauthorized)
	renewing.Renew().Want(t, http.StatusOK)
	c.a.with(renewing.Access).Call("list_resumes", `{}`)
	revoke(c.b, revoking).Want(t, http.StatusOK)
	c.a.with(revoking.Access).Try("list_resumes", `{}`).Want(t, http.StatusUnauthorized)
}

func TestKilledWriterIsReportedWithTheTimeToWait(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	r := firstResume(c.product)
	c.killDuringWrite(http.MethodPatch, func(client rig.Client) { r.add(client, "unanswered") })

	answer := r.add(c.b.as(0), "next").Text()
	rig.Contains(t, answer, "nothing was written", "stopped")
	var seconds int
	_, wait, _ := strings.Cut(answer, "Try again in ")
	_, _ = fmt.Sscanf(wait, "%d seconds", &seconds)
	rig.Equal(t, "the wait is what is left of the lease: "+answer, seconds > 10 && seconds <= 65, true)
	rig.Equal(t, "copies of the refused edit", r.skills()["next"], 0)
}
