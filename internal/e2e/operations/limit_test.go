package operations

import (
	"fmt"
	"net/http"
	"path"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

func TestRateLimitIsForEachUserAndOutlivesAReload(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n := startNode(t, product, "rate_limit 2 1h")
	user := signIn(t, n)
	n.as(0).Call("list_resumes", `{}`)
	n.with(user.Access).Call("list_resumes", `{}`)
	n.Reload()
	wantWait(t, n.as(0).Try("list_resumes", `{}`).Want(t, http.StatusTooManyRequests), 3000, 3600)
	wantError(t, api(n, user.Access, "GET", "/events", ""), http.StatusTooManyRequests, "rate_limited")
	rig.Equal(t, "refusals", n.metric(`refusals_total{gateway=%q,reason="rate_limited"}`, publicURL), "2")
	n.as(1).Call("list_resumes", `{}`)
}

func TestUpstreamsWaitIsPassedOn(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n, r := startNode(t, product), firstResume(product)
	n.as(0).Call("get_resume", `{"id":%q}`, r.id)
	limit := func(which func(*http.Request) bool) {
		intercept(product, func(w http.ResponseWriter, r *http.Request) bool {
			if which(r) {
				w.Header().Set("Retry-After", "17")
				w.WriteHeader(http.StatusTooManyRequests)
			}
			return which(r)
		})
	}

	// With the key known to be live, the model is told.
	limit(func(r *http.Request) bool { return r.Method != http.MethodGet })
	for _, reply := range []rig.Reply{r.add(n.as(0), "Waiting"), n.as(0).Try("create_resume", `{"name":"Waiting"}`)} {
		rig.Contains(t, reply.Text(), "17 seconds")
		wantWait(t, reply, 17, 17)
	}
	// With the whole key limited, the client is, whether or not the key is known.
	limit(func(*http.Request) bool { return true })
	for user := range 2 {
		wantWait(t, n.as(user).Try("list_resumes", `{}`).Want(t, http.StatusTooManyRequests), 17, 17)
	}
}

func TestFloodOfBadKeysHurtsNobodyElse(t *testing.T) {
	t.Parallel()
	const flood, senders = 1200, 4
	product := sampletest.Start(t)
	n := startNode(t, product, "api_keys {\nverify resumes/tags\n}")
	user := signIn(t, n)
	var identified, checked, throttled atomic.Int64
	intercept(product, func(_ http.ResponseWriter, r *http.Request) bool {
		switch path.Base(r.URL.Path) {
		case "me":
			identified.Add(1)
		case "tags":
			checked.Add(1)
		}
		return false
	})
	list := func(bearer, address string) rig.Reply {
		return n.with(bearer).RPC("tools/call", `{"name":"list_resumes"}`, "X-Forwarded-For", address)
	}
	n.Kill() // Who is known must not depend on a node's memory.
	n.Start()

	// The flood and the users share an address, as the users of a hosted assistant do.
	const shared = "192.0.2.1"
	var group sync.WaitGroup
	for sender := range senders {
		group.Go(func() {
			for i := range flood / senders {
				reply := list(fmt.Sprintf("sample_wrong%d.%d", sender, i), shared)
				if reply.Status == http.StatusTooManyRequests {
					throttled.Add(1)
					wantWait(t, reply, 1, 60)
				} else {
					rig.Equal(t, "a bad key's status", reply.Status, http.StatusUnauthorized)
				}
				if i%25 == 24 {
					for _, known := range []string{product.Users[0].Key, user.Access} {
						rig.Equal(t, "a known user got in", list(known, shared).Succeeded(), true)
					}
				}
			}
		})
	}
	group.Wait()
	rig.Equal(t, "calls to identify", identified.Load(), 0)
	if checked.Load() > flood/2 || throttled.Load() < flood/2 {
		t.Errorf("of %d bad keys, %d reached the upstream and %d were throttled", flood, checked.Load(), throttled.Load())
	}
	rig.Equal(t, "a new user from another address got in", list(product.Users[1].Key, "192.0.2.2").Succeeded(), true)
}
