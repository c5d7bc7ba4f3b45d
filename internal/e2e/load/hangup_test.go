//go:build linux

package load

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestWorkStopsWhenItsClientHasGone(t *testing.T) {
	n := startNode(t)
	n.as(0).Call("get_resume", `{"id":"usual"}`)
	const (
		read   = `"name":"get_resume","arguments":{"id":"stuck"}`
		modern = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	)
	// An id that is a fraction sends a tool's call through the SDK.
	for _, c := range []struct{ id, method, name, params string }{
		{"1", "tools/call", "get_resume", read},
		{"1.5", "tools/call", "get_resume", read},
		{"1", "resources/read", "resume://stuck", `"uri":"resume://stuck"`},
		{"1", "prompts/get", "review_resume", `"name":"review_resume","arguments":{"id":"stuck"}`},
		{"1", "tools/call", "patch_resume", `"name":"patch_resume","arguments":{"id":"stuck","operations":[` + addSkill + `]}`},
		{"1", "tools/call", "check_and_lock", `"name":"check_and_lock","arguments":{"id":"stuck"}`},
	} {
		for protocol, client := range protocols() {
			for _, meta := range []string{"", modern} {
				ctx, hangUp := context.WithCancel(t.Context())
				var abandoned, wrote atomic.Bool
				n.product.Intercept.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
					if wrote.CompareAndSwap(false, r.Method != http.MethodGet); !strings.HasSuffix(r.URL.Path, "/stuck") {
						return n.product.serve(w, r)
					}
					hangUp()
					<-r.Context().Done()
					abandoned.Store(true)
					return true
				}))
				body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":{%s%s}}`, c.id, c.method, c.params, meta)
				request := n.request(ctx, "/mcp", strings.NewReader(body))
				if meta != "" {
					request.Header["Mcp-Protocol-Version"], request.Header["Mcp-Method"], request.Header["Mcp-Name"] = []string{"2026-07-28"}, []string{c.method}, []string{c.name}
				}
				cancelled := strings.Count(n.Log(), `"outcome":"cancelled"`)
				if response, err := client.Do(request); err == nil {
					response.Body.Close()
					t.Fatalf("%s over %s was answered with %s", body, protocol, response.Status)
				}
				// A call that went on would end at the upstream's time-out, with another outcome.
				rig.Eventually(t, body+" to stop over "+protocol, func() bool {
					return abandoned.Load() && strings.Count(n.Log(), `"outcome":"cancelled"`) > cancelled
				})
				rig.Equal(t, "it wrote", wrote.Load(), false)
			}
		}
	}
}
