package bench

import (
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/internal/rig"
)

const (
	liveURLVariable = "RESUMEGATE_BENCH_LIVE_URL"
	liveKeyVariable = "RESUMEGATE_BENCH_LIVE_KEY"
)

// The reactive-resume profile and the product's own server have these tools in common.
var (
	liveRead = work{name: "read", step: repeat(reading("read_resume"))}
	// Reactive Resume allows 300 writes a minute to one resume.
	livePatch = work{name: "patch", first: reading("read_resume"), step: patching("apply_resume_patch", false), allowance: 300}
)

// connectLive reaches a running Reactive Resume, through a gateway or by its
// own MCP server. Each client gets a sample resume, which is deleted at the end.
func (l *lab) connectLive(way string) (server, func() *client) {
	origin, key := strings.TrimSuffix(os.Getenv(liveURLVariable), "/"), os.Getenv(liveKeyVariable)
	if host := must(url.Parse(origin))(l.t).Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		l.t.Fatalf("%s must be on loopback, as in http://127.0.0.1:3000: the benchmark sends it load", liveURLVariable)
	}
	at, api := server{url: origin + "/mcp"}, origin+"/api/openapi"
	if way == liveGateway {
		at = startGateway(rig.New(l.t), "upstream "+api, "profile reactive-resume", unreachedLimit)
	}
	rest := func(method, path, body string) rig.Reply {
		reply := rig.Do(l.t, method, api+path, body, "x-api-key", key)
		if reply.Status != http.StatusOK {
			l.t.Fatalf("%s %s: %s", method, api+path, reply)
		}
		return reply
	}
	return at, func() *client {
		id := rest(http.MethodPost, "/resumes", `{"name":"Benchmark","slug":"`+secret.ID("bench-")+`","tags":[],"withSampleData":true}`).Get("@this").Str
		l.t.Cleanup(func() { rest(http.MethodDelete, "/resumes/"+id, "{}") })
		c := newClient(at.url, handshakeEra, id, rest(http.MethodGet, "/resumes/"+id, "").Get("data").Raw)
		c.header.Set("X-Api-Key", key)
		return c
	}
}
