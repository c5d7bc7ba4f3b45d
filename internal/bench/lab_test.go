package bench

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/gateway/document/source/sourcetest"
	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

// unreachedLimit keeps the limiter at work without its ever refusing.
const unreachedLimit = "rate_limit 100000000 1m"

// server is a process that is being measured.
type server struct {
	url string
	// pid is 0 for a process that is not ours, and admin is "" for one that is not Caddy.
	pid   int
	admin string
}

// lab is what the cases of one run have in common.
type lab struct {
	t    testing.TB
	mock *mock
	// issue signs a JWT.
	issue func(user, audience, nonce string) string
	// shared, if not nil, lets cases with the same settings use one process. Measured
	// cases do not: what one leaves on the heap changes how often the next collects.
	shared map[string]server
}

func newLab(t testing.TB) *lab {
	m := startMock(t)
	return &lab{t: t, mock: m, issue: serveSignIn(t, m)}
}

func (l *lab) process(settings string, start func() server) server {
	running, ok := l.shared[settings]
	if !ok {
		running = start()
	}
	if l.shared != nil {
		l.shared[settings] = running
	}
	return running
}

// proxy is the floor: plain Caddy over the mock, with no log.
func (l *lab) proxy() server {
	return l.process("proxy", func() server { return serverOf(rig.Serve(l.t, "reverse_proxy "+l.mock.url), "") })
}

func serverOf(caddy *rig.Caddy, path string) server {
	return server{url: caddy.Origin + path, pid: caddy.PID(), admin: caddy.Admin}
}

// gateway is Caddy with the scenario's gateway over the mock. Its audit log goes to a file.
func (l *lab) gateway(s scenario) server {
	return l.process(fmt.Sprint(s.auth, s.store, s.profile), func() server { return l.newGateway(s) })
}

func (l *lab) newGateway(s scenario) server {
	caddy := rig.New(l.t)
	api, way := "/api", ways[s.auth]
	for _, name := range []string{"profile.yaml", "real.yaml", "unguarded.yaml"} {
		caddy.Write(name, string(must(os.ReadFile("testdata/"+name))(l.t)))
	}
	profile := "extends: " + cmp.Or(s.profile, "profile") + ".yaml\n"
	if s.profile == childrenProfile {
		api, profile = "/tree", "extends: base\nkeys: {header: X-Api-Key, identify: GET /api/me, subject: .id}"+sourcetest.Documents
	}
	if way.login != "" {
		profile += "login: " + way.login
	}
	lines := []string{"upstream " + l.mock.url + api, "profile " + caddy.Write("case.yaml", profile), unreachedLimit, strings.ReplaceAll(way.settings, "MOCK", l.mock.url)}
	if s.store == "redis" {
		lines = append(lines, "store redis "+need.Redis(l.t).URL)
	}
	return startGateway(caddy, lines...)
}

func startGateway(caddy *rig.Caddy, lines ...string) server {
	caddy.Configure("mcp_gateway {$SITE}/mcp {\n" + strings.Join(lines, "\n") + "\n}")
	caddy.Start()
	return serverOf(caddy, "/mcp")
}

func (l *lab) resume(s scenario) string {
	if s.profile != realProfile {
		return generate(cmp.Or(sizes[s.size], sizes["20KB"]), 1)
	}
	sample := rawjson.Compact([]byte(gjson.GetBytes(need.Shared(l.t, "reactive-resume/sample-resume.json"), "data").Raw))
	if strings.HasPrefix(s.size, "copies=") {
		return multiply(sample, s.count())
	}
	return sample
}

// user returns a new user's client, which sends their API key.
func (l *lab) user(at server, era, data string) *client {
	c := newClient(at.url, cmp.Or(era, handshakeEra), l.mock.addUser(data), data)
	c.header.Set("X-Api-Key", keyPrefix+c.id)
	return c
}

// connect starts the scenario's server, and returns how to make a client of it.
func (l *lab) connect(s scenario, data string) (server, func() *client) {
	if s.live() {
		return l.connectLive(s.server)
	}
	if s.server != "" {
		return l.connectPeer(s.server, data)
	}
	at, other := l.gateway(s), data
	if s.other != nil {
		other = s.other(data)
	}
	return at, func() *client {
		c := l.user(at, s.era, data)
		c.count, c.addUser = s.count(), func() string { return l.mock.addUser(data) }
		l.mock.with(c.id, func(resume *stored) { resume.restless, resume.other, resume.count = s.restless, other, c.count })
		bearer := c.header.Get("X-Api-Key")
		if s.auth != "" {
			bearer, c.refreshToken = l.signIn(s.auth, at.url, c.id)
			c.signInAnother = func() string {
				token, _ := l.signIn(s.auth, at.url, c.addUser())
				return token
			}
		}
		c.header.Del("X-Api-Key")
		c.header.Set("Authorization", "Bearer "+bearer)
		return c
	}
}

// trial is a scenario that is ready to run, with what it has measured.
type trial struct {
	scenario
	subject load
	// floor is the plain proxy doing the same. It has no clients in a live case, or one that grows.
	floor load
	// reply is the size of one of the subject's replies.
	reply int
}

// prepare starts a scenario, and has each of its clients make one call.
func (l *lab) prepare(s scenario, clients int) (*trial, error) {
	data := l.resume(s)
	at, connect := l.connect(s, data)
	t := &trial{scenario: s, subject: load{server: at}}
	for range clients {
		c := connect()
		l.t.Cleanup(c.transport.CloseIdleConnections)
		if s.first != nil {
			if err := c.ask(l.t.Context(), s.first(c)); err != nil {
				return nil, err
			}
		}
		next := s.step(c)
		if err := next(l.t.Context()); err != nil {
			return nil, err
		}
		t.subject.clients, t.reply = append(t.subject.clients, next), c.body.Len()
	}
	if s.live() || s.grows {
		return t, nil
	}
	floor := s.floor
	if floor == nil {
		floor = get(fmt.Sprint("/bytes/", t.reply), "x")
	}
	t.floor.server = l.proxy()
	for range clients {
		c := l.user(t.floor.server, "", data)
		l.mock.with(c.id, func(resume *stored) { resume.count = s.count() })
		t.floor.clients = append(t.floor.clients, floor(c))
	}
	return t, nil
}
