package rig

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Lossy is for requests whose connection may break, which then have status 0.
type Lossy struct{ testing.TB }

// Error lets a failed request pass.
func (Lossy) Error(...any) {}

// Ask returns the admin API's answer, and ends the test unless that is a 200.
func (c *Caddy) Ask(method, path, body string, headers ...string) string {
	c.t.Helper()
	return Do(c.t, method, "http://"+c.Admin+path, body, headers...).Want(c.t, http.StatusOK).Body
}

// Reload has the running Caddy load the Caddyfile again, changed or not, and
// returns once only the new servers take connections. Caddy answers sooner:
// its old servers, the admin API's too, share their ports with the new ones for
// a moment more, and drop the requests that reach them as they shut down.
func (c *Caddy) Reload() {
	c.t.Helper()
	caddyfile, err := os.ReadFile(filepath.Join(c.Dir, "Caddyfile"))
	if err != nil {
		c.t.Fatal(err)
	}
	old := listeners(c.Ask("GET", goroutines, ""))
	if len(old) == 0 {
		c.t.Fatal("found no listener among Caddy's goroutines")
	}
	c.Ask("POST", "/load", string(caddyfile), "Content-Type", "text/caddyfile", "Cache-Control", "must-revalidate")
	Eventually(c.t, "the old servers to stop listening", func() bool {
		reply := Do(Lossy{c.t}, "GET", "http://"+c.Admin+goroutines, "")
		return reply.Status == http.StatusOK && !slices.ContainsFunc(listeners(reply.Body), func(id string) bool { return slices.Contains(old, id) })
	})
}

const goroutines = "/debug/pprof/goroutine?debug=2"

// listeners returns the ids of the goroutines in a dump that accept connections.
func listeners(dump string) (ids []string) {
	for stack := range strings.SplitSeq(dump, "\n\n") {
		if strings.Contains(stack, "\nnet/http.(*Server).Serve(") {
			ids = append(ids, strings.Fields(stack)[1])
		}
	}
	return ids
}
