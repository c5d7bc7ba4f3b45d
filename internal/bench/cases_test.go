package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// What answers a case, other than the gateway over the mock.
const (
	ivotoby     = "ivotoby"
	jedisct1    = "jedisct1"
	fastMCP     = "fastmcp"
	liveGateway = "live-gateway"
	liveNative  = "live-native"
)

// realResume stands among the sizes for Reactive Resume's sample, under its own schema.
const realResume = "real"

const usualClients = 16

// scenario is one row of the report. What it leaves unset is the usual: the
// gateway, an API key, bbolt, the handshake era and usualClients.
type scenario struct {
	work
	// size names the resume, or just labels the reply where the work needs none.
	size                     string
	server, auth, store, era string
	clients                  int
}

func (s scenario) String() string {
	name := strings.Fields(fmt.Sprintln(s.server, s.name, s.size, s.auth, s.store, s.era))
	if s.clients != 0 {
		name = append(name, fmt.Sprint("clients=", s.clients))
	}
	return strings.Join(name, "/")
}

func (s scenario) live() bool { return s.server == liveGateway || s.server == liveNative }

func (s scenario) crowd() int { return cmp.Or(s.clients, usualClients) }

// scenarios varies one thing at a time, around the cases that have targets.
func scenarios() []scenario {
	call1, call20 := scenario{work: small, size: "1KB"}, scenario{work: large, size: "20KB"}
	read20, patch20 := scenario{work: read, size: "20KB"}, scenario{work: patch, size: "20KB"}
	list := scenario{work: listTools}
	all := []scenario{call1, call20, read20, patch20, list, {work: jq, size: "4KB"}, {work: outline}, {work: itemView}}
	for _, w := range []work{readChanged, patchItems, readPart, preview, refused, prompt, resource} {
		all = append(all, scenario{work: w, size: "20KB"})
	}
	vary := func(change func(*scenario), from ...scenario) {
		for _, s := range from {
			change(&s)
			all = append(all, s)
		}
	}
	for _, size := range []string{"2KB", "200KB", realResume} {
		vary(func(s *scenario) { s.size = size }, read20, patch20)
	}
	vary(func(s *scenario) { s.auth = "token" }, call1, patch20, list, scenario{work: refresh})
	vary(func(s *scenario) { s.auth = "jwt" }, call1, patch20)
	vary(func(s *scenario) { s.store = "redis" }, call1, patch20)
	vary(func(s *scenario) { s.auth, s.store = "token", "redis" }, call1, scenario{work: refresh})
	vary(func(s *scenario) { s.era = modernEra }, call1, read20, list)
	for _, clients := range []int{1, 256} {
		vary(func(s *scenario) { s.clients = clients }, call1, read20, patch20)
	}
	all = append(all,
		scenario{server: jedisct1, work: smallCall("getStatistics"), size: "1KB"}, scenario{server: jedisct1, work: largeCall("getResume"), size: "20KB"},
		scenario{server: ivotoby, work: smallCall("get-statistics"), size: "1KB"}, scenario{server: ivotoby, work: largeCall("get-resume"), size: "20KB"},
		scenario{server: fastMCP, work: smallCall("getStatistics"), size: "1KB"}, scenario{server: fastMCP, work: largeCall("getResume"), size: "20KB"})
	for _, w := range []work{liveRead, livePatch} {
		for _, clients := range []int{1, 8} {
			all = append(all, scenario{server: liveGateway, work: w, clients: clients}, scenario{server: liveNative, work: w, clients: clients})
		}
	}
	return all
}

// lacks names what the scenario needs and this machine does not have, or is "".
func (s scenario) lacks() string {
	onPath := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	switch {
	case s.store == "redis" && !onPath("redis-server") && !onPath("valkey-server"):
		return "redis-server on PATH"
	case s.size == realResume && os.Getenv("RESUMEGATE_SHARED") == "":
		return "RESUMEGATE_SHARED"
	case s.server == ivotoby && !onPath(ivotobyProgram):
		return ivotobyProgram + " on PATH"
	case s.server == jedisct1 && !onPath(jedisct1Program):
		return jedisct1Program + " on PATH"
	case s.server == fastMCP && os.Getenv(pythonVariable) == "":
		return pythonVariable
	case s.live() && (os.Getenv(liveURLVariable) == "" || os.Getenv(liveKeyVariable) == ""):
		return liveURLVariable + " and " + liveKeyVariable
	}
	return ""
}
