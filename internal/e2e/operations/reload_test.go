package operations

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// measure returns a number from one of the process's profiles.
func (n *node) measure(profile, label string) int {
	n.t.Helper()
	found := regexp.MustCompile(label + `(\d+)`).FindStringSubmatch(n.Ask("GET", "/debug/pprof/"+profile+"?debug=1&gc=1", ""))
	if found == nil {
		n.t.Fatalf("no %q in the %s profile", label, profile)
	}
	number, _ := strconv.Atoi(found[1])
	return number
}

func (n *node) goroutines() int { return n.measure("goroutine", "total ") }

func (n *node) heap() int {
	n.measure("heap", "# HeapAlloc = ") // What pools hold takes two collections to go.
	return n.measure("heap", "# HeapAlloc = ")
}

func TestReloadsUnderLoadLoseAndLeakNothing(t *testing.T) {
	t.Parallel()
	const reloads, writers = 100, 3
	product, hooks := sampletest.Start(t), startReceiver(t)
	n := startNode(t, product, unguarded(t), hooks.line())
	r, user := firstResume(product), signIn(t, n)
	var requests sync.Map
	churn := func(name string, count int) {
		var load sync.WaitGroup
		turns := make(chan int)
		for range writers {
			load.Go(func() {
				for turn := range turns {
					// Caddy drops a request that reaches the old server as it shuts down.
					client := rig.Client{T: rig.Lossy{TB: t}, URL: n.local(publicURL), Bearer: []string{user.Access, product.Users[0].Key}[turn%2]}
					if reply := r.add(client, fmt.Sprint(name, turn)); reply.Succeeded() {
						requests.Store(reply.Header.Get("X-Request-Id"), true)
					} else if reply.Status != 0 {
						t.Errorf("during a reload: %s", reply)
					}
				}
			})
		}
		defer load.Wait()
		defer close(turns)
		for turn := range count * writers {
			if turns <- turn; turn%writers == writers-1 {
				n.Reload()
			}
		}
	}
	settle := func() {
		for id := range requests.Range {
			hooks.await(id.(string))
		}
		n.Reload()
		n.as(0).Call("list_resumes", `{}`)
	}

	churn("warm ", 5)
	settle()
	goroutines, heap := n.goroutines(), n.heap()
	churn("skill ", reloads)
	settle()
	if r.edits() < reloads*writers/2 {
		t.Errorf("only %d edits were acknowledged", r.edits())
	}
	r.checkNoneLost(t)
	t.Logf("%d edits; goroutines %d to %d; heap %d to %d KiB", r.edits(), goroutines, n.goroutines(), heap>>10, n.heap()>>10)
	// A goroutine for every fifth reload would show, as would 40 KiB for each.
	rig.Eventually(t, "goroutines to be as before", func() bool { return n.goroutines() < goroutines+reloads/5 })
	rig.Eventually(t, "memory to be as before", func() bool { return n.heap() < heap+4<<20 })
}

func TestGrantsInBoltSurviveAReloadAndAKill(t *testing.T) {
	t.Parallel()
	n := startNode(t, sampletest.Start(t))
	user := signIn(t, n)
	n.Reload()
	user.Renew().Want(t, http.StatusOK)
	n.Kill()
	n.Start()
	n.with(user.Access).Call("list_resumes", `{}`)
	user.Renew().Want(t, http.StatusOK)

	user.Disconnect(publicURL)
	n.Kill()
	n.Start()
	n.with(user.Access).Try("list_resumes", `{}`).Want(t, http.StatusUnauthorized)
	rig.Lacks(t, n.Log(), secretDiffers)
}

func TestValidateAndAFailedReloadLeaveTheServerAlone(t *testing.T) {
	t.Parallel()
	n := startNode(t, sampletest.Start(t))
	user := signIn(t, n)
	output, err := n.Command("validate", "--config", "Caddyfile").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "Valid configuration") {
		t.Fatalf("validate: %v\n%s", err, output)
	}
	n.with(user.Access).Call("list_resumes", `{}`)

	// This mistake is found only after the store has been taken.
	n.configure("webhook nowhere secret")
	output, err = n.Command("reload", "--config", "Caddyfile").CombinedOutput()
	if err == nil {
		t.Fatalf("the mistake was loaded:\n%s", output)
	}
	rig.Contains(t, string(output), "webhook 1 needs a complete")
	user.Renew().Want(t, http.StatusOK)
	n.with(user.Access).Call("list_resumes", `{}`)
}
