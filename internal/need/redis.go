package need

import (
	"bufio"
	"io"
	"net"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// RedisServer is a Redis or Valkey process that belongs to one test.
type RedisServer struct {
	// URL is redis://Address.
	URL     string
	Address string

	t       testing.TB
	program string
	args    []string
	process *exec.Cmd
}

// Redis starts a server on a free loopback port, and stops it when the test
// ends. Settings are added to its command line, with {port} standing for the port.
func Redis(t testing.TB, settings ...string) *RedisServer {
	t.Helper()
	s := &RedisServer{t: t, program: Program(t, "redis-server", "valkey-server")}
	s.Address = FreeAddress(t)
	s.URL = "redis://" + s.Address

	_, port, _ := net.SplitHostPort(s.Address)
	// By default a slow disk delays writes to the log, which Stop would then lose.
	defaults := []string{"--bind", "127.0.0.1", "--port", "{port}", "--dir", t.TempDir(), "--save", "", "--appendonly", "yes", "--appendfsync", "no"}
	for _, arg := range slices.Concat(defaults, settings) {
		s.args = append(s.args, strings.ReplaceAll(arg, "{port}", port))
	}
	t.Cleanup(s.Stop)
	s.Start()
	return s
}

// Start starts a stopped server again, on the same port and with the same data.
// It returns once the server is ready.
func (s *RedisServer) Start() {
	s.t.Helper()
	if s.process != nil {
		return
	}
	process := exec.Command(s.program, s.args...)
	output, err := process.StdoutPipe()
	if err == nil {
		process.Stderr = process.Stdout
		err = process.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	s.process = process
	defer time.AfterFunc(30*time.Second, func() { _ = process.Process.Kill() }).Stop()

	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(output, &said)); lines.Scan(); {
		if strings.Contains(lines.Text(), "Ready to accept connections") || strings.Contains(lines.Text(), "+monitor master") {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return
		}
	}
	s.t.Fatalf("%s did not start:\n%s", s.program, &said)
}

// Stop kills the server, as a crash would.
func (s *RedisServer) Stop() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}
