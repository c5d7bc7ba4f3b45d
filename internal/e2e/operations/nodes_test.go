package operations

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

const (
	sharedSecret = "secret 0123456789abcdef0123456789abcdef"
	otherSecret  = "secret fedcba9876543210fedcba9876543210"
	// secretDiffers is what a node logs when its secret is not the store's.
	secretDiffers = "secret is not the one that its store was used with"
)

type cluster struct {
	redis   *need.RedisServer
	product *sampletest.Product
	a, b    *node
}

func startCluster(t *testing.T, lines ...string) cluster {
	t.Helper()
	c := cluster{redis: need.Redis(t), product: sampletest.Start(t)}
	lines = append(lines, sharedSecret, "store redis "+c.redis.URL)
	c.a, c.b = startNode(t, c.product, lines...), startNode(t, c.product, lines...)
	return c
}

// unguarded returns the line for a profile that puts the whole resume back with
// no version, so that only the gateway's queue keeps one write from undoing another.
func unguarded(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "unguarded.yaml")
	profile := "extends: standard\ndocuments:\n  resume:\n    write: !replace {operation: updateResume, document: /data}\n"
	if err := os.WriteFile(path, []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}
	return "profile " + path
}

func TestSignInAndRevocationSpanNodes(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	user := signIn(t, c.a, c.b)
	user.Renew().Want(t, http.StatusOK)
	for _, n := range []*node{c.a, c.b} {
		n.with(user.Access).Call("list_resumes", `{}`)
	}
	link := c.a.with(user.Access).Call("download_resume_pdf", `{"id":%q}`, c.product.FirstResume()).Get("url").Str
	rig.Do(t, "GET", c.b.local(link), "").Want(t, http.StatusOK)

	user.nodes = []*node{c.a}
	user.Disconnect(publicURL)
	c.b.with(user.Access).Try("list_resumes", `{}`).Want(t, http.StatusUnauthorized)
	rig.Do(t, "GET", c.b.local(link), "").Want(t, http.StatusNotFound)
	user.nodes = []*node{c.b}
	rig.Equal(t, "a refresh", user.Renew().Get("error").Str, "invalid_grant")

	again := signIn(t, c.a, c.b)
	c.a.with(again.Access).Call("list_resumes", `{}`)
	if output, err := c.b.Command("mcp", "revoke", "--user", c.product.Users[0].ID).CombinedOutput(); err != nil {
		t.Fatalf("mcp revoke: %v\n%s", err, output)
	}
	c.a.with(again.Access).Try("list_resumes", `{}`).Want(t, http.StatusUnauthorized)
	rig.Lacks(t, c.a.Log()+c.b.Log(), secretDiffers, user.Access, user.Refresh, c.product.Users[0].Key)
}

func TestRateLimitIsShared(t *testing.T) {
	t.Parallel()
	c := startCluster(t, "rate_limit 6 1h")
	for range 3 {
		c.a.as(0).Call("list_resumes", `{}`)
		c.b.as(0).Call("list_resumes", `{}`)
	}
	for _, n := range []*node{c.a, c.b} {
		wantWait(t, n.as(0).Try("list_resumes", `{}`).Want(t, http.StatusTooManyRequests), 3000, 3600)
		n.as(1).Call("list_resumes", `{}`)
	}
}

func TestAppendsOverTwoNodesAllSurviveWithNoGuard(t *testing.T) {
	t.Parallel()
	c := startCluster(t, unguarded(t))
	r := firstResume(c.product)
	var puts atomic.Int64
	intercept(c.product, func(_ http.ResponseWriter, request *http.Request) bool {
		if request.Method == http.MethodPut && request.Header.Get("If-Match") == "" {
			puts.Add(1)
		}
		return false
	})
	var writers sync.WaitGroup
	for writer := range 20 {
		writers.Go(func() {
			for i := range 10 {
				r.mustAdd([]*node{c.a, c.b}[(writer+i)%2].as(0), fmt.Sprintf("skill %d.%d", writer, i))
			}
		})
	}
	writers.Wait()
	rig.Equal(t, "acknowledged edits", r.edits(), 200)
	rig.Equal(t, "whole writes", puts.Load(), 200)
	r.checkNoneLost(t)
}

