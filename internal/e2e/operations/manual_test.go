package operations

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

var firstCaddyfile = regexp.MustCompile("(?s)```caddyfile\r?\n(.*?)```")

func TestTheManualsProductionCaddyfileServesFromTwoNodes(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../docs/production.md")
	if err != nil {
		t.Fatal(err)
	}
	redis, product := need.Redis(t), sampletest.Start(t)
	start := func() *node {
		n := &node{Caddy: rig.New(t), product: product, t: t}
		n.Env = []string{"REDIS_URL=" + redis.URL, "GATEWAY_SECRET=" + strings.Repeat("s", 32)}
		// The access log is turned on, to show what the filter keeps out of it.
		n.Write("Caddyfile", strings.NewReplacer(
			":8080 {", strings.TrimPrefix(n.Origin, "http://127.0.0.1")+" {\nbind 127.0.0.1\nlog",
			"resumes.internal:3000", product.Address,
			"10.0.0.0/8", "127.0.0.1",
		).Replace(string(firstCaddyfile.FindSubmatch(page)[1])))
		n.Start()
		return n
	}
	a, b := start(), start()

	user := signIn(t, a, b)
	for _, n := range []*node{a, b} {
		rig.Contains(t, n.with(user.Access).Call("list_resumes", `{}`).Raw, product.FirstResume())
	}

	forwarded := b.with(user.Access).RPC("ping", "{}", "X-Forwarded-For", "203.0.113.7")
	rig.Equal(t, "the address behind the load balancer", b.audit(forwarded).Get("address").Str, "203.0.113.7")

	key := product.Users[0].Key
	rig.Do(t, "GET", a.Origin+"/api/v1/resumes", "", "x-api-key", key, "X-Other", "a-logged-value").Want(t, http.StatusOK)
	rig.Eventually(t, "the access log's line", func() bool { return a.says("a-logged-value") })
	rig.Lacks(t, a.Log(), key)
}
