//go:build linux

// Package load tests that no user, and no crowd of them, can stop a node or keep
// others from it. Each test has a Caddy process of its own, and ends by checking
// the peak of its resident memory.
//
// BenchmarkSecondUser measures how much each load slows another user:
//
//	go test ./internal/e2e/load -run '^$' -bench . -benchtime 500x
package load

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

// memoryCap is in bytes. No real cap is set: under one, Caddy would tell the
// garbage collector of it, and the process would use less than it does here.
const memoryCap = 512_000_000

// program is the resumegate to run, or "" for the test binary.
var program string

func TestMain(m *testing.M) {
	rig.ResolveNoNames()
	rig.Main()
	os.Exit(run(m))
}

func run(m *testing.M) int {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		// The race detector takes several times the memory.
		folder, err := os.MkdirTemp("", "resumegate")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(folder)
		program = filepath.Join(folder, "resumegate")
		if output, err := exec.Command("go", "build", "-race=false", "-o", program, "../../../cmd/resumegate").CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "go build: %v\n%s", err, output)
			return 1
		}
	}
	return m.Run()
}

// node is a Caddy with a gateway at /mcp, in front of a product. It speaks HTTP/1.1 and HTTP/2.
type node struct {
	*rig.Caddy
	product *product
	t       testing.TB
}

// profile has one more tool, which reads before it writes.
const profile = `extends: standard
tools:
  check_and_lock:
    scope: resumes:write
    args: {id: The resume.}
    steps:
      - {operation: getResume, request: "{id}"}
      - {operation: setResumeLocked, request: "{id, isLocked: true}"}
`

func startNode(t testing.TB) *node {
	n := &node{Caddy: rig.New(t), product: startProduct(t), t: t}
	n.Program, n.Global = program, "servers {\nprotocols h1 h2 h2c\n}"
	n.Env = []string{"GOMAXPROCS=2", "GOMEMLIMIT=off", "GOGC=100"}
	n.Write("profile.yaml", profile)
	// The rate limit would end some loads before the limits on what is in flight are reached.
	n.Configure(fmt.Sprintf("mcp_gateway {$SITE}/mcp {\nupstream %s\nprofile profile.yaml\nrate_limit off\n}", n.product.API))
	n.Start()
	return n
}

// as returns a client of a user. There is a user for every number.
func (n *node) as(user int) rig.Client {
	return rig.Client{T: n.t, URL: n.Origin + "/mcp", Bearer: keyOf(user)}
}

// secondUser takes no part in any load.
const secondUser = -1

// wantServed has the second user read and edit a resume of the usual size.
func (n *node) wantServed() {
	n.t.Helper()
	client := n.as(secondUser)
	base := client.Call("get_resume", `{"id":"usual"}`).Get("base").Str
	client.Call("preview_resume_patch", `{"id":"usual","base":%q,"operations":[{"op":"replace","path":"/coverLetter","value":"Dear Sam"}]}`, base)
}

// peakMemory returns the most bytes that the process has had resident.
func (n *node) peakMemory() (peak int) {
	n.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", n.PID()))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	if _, scanErr := fmt.Sscan(line, &peak); err != nil || scanErr != nil {
		n.t.Fatalf("the process has gone: %v, %v", err, scanErr)
	}
	return peak << 10
}

func (n *node) wantUnderCap() {
	n.t.Helper()
	peak := n.peakMemory()
	if n.t.Logf("peak memory: %d MB", peak/1e6); peak > memoryCap {
		n.t.Errorf("that is above the cap of %d MB", memoryCap/1_000_000)
	}
}

// wantBusy checks the head of a refusal for lack of room.
func wantBusy(t testing.TB, status int, header http.Header) {
	t.Helper()
	if status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable || header.Get("Retry-After") == "" {
		t.Errorf("want 429 or 503 with Retry-After, got %d with %v", status, header)
	}
}

// together runs work this many times at once, and waits for all.
func together(count int, work func(i int)) {
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { work(i) })
	}
	group.Wait()
}

func toolCall(tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
}

// list returns a JSON array of this many items. Each is formatted with its index, if it has a verb.
func list(count int, item string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "%d", fmt.Sprint(i))
	}
	return "[" + strings.Join(items, ",") + "]"
}
