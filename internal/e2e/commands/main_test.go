// Package commands tests the `mcp` commands as an operator runs them.
package commands

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestMain(m *testing.M) {
	rig.Main()
	os.Exit(m.Run())
}

// outcome is how a command ended.
type outcome struct {
	t           *testing.T
	status      int
	out, errors string
}

func run(t *testing.T, command *exec.Cmd) outcome {
	t.Helper()
	var out, errs strings.Builder
	command.Stdout, command.Stderr = &out, &errs
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return outcome{t, command.ProcessState.ExitCode(), out.String(), errs.String()}
}

// mcp runs an mcp command in a Caddy's folder and environment.
func mcp(t *testing.T, caddy *rig.Caddy, args ...string) outcome {
	t.Helper()
	return run(t, caddy.Command(append([]string{"mcp"}, args...)...))
}

func (o outcome) exits(status int) outcome {
	o.t.Helper()
	if o.status != status {
		o.t.Fatalf("got the exit status %d, want %d:\n%s%s", o.status, status, o.out, o.errors)
	}
	return o
}

// prints wants success, with these parts on standard output.
func (o outcome) prints(parts ...string) outcome {
	o.t.Helper()
	rig.Contains(o.t, o.exits(0).out, parts...)
	return o
}

// fails wants a failure, with these parts on standard error and nothing on standard output.
func (o outcome) fails(parts ...string) {
	o.t.Helper()
	rig.Contains(o.t, o.exits(1).errors, parts...)
	rig.Equal(o.t, "standard output", o.out, "")
}

// serve starts a loopback server and returns its origin.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// block is a gateway at /mcp with these lines beside its upstream.
func block(upstream, settings string) string {
	return fmt.Sprintf("mcp_gateway {$SITE}/mcp {\nupstream %s\n%s\n}\n", upstream, settings)
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
