package tasks

import (
	"flag"
	"os"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

var (
	showCalls = flag.Bool("calls", false, "log each call and its result")
	pictures  = flag.String("pictures", "", "save the pictures of the live test's pages in this `folder`")
)

func TestMain(m *testing.M) {
	rig.Main()
	os.Exit(m.Run())
}

// server is an MCP server in front of the product at origin.
type server struct {
	url, origin, key string
	// own is set for the product's own server.
	own bool
}

// startGateway starts a gateway with only the two settings that it needs.
func startGateway(t *testing.T, origin, key string) server {
	caddy := rig.Serve(t, "mcp_gateway {$SITE}/mcp {\nupstream "+origin+"/api/openapi\nprofile reactive-resume\n}")
	return server{url: caddy.Origin + "/mcp", origin: origin, key: key}
}

func (s server) newChat(t *testing.T) *chat {
	if s.own {
		return &chat{client: rig.Client{T: t, URL: s.url}, headers: []string{"x-api-key", s.key}}
	}
	return &chat{client: rig.Client{T: t, URL: s.url, Bearer: s.key}}
}

func (s server) scriptOf(both scripts) script {
	if s.own {
		return both.product
	}
	return both.gateway
}

// runTasks does each task that the server can do, in a new chat and on fresh
// resumes, and checks its outcome. It returns the costs by the tasks' names.
func (s server) runTasks(t *testing.T) map[string]cost {
	costs := map[string]cost{}
	for _, task := range tasks {
		script := s.scriptOf(task.scripts)
		if script == nil {
			continue
		}
		t.Run(task.name, func(t *testing.T) {
			a, c := openAccount(t, s.origin, s.key), s.newChat(t)
			if earlier := s.scriptOf(task.earlier); earlier != nil {
				earlier(c)
				c.cost = cost{}
			}
			task.check(a, c, script(c))
			costs[task.name] = c.cost
		})
	}
	return costs
}

func atMost(t *testing.T, what string, size, limit int) {
	t.Helper()
	if t.Logf("%s: %d", what, size); size > limit {
		t.Errorf("%s: %d is more than %d", what, size, limit)
	}
}

// The main resume is the product's sample, and the other four are made from it.
func TestTheGatewayDoesEachTaskWithinItsLimits(t *testing.T) {
	gateway := startGateway(t, startMock(t), "any")
	costs := gateway.runTasks(t)
	atMost(t, "bytes to rename an employer in five", costs[renameTask].bytes(), 5000)
	atMost(t, "bytes to find a word in five", costs[findTask].bytes(), 2000)
	atMost(t, "bytes of arguments to read and reword a bullet", costs[rewordTask].sent, 300)

	openAccount(t, gateway.origin, gateway.key)
	c := gateway.newChat(t)
	atMost(t, "bytes of the text view", len(c.call("read_resume", `{"title":%q,"format":"text"}`, mainResume).Raw), 10_000)
	for _, word := range []string{"cascade", "unity", "game"} {
		rig.Equal(t, "resumes with "+word, len(gatewayFinds(word)(c)), 5)
		atMost(t, "bytes to find "+word, len(c.lastResult()), 2000)
	}
	_, resumeTools := c.toolListBytes()
	atMost(t, "bytes of the resume tools in tools/list", resumeTools, 17_000)
}
