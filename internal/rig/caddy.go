// Package rig runs Caddy with this module as a real process, and talks to it,
// for end-to-end tests and benchmarks. The process is the test binary itself,
// started again, so nothing else needs building.
package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	_ "github.com/caddyserver/caddy/v2/modules/standard" // The process is standard Caddy

	_ "github.com/resumegate/resumegate/caddymodule" // with this module.
	"github.com/resumegate/resumegate/internal/need"
)

const (
	asCaddy = "RESUMEGATE_RIG_AS_CADDY"
	// raceReport is how the names of the race detector's files start.
	raceReport = "race-report"
)

// ResolveNoNames keeps any name from resolving, so that a hook's target is never
// reached. Called before Main, it holds in each Caddy that the rig starts too.
func ResolveNoNames() {
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("tests resolve no names")
	}}
}

// Main must come before the tests in TestMain. In a process that the rig started
// it becomes Caddy, and does not return.
func Main() {
	if os.Getenv(asCaddy) != "" {
		caddycmd.Main()
		os.Exit(0)
	}
}

// Command prepares the resumegate command with these arguments. It runs in
// dir, and keeps its data there. Under -race, a race in it fails the test.
func Command(t testing.TB, dir string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(self, args...)
	command.Dir = dir
	command.Env = append(os.Environ(), asCaddy+"=1", "HOME="+dir, "XDG_DATA_HOME="+dir, "XDG_CONFIG_HOME="+dir)
	// No real host is ever asked, as `mcp check` would: the proxy for all but
	// loopback is a port that nothing listens on.
	command.Env = append(command.Env, "HTTPS_PROXY=http://"+need.FreeAddress(t), "NO_PROXY=", "no_proxy=")
	// A process that fails or is killed does not show a race in its exit status,
	// and a test may discard its output. So race reports go to files.
	command.Env = append(command.Env, fmt.Sprintf(`GORACE=atexit_sleep_ms=0 log_path="%s"`, filepath.Join(dir, raceReport)))
	t.Cleanup(func() { failOnRaces(t, dir) })
	return command
}

// failOnRaces fails the test with each race that a process in dir has reported
// since the last call.
func failOnRaces(t testing.TB, dir string) {
	names, _ := fs.Glob(os.DirFS(dir), raceReport+".*") // The pattern is valid.
	for _, name := range names {
		report, _ := os.ReadFile(filepath.Join(dir, name)) // The test fails either way.
		t.Errorf("a child process raced:\n%s", report)
		_ = os.Remove(filepath.Join(dir, name))
	}
}

// Caddy is a Caddy process on loopback.
type Caddy struct {
	// Dir holds its Caddyfile, log and data.
	Dir string
	// Origin is where its site listens, and Admin is its admin API's address.
	Origin, Admin string
	// Env is added to its environment, which has SITE set to Origin.
	Env []string
	// Global is added to its global options.
	Global string
	// Program, if set, is the path of a resumegate to run in place of the test binary.
	Program string

	t       testing.TB
	command *exec.Cmd
	exited  chan struct{}
}

// New prepares a Caddy, which is killed when the test ends.
func New(t testing.TB) *Caddy {
	c := &Caddy{t: t, Dir: t.TempDir(), Origin: "http://" + need.FreeAddress(t), Admin: need.FreeAddress(t)}
	t.Cleanup(func() {
		c.Kill()
		failOnRaces(t, c.Dir)
		if log := c.Log(); t.Failed() {
			t.Logf("the end of Caddy's log:\n%s", log[max(0, len(log)-4000):])
		}
	})
	return c
}

// Serve starts a Caddy whose one site has these directives. In them, {$SITE} is its origin.
func Serve(t testing.TB, directives string) *Caddy {
	t.Helper()
	c := New(t)
	c.Configure(directives)
	c.Start()
	return c
}

// Configure writes the Caddyfile: one site, for any Host, with these directives.
func (c *Caddy) Configure(directives string) {
	_, port, _ := net.SplitHostPort(c.Origin[len("http://"):])
	c.Write("Caddyfile", fmt.Sprintf("{\nadmin %s\npersist_config off\n%s\n}\nhttp://:%s {\nbind 127.0.0.1\n%s\n}\n", c.Admin, c.Global, port, directives))
}

// Write puts a file beside the Caddyfile, and returns its path.
func (c *Caddy) Write(name, content string) string {
	path := filepath.Join(c.Dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		c.t.Fatal(err)
	}
	return path
}

// Command prepares the resumegate command in this Caddy's folder and environment.
func (c *Caddy) Command(args ...string) *exec.Cmd {
	command := Command(c.t, c.Dir, args...)
	command.Path = cmp.Or(c.Program, command.Path)
	command.Env = append(append(command.Env, "SITE="+c.Origin, "CADDY_ADMIN="+c.Admin), c.Env...)
	return command
}

// Start runs the Caddyfile, and returns once it is being served.
func (c *Caddy) Start() {
	c.t.Helper()
	log, err := os.OpenFile(filepath.Join(c.Dir, "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		c.t.Fatal(err)
	}
	defer log.Close()
	before := len(c.Log())
	command, exited := c.Command("run", "--config", "Caddyfile"), make(chan struct{})
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		c.t.Fatal(err)
	}
	c.command, c.exited = command, exited
	go func() {
		_ = command.Wait() // Its log says how it ended.
		close(exited)
	}()
	Eventually(c.t, "Caddy to start", func() bool {
		select {
		case <-exited:
			c.t.Fatalf("Caddy did not start:\n%s", c.Log()[before:])
		default:
		}
		return strings.Contains(c.Log()[before:], "serving initial configuration")
	})
}

// Stop ends the process gracefully.
func (c *Caddy) Stop() { c.signal(syscall.SIGTERM) }

// Kill ends the process at once, as kill -9 does.
func (c *Caddy) Kill() { c.signal(syscall.SIGKILL) }

func (c *Caddy) signal(signal os.Signal) {
	if c.command != nil {
		_ = c.command.Process.Signal(signal) // It may have ended already.
		<-c.exited
		c.command = nil
	}
}

// PID is the running process's id.
func (c *Caddy) PID() int { return c.command.Process.Pid }

// Log returns all that Caddy has printed.
func (c *Caddy) Log() string {
	log, _ := os.ReadFile(filepath.Join(c.Dir, "log")) // There is none before the start.
	return string(log)
}

// Eventually waits for a condition, and fails the test if it does not come to hold.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
