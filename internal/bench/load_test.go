package bench

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/resumegate/resumegate/internal/rig"
)

const (
	// mostCalls bounds one burst, however long it may last.
	mostCalls = 500_000
	// patience is how long a burst's last reply may take.
	patience = time.Minute
)

// load is a server's clients, and their figures from each round.
type load struct {
	server
	clients []step
	rounds  []figures
}

// figures describe one burst. cpu is the server's for each call, and so are the bytes allocated.
type figures struct {
	cpu, p50, p99   time.Duration
	rate, allocated float64
}

// burst has each client call, one call after another, until the time is up or
// it has made so many. It returns how long each call took.
func (l *load) burst(ctx context.Context, duration time.Duration, each int) ([]time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, duration+patience)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	took, end := make([][]time.Duration, len(l.clients)), time.Now().Add(duration)
	for i, next := range l.clients {
		group.Go(func() error {
			for len(took[i]) == 0 || len(took[i]) < each && time.Now().Before(end) {
				start := time.Now()
				if err := next(ctx); err != nil {
					return err
				}
				took[i] = append(took[i], time.Since(start))
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(took...), err
}

// measure adds a round.
func (l *load) measure(t testing.TB, duration time.Duration, each int) error {
	if len(l.clients) == 0 {
		return nil
	}
	allocated := l.allocated(t)
	before, start := cpuTime(t, l.pid), time.Now()
	took, err := l.burst(t.Context(), duration, each)
	if err != nil {
		return err
	}
	elapsed, cpu, calls := time.Since(start), cpuTime(t, l.pid)-before, len(took)
	slices.Sort(took)
	l.rounds = append(l.rounds, figures{
		cpu: cpu / time.Duration(calls), p50: took[calls/2], p99: took[calls*99/100], rate: float64(calls) / elapsed.Seconds(),
		allocated: (l.allocated(t) - allocated) / float64(calls),
	})
	return nil
}

// allocated returns all the bytes that a Caddy has taken from Go's heap, or 0 for another server.
func (s server) allocated(t testing.TB) float64 {
	if s.admin == "" {
		return 0
	}
	return rig.Do(t, http.MethodGet, "http://"+s.admin+"/debug/vars", "").Want(t, http.StatusOK).Get("memstats.TotalAlloc").Float()
}

// middle returns the median over the rounds.
func (l *load) middle(of func(figures) float64) float64 {
	var values []float64
	for _, round := range l.rounds {
		values = append(values, of(round))
	}
	return median(values)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// profileTime is how long a case is profiled, apart from its timed rounds.
const profileTime = 5 * time.Second

// profile saves what the server's CPU and allocations go to under this load.
func (l *load) profile(t testing.TB, name string, each int) error {
	var saving errgroup.Group
	for kind, path := range map[string]string{"cpu": "profile", "allocs": "allocs"} {
		saving.Go(func() error { return l.save(t, name+"."+kind, fmt.Sprint(path, "?seconds=", profileTime.Seconds())) })
	}
	took, err := l.burst(t.Context(), profileTime, each)
	if failed := saving.Wait(); err == nil {
		err = failed
	}
	progress("%s: the profiles cover %d calls", name, len(took))
	return err
}

// save puts one of the profiles that Caddy's admin API serves in the folder for them.
func (s server) save(t testing.TB, name, profile string) error {
	reply := rig.Do(t, http.MethodGet, "http://"+s.admin+"/debug/pprof/"+profile, "")
	if reply.Status != http.StatusOK {
		return fmt.Errorf("the profile %s: %s", profile, reply)
	}
	return os.WriteFile(filepath.Join(*profiles, strings.ReplaceAll(name, "/", "-")+".pprof"), []byte(reply.Body), 0o600)
}
