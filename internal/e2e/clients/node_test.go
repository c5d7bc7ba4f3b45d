package clients

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
)

// nodeLife ends a process that hangs, so that its test fails with its output.
const nodeLife = 4 * time.Minute

// node prepares Node to run in testdata, with a home of its own. What it prints
// on stderr is shown if the test fails.
func node(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	program := need.Program(t, "node")
	version, err := exec.Command(program, "--version").Output()
	var major, minor int
	if _, unread := fmt.Sscanf(string(version), "v%d.%d", &major, &minor); err != nil || unread != nil || major < 22 || major == 22 && minor < 15 {
		need.Missing(t, "this test needs Node 22.15 or newer, and found %s", version)
	}
	if _, err := os.Stat("testdata/node_modules/.package-lock.json"); err != nil {
		need.Missing(t, "this test needs its Node packages: run `npm ci` in internal/e2e/clients/testdata")
	}
	home := t.TempDir()
	log, err := os.Create(filepath.Join(home, "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), nodeLife)
	t.Cleanup(func() {
		cancel()
		log.Close()
		if printed := readFile(log.Name()); t.Failed() && printed != "" {
			t.Logf("the end of the output of node %s:\n%s", args[0], printed[max(0, len(printed)-3000):])
		}
	})
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stderr = "testdata", log
	command.Env = append(os.Environ(), "HOME="+home, "NO_COLOR=1")
	return command
}

// readFile returns "" for a file that has not been written yet.
func readFile(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

// script is a running Node program that offers its functions through serve.mjs.
type script struct {
	t   *testing.T
	in  io.WriteCloser
	out *bufio.Reader
}

func startScript(t *testing.T, args ...string) script {
	t.Helper()
	command := node(t, args...)
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		in.Close()
		if err := command.Wait(); err != nil {
			t.Errorf("%s: %v", args[0], err)
		}
	})
	return script{t, in, bufio.NewReader(out)}
}

// try calls a function, and returns its value or what it threw.
func (s script) try(call ...any) (gjson.Result, error) {
	s.t.Helper()
	if err := json.NewEncoder(s.in).Encode(call); err != nil {
		s.t.Fatalf("%v: %v", call, err)
	}
	line, err := s.out.ReadString('\n')
	if err != nil {
		s.t.Fatalf("%v: the script ended: %v", call, err)
	}
	if thrown := gjson.Get(line, "error"); thrown.Exists() {
		return gjson.Result{}, errors.New(thrown.Str)
	}
	return gjson.Get(line, "value"), nil
}

// do calls a function that must succeed.
func (s script) do(call ...any) gjson.Result {
	s.t.Helper()
	value, err := s.try(call...)
	if err != nil {
		s.t.Fatalf("%v: %v", call, err)
	}
	return value
}
