package bench

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// report is a run's results, which it prints as Markdown.
type report struct {
	t      testing.TB
	trials []*trial
	memory *footprint
	// leftOut lists the cases that did not run, by what they need.
	leftOut map[string][]string
	// busy is the system's load average before the run.
	busy string
}

func cpuMicroseconds(f figures) float64 { return f.cpu.Seconds() * 1e6 }
func p50Milliseconds(f figures) float64 { return f.p50.Seconds() * 1e3 }
func p99Milliseconds(f figures) float64 { return f.p99.Seconds() * 1e3 }
func allocatedKB(f figures) float64     { return f.allocated / 1e3 }
func callsASecond(f figures) float64    { return f.rate }

// multiples divides each round's CPU by the plain proxy's, which was measured right beside it.
func (t *trial) multiples() []float64 {
	var multiples []float64
	for i, round := range t.subject.rounds {
		multiples = append(multiples, float64(round.cpu)/float64(t.floor.rounds[i].cpu))
	}
	return multiples
}

func (r *report) find(name string) *trial {
	if i := slices.IndexFunc(r.trials, func(t *trial) bool { return t.String() == name }); i >= 0 {
		return r.trials[i]
	}
	return nil
}

func table(title, columns string, rows []string) {
	if len(rows) > 0 {
		fmt.Printf("\n## %s\n\n| %s |\n|---|%s\n| %s |\n", title, columns, strings.Repeat("--:|", strings.Count(columns, "|")), strings.Join(rows, " |\n| "))
	}
}

func (r *report) print() {
	fmt.Printf("\n%s, %d cores, %.0f GB, %s/%s, %s. Load average before the run: %s.\n",
		cmp.Or(procValue(r.t, "cpuinfo", "model name"), "An unnamed processor"), runtime.NumCPU(), megabytes(r.t, "meminfo", "MemTotal")/1000,
		runtime.GOOS, runtime.GOARCH, runtime.Version(), r.busy)
	fmt.Printf("Medians of %d rounds of %s. Unless its name says otherwise, a case has %d clients, API keys, bbolt and protocol %s.\n",
		*rounds, *duration, usualClients, handshakeEra)
	table("Targets", "Measure | Measured | At most | Result", r.targets())

	var own, grown, peers, live []string
	for _, t := range r.trials {
		s := &t.subject
		speed := fmt.Sprintf("%.0f | %.2f | %.2f", s.middle(callsASecond), s.middle(p50Milliseconds), s.middle(p99Milliseconds))
		if t.live() {
			live = append(live, fmt.Sprintf("%s | %.1f | %s", t, float64(t.reply)/1000, speed))
			continue
		}
		if t.grows {
			grown = append(grown, fmt.Sprintf("%s | %.1f | %.0f | %.0f | %.0f | %s", t, float64(t.reply)/1000,
				s.middle(cpuMicroseconds), s.middle(allocatedKB), s.memory(r.t, "VmHWM"), r.growthOf(t)))
			continue
		}
		multiples := t.multiples()
		row := fmt.Sprintf("%s | %.1f | %.0f | %.0f | %.2f | %.1f–%.1f | %s | %.0f", t, float64(t.reply)/1000, s.middle(cpuMicroseconds),
			t.floor.middle(cpuMicroseconds), median(multiples), slices.Min(multiples), slices.Max(multiples), speed, s.memory(r.t, "VmHWM"))
		if t.server == "" {
			own = append(own, fmt.Sprintf("%s | %.0f", row, s.middle(allocatedKB)))
		} else {
			peers = append(peers, row)
		}
	}
	const speed = "Calls/s | p50 ms | p99 ms"
	const columns = "Case | Reply KB | CPU µs | Proxy CPU µs | Multiple | Range | " + speed + " | Peak MB"
	table("The gateway", columns+" | Allocated KB", own)
	table(fmt.Sprintf("At ten times the size, with %d clients: at most %d times the CPU and the bytes allocated", growthClients, mostGrowth),
		"Case | Reply KB | CPU µs | Allocated KB | Peak MB | Times the CPU | Times the bytes | Result", grown)
	table("Peers, with no authentication or log", columns, peers)
	table("Reactive Resume, through the gateway and through its own server", "Case | Reply KB | "+speed, live)
	if m := r.memory; m != nil {
		table("Resident memory", "Case | At the start MB | Peak MB | Of which mapped files MB",
			[]string{fmt.Sprintf("%d clients, %d users who each read 20 KB | %.0f | %.0f | %.0f", memoryClients, memoryUsers, m.idle, m.peak, m.files)})
		program := must(os.Stat(must(os.Executable())(r.t)))(r.t)
		fmt.Printf("\nThe process is the benchmark's own program (%.0f MB): standard Caddy and the module, with test code in place of the demo.\n", float64(program.Size())/1e6)
	}
	for _, lacking := range slices.Sorted(maps.Keys(r.leftOut)) {
		fmt.Printf("\nLeft out, for want of %s: %s.\n", lacking, strings.Join(r.leftOut[lacking], ", "))
	}
	fmt.Println()
}

// mostGrowth is how many times the cost of a case the same at ten times the size may have.
const mostGrowth = 12

// growthOf judges a case beside the one of a tenth its size, if that ran.
func (r *report) growthOf(t *trial) string {
	smaller := t.scenario
	smaller.size = t.tenth
	tenth := r.find(smaller.String())
	if tenth == nil {
		return " | | "
	}
	times := func(of func(figures) float64) float64 { return t.subject.middle(of) / tenth.subject.middle(of) }
	cpu, bytes := times(cpuMicroseconds), times(allocatedKB)
	return fmt.Sprintf("%.1f | %.1f | %s", cpu, bytes, verdict(max(cpu, bytes), mostGrowth))
}

func verdict(measured, most float64) string {
	if measured > most {
		return "**miss**"
	}
	return "pass"
}

// targets judges those whose cases ran.
func (r *report) targets() (rows []string) {
	judge := func(what string, measured, most float64) {
		rows = append(rows, fmt.Sprintf("%s | %.2f | %g | %s", what, measured, most, verdict(measured, most)))
	}
	for _, target := range []struct {
		name string
		most float64
	}{
		{"call/1KB", 1.4}, {"call/20KB", 1.6}, {"read/20KB", 1.6}, {"tools-list", 1.8}, {"prompt/20KB", 2.5}, {"resource/20KB", 2.5},
		{"read-changed/20KB", 3}, {"read-first/resumes=20", 3}, {"patch/20KB", 8}, {"patch-items/20KB", 10},
	} {
		if t := r.find(target.name); t != nil {
			judge("CPU of "+target.name+" over the plain proxy's", median(t.multiples()), target.most)
		}
	}
	for _, t := range r.trials {
		if rest, ok := strings.CutPrefix(t.String(), liveGateway); ok {
			if native := r.find(liveNative + rest); native != nil {
				judge(fmt.Sprint("p50 of ", t, " over ", native), t.subject.middle(p50Milliseconds)/native.subject.middle(p50Milliseconds), 1)
			}
		}
	}
	if r.memory != nil {
		judge(fmt.Sprintf("Peak MB with %d clients and %d users", memoryClients, memoryUsers), r.memory.peak, 150)
	}
	return rows
}