func TestKilledNodeLosesNoEditAndNoWebhook(t *testing.T) {
	t.Parallel()
	hooks := startReceiver(t)
	hooks.answer(hang)
	// The dead node's write lease, which the other must wait out, follows from the time-out.
	c := startCluster(t, unguarded(t), "timeout 1s", hooks.line())
	r := firstResume(c.product)
	var requests []string
	add := func(n *node) {
		rig.Eventually(t, "an edit", func() bool {
			reply := r.add(n.as(0), fmt.Sprint("skill ", c.product.Requests.Load()))
			if reply.Succeeded() {
				requests = append(requests, reply.Header.Get("X-Request-Id"))
			}
			return reply.Succeeded()
		})
	}
	for range 10 {
		add(c.a)
	}
	rig.Eventually(t, "a delivery to be under way", func() bool { return hooks.attempts.Load() > 0 })

	c.killDuringWrite(http.MethodPut, func(client rig.Client) { r.add(client, "unanswered") })
	hooks.answer(nil)

	for range 10 {
		add(c.b)
	}
	rig.Equal(t, "acknowledged edits", r.edits(), 20)
	r.checkNoneLost(t)
	for _, id := range requests {
		hooks.await(id)
	}
}

func TestNobodyGetsInWhileRedisIsDown(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	user, r := signIn(t, c.a, c.b), firstResume(c.product)
	link := c.a.as(0).Call("download_resume_pdf", `{"id":%q}`, r.id).Get("url").Str
	c.a.with(user.Access).Call("list_resumes", `{}`)

	c.redis.Stop()
	c.b.Kill()
	c.b.Start() // A node starts without Redis too.
	for _, n := range []*node{c.a, c.b} {
		for _, bearer := range []string{user.Access, c.product.Users[0].Key, c.product.Users[1].Key} {
			wantWait(t, n.with(bearer).Try("list_resumes", `{}`).Want(t, http.StatusServiceUnavailable), 1, 60)
			r.add(n.with(bearer), "refused").Want(t, http.StatusServiceUnavailable)
			wantError(t, api(n, bearer, "GET", "/events", ""), http.StatusServiceUnavailable, "unavailable")
		}
		rig.Do(t, "GET", n.local(link), "").Want(t, http.StatusServiceUnavailable)
		user.Renew().Want(t, http.StatusServiceUnavailable)
		rig.Contains(t, n.Log(), "cannot use Redis at "+c.redis.Address)
		rig.Contains(t, n.Ask("GET", "/metrics", ""), `reason="unavailable"`)
	}
	rig.Equal(t, "refused edits that landed", r.skills()["refused"], 0)

	c.redis.Start()
	for i, n := range []*node{c.a, c.b} {
		rig.Eventually(t, "the node to recover", func() bool {
			reply := n.with(user.Access).Try("list_resumes", `{}`)
			if !reply.Succeeded() {
				reply.Want(t, http.StatusServiceUnavailable)
			}
			return reply.Succeeded()
		})
		r.mustAdd(n.with(user.Access), fmt.Sprint("recovered ", i))
	}
	user.Renew().Want(t, http.StatusOK)
}

func TestNodesMayShareCaddysStorageInPlaceOfASecret(t *testing.T) {
	t.Parallel()
	redis, product, storage := need.Redis(t), sampletest.Start(t), t.TempDir()
	var nodes []*node
	for range 2 {
		n := newNode(t, product)
		n.Global += "\nstorage file_system " + storage
		n.configure("store redis " + redis.URL)
		n.Start()
		nodes = append(nodes, n)
	}
	nodes[0].with(signIn(t, nodes...).Access).Call("list_resumes", `{}`)
	rig.Lacks(t, nodes[0].Log()+nodes[1].Log(), secretDiffers)
}

func TestNodeWithAnotherSecretSaysSo(t *testing.T) {
	t.Parallel()
	product, store := sampletest.Start(t), "store redis "+need.Redis(t).URL
	first := startNode(t, product, store, sharedSecret)
	rig.Eventually(t, "the first node to mark the store", func() bool { return len(first.logged("the store is marked with this node's secret")) > 0 })
	for _, secret := range []string{otherSecret, "# A random one, in its own storage."} {
		odd := startNode(t, product, store, secret)
		rig.Eventually(t, "the complaint", func() bool { return odd.says(secretDiffers) })
		rig.Contains(t, odd.Log(), "the same `secret`", "Caddy storage")
		odd.Kill()
	}
	first.Kill()
	first.Start()
	signIn(t, first)
	rig.Lacks(t, first.Log(), secretDiffers)
}

// killDuringWrite kills the first node while it holds a document, with a request of this method at the upstream.
func (c *cluster) killDuringWrite(method string, write func(rig.Client)) {
	writing := make(chan struct{}, 1)
	intercept(c.product, func(w http.ResponseWriter, request *http.Request) bool {
		if request.Method == method {
			writing <- struct{}{}
			hang(w, request)
		}
		return request.Method == method
	})
	client := c.a.as(0)
	client.T = rig.Lossy{TB: c.a.t}
	var last sync.WaitGroup
	last.Go(func() { write(client) })
	<-writing
	c.a.Kill()
	last.Wait()
	intercept(c.product, nil)
}
