package bench

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/resumegate/resumegate/internal/rig"
)

var (
	pattern  = flag.String("cases", "", "run only the cases whose names match this `regexp`")
	rounds   = flag.Int("rounds", 5, "how many times each case is measured")
	duration = flag.Duration("duration", 400*time.Millisecond, "how long a case runs in one round")
	profiles = flag.String("profiles", "", "save each case's CPU and allocation profiles in this `folder` (a relative one starts at the package's)")
)

func TestMain(m *testing.M) {
	rig.Main()
	// What is measured runs with the runtime's defaults, and the benchmark has rounds of its own.
	for _, name := range []string{"GOGC", "GOMEMLIMIT", "GOMAXPROCS"} {
		os.Unsetenv(name)
	}
	if err := flag.Set("test.benchtime", "1x"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must is check for a call that also returns a value: must(os.ReadFile(name))(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func progress(format string, values ...any) { fmt.Fprintf(os.Stderr, format+"\n", values...) }

func BenchmarkGateway(b *testing.B) {
	chosen := must(regexp.Compile(*pattern))(b)
	if *rounds < 1 || *duration <= 0 {
		b.Fatal("-rounds and -duration must be above zero")
	}
	if *profiles != "" {
		check(b, os.MkdirAll(*profiles, 0o750))
	}
	cpuTime(b, os.Getpid()) // Where it cannot be read, stop now.
	// This process is only the load and the mock, and should leave the processors to the rest.
	defer debug.SetGCPercent(debug.SetGCPercent(400))

	l := newLab(b)
	r := report{t: b, leftOut: map[string][]string{}, busy: strings.Fields(string(must(os.ReadFile("/proc/loadavg"))(b)))[0]}
	var names []string
	for _, s := range scenarios() {
		if names = append(names, s.String()); !chosen.MatchString(s.String()) {
			continue
		}
		if lacking := s.lacks(); lacking != "" {
			r.leftOut[lacking] = append(r.leftOut[lacking], s.String())
			continue
		}
		t, err := l.prepare(s, s.crowd())
		s.check(b, err)
		r.trials = append(r.trials, t)
	}
	if len(r.trials)+len(r.leftOut) == 0 && !chosen.MatchString(memoryCase) {
		b.Fatalf("-cases matches none of: %s %s", strings.Join(names, " "), memoryCase)
	}

	// Round 0 warms up, and is forgotten.
	for round := range *rounds + 1 {
		progress("round %d of %d, with %d cases", round, *rounds, len(r.trials))
		for _, t := range r.trials {
			if round == 0 && t.server == ivotoby {
				t.check(b, t.subject.measure(b, nodeWarmUp, t.each(&t.subject)))
			}
			for _, side := range []*load{&t.subject, &t.floor} {
				if t.check(b, side.measure(b, *duration, t.each(side))); round == 0 {
					side.rounds = nil
				}
			}
		}
	}
	if chosen.MatchString(memoryCase) {
		r.memory = l.measureMemory()
	}
	r.print()
	for _, t := range r.trials {
		if *profiles != "" && t.subject.admin != "" {
			t.check(b, t.subject.profile(b, t.String(), t.each(&t.subject)))
		}
	}
}

func (s scenario) check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%s: %v", s, err)
	}
}

// each is how many calls a client may make in one burst. An allowance is shared
// out over the whole run: the first call, the warm-up, the rounds and the profile.
func (t *trial) each(side *load) int {
	if t.allowance > 0 && side == &t.subject {
		return (t.allowance - 1) / (*rounds + 2)
	}
	return mostCalls / t.crowd()
}

func TestEveryCaseGetsItsReply(t *testing.T) {
	l := newLab(t)
	l.shared = map[string]server{}
	for _, s := range scenarios() {
		if lacking := s.lacks(); lacking != "" {
			t.Logf("%s needs %s", s, lacking)
			continue
		}
		if s.tenth != "" {
			continue // It differs from the case before it only in size.
		}
		ready, err := l.prepare(s, min(s.crowd(), 2))
		s.check(t, err)
		for _, side := range []load{ready.subject, ready.floor} {
			took, err := side.burst(t.Context(), patience, 2)
			s.check(t, err)
			rig.Equal(t, s.String()+": calls", len(took), 2*len(side.clients))
		}
	}
	check(t, l.visit(l.gateway(scenario{}), 4, 10))
}

func TestAPatchAfterAReadIsOneRequest(t *testing.T) {
	l := newLab(t)
	l.shared = map[string]server{}
	for _, w := range []work{patch, patchItems} {
		s := scenario{work: w, size: "20KB"}
		_, connect := l.connect(s, l.resume(s))
		c := connect()
		defer c.transport.CloseIdleConnections()
		check(t, c.ask(t.Context(), w.first(c)))
		before := l.mock.requests(c.id)
		check(t, w.step(c)(t.Context()))
		rig.Equal(t, w.name+": requests", l.mock.requests(c.id)-before, 1)
	}
}

// A wrong reply is often a cheap one, so it must never count as a call.
func TestWrongRepliesAreCaught(t *testing.T) {
	m := startMock(t)
	m.HandleFunc("POST /empty", func(http.ResponseWriter, *http.Request) {})
	good := `{"jsonrpc":"2.0",ID,"result":{"content":[{"type":"text","text":"basics template"}]}}`
	for _, c := range []struct {
		name, reply, resume string
		passes              bool
	}{
		{"the right one", good, "", true},
		{"another request's", strings.Replace(good, "ID", `"id":1`, 1), "", false},
		{"a tool error", strings.Replace(good, "]", "],"+toolError, 1), "", false},
		{"a protocol error", `{"jsonrpc":"2.0",ID,"error":{"message":"basics template"}}`, "", false},
		{"other content", strings.Replace(good, "template", "", 1), "", false},
		{"part of the resume", good, filler, false},
	} {
		caller := newClient(m.url+"/empty", handshakeEra, "id", c.resume)
		caller.await = func(_ context.Context, id string) error {
			caller.body.WriteString(strings.Replace(c.reply, "ID", id, 1))
			return nil
		}
		rig.Equal(t, c.name+" passes", caller.ask(t.Context(), readWhole(caller)) == nil, c.passes)
	}
}
