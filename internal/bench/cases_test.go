package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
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

// The profiles, other than testdata/profile.yaml. With realProfile the resume is Reactive Resume's sample.
const (
	realProfile      = "real"
	unguardedProfile = "unguarded"
	childrenProfile  = "children"
)

const (
	usualClients = 16
	// growthClients is few enough that a round of slow calls ends soon after its time.
	growthClients = 4
)

// scenario is one row of the report. What it leaves unset is the usual: the
// gateway, an API key, bbolt, the handshake era and usualClients.
type scenario struct {
	work
	// size names the resume, or just labels the reply where the work needs none.
	size                     string
	server, auth, store, era string
	clients                  int
	// grows marks a case of the table growth, which has no plain proxy beside it.
	grows bool
	// tenth is the size of the same work at a tenth of this one, if there is such a case.
	tenth string
}

func (s scenario) String() string {
	name := strings.Fields(fmt.Sprintln(s.server, s.name, s.size, s.auth, s.store, s.era))
	if s.grows {
		name = slices.Insert(name, 0, "growth")
	}
	if s.clients != 0 {
		name = append(name, fmt.Sprint("clients=", s.clients))
	}
	return strings.Join(name, "/")
}

func (s scenario) live() bool { return s.server == liveGateway || s.server == liveNative }

func (s scenario) crowd() int {
	if s.grows {
		return growthClients
	}
	return cmp.Or(s.clients, usualClients)
}

// count is the number in a size such as "jobs=5", or else 1.
func (s scenario) count() int {
	_, number, _ := strings.Cut(s.size, "=")
	count, _ := strconv.Atoi(number)
	return max(count, 1)
}

// scenarios varies one thing at a time, around the cases that have targets.
func scenarios() []scenario {
	call1, call20 := scenario{work: small, size: "1KB"}, scenario{work: large, size: "20KB"}
	read20, patch20 := scenario{work: read, size: "20KB"}, scenario{work: patch, size: "20KB"}
	changed20, list := scenario{work: readChanged, size: "20KB"}, scenario{work: listTools}
	all := []scenario{call1, call20, read20, changed20, patch20, list, {work: jq, size: "resumes=20"}, {work: outline}, {work: itemView}}
	for _, w := range []work{patchItems, readPart, preview, refused, prompt, resource} {
		all = append(all, scenario{work: w, size: "20KB"})
	}
	// A user's record holds 200 resumes at most, so the second of these is the costliest read.
	all = append(all, scenario{work: readFirst, size: "resumes=20"}, scenario{work: readFirst, size: "resumes=2000"})
	vary := func(change func(*scenario), from ...scenario) {
		for _, s := range from {
			change(&s)
			all = append(all, s)
		}
	}
	vary(func(s *scenario) { s.size = "200KB" }, read20, changed20, patch20)
	vary(func(s *scenario) { s.size, s.profile = "real", realProfile }, read20, changed20, patch20)
	vary(func(s *scenario) { s.auth = "token" }, call1, patch20, list, scenario{work: refresh})
	vary(func(s *scenario) { s.auth = "jwt" }, call1, patch20)
	for _, way := range []string{"password", "cookie", "provider", "introspection", "exchange", "assertion"} {
		vary(func(s *scenario) { s.auth = way }, call1)
	}
	for _, way := range []string{"token", "password", "cookie", "provider"} {
		all = append(all, scenario{work: signingIn, auth: way})
	}
	vary(func(s *scenario) { s.store = "redis" }, call1, changed20, patch20)
	vary(func(s *scenario) { s.auth, s.store = "token", "redis" }, call1, scenario{work: refresh})
	vary(func(s *scenario) { s.era = modernEra }, call1, read20, list)
	for _, clients := range []int{1, 256} {
		vary(func(s *scenario) { s.clients = clients }, call1, read20, patch20)
	}
	for _, row := range growth {
		tenth := ""
		for size := range strings.FieldsSeq(row.sizes) {
			all, tenth = append(all, scenario{work: row.work, size: size, grows: true, tenth: tenth}), size
		}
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
	case s.profile == realProfile && os.Getenv("RESUMEGATE_SHARED") == "":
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
