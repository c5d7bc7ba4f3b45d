package operations

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// hang answers nothing until the caller goes away.
func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // Only then does net/http watch the connection.
	<-r.Context().Done()
}

// onWire sends these bytes and closes the connection, or resets it if there are
// none. Like a debugging page, they may quote the caller's key, as {key}.
func onWire(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			panic(err)
		}
		defer conn.Close()
		if text == "" {
			_ = conn.(*net.TCPConn).SetLinger(0)
		}
		_, _ = io.WriteString(conn, strings.ReplaceAll(text, "{key}", r.Header.Get("X-Api-Key")))
	}
}

const (
	jsonHead  = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: application/json\r\n"
	pageHead  = "Connection: close\r\nContent-Type: text/html\r\n\r\n"
	debugPage = "<!doctype html><html><body>at handler (/srv/app.js:1) with {key}</body></html>"
)

func TestFailingUpstreamGivesAClearToolError(t *testing.T) {
	t.Parallel()
	// Only with a block does a call go through Caddy's proxy handler, which has a log of its own.
	for name, block := range map[string]string{"no block": "", "a block": " {\nlb_policy first\n}"} {
		t.Run(name, func(t *testing.T) { checkFaults(t, block) })
	}
}

func checkFaults(t *testing.T, block string) {
	t.Parallel()
	var followed atomic.Int64
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { followed.Add(1) }))
	defer elsewhere.Close()
	product := sampletest.Start(t)
	n, r := startNode(t, product, "upstream "+product.API+block), firstResume(product)
	n.as(0).Call("list_resumes", `{}`)

	for _, fault := range []struct {
		name   string
		answer http.HandlerFunc
		says   string
	}{
		{"reset", onWire(""), "broke"},
		{"truncated", onWire(jsonHead + "Content-Length: 900\r\n\r\n{\"key\":\"{key}\","), "broke"},
		{"truncated chunks", onWire(jsonHead + "Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n"), "broke"},
		{"truncated with no length", onWire(jsonHead + "\r\n{\"key\":\"{key}\","), "JSON"},
		{"not HTTP", onWire("{key}\r\n\r\n"), "broke"},
		{"broken header", onWire(jsonHead + "with {key}\r\n\r\n"), "broke"},
		{"oversized", onWire(jsonHead + "Content-Length: 99999999999\r\n\r\n["), "larger than the limit"},
		{"oversized with no length", onWire(jsonHead + "\r\n" + strings.Repeat(" ", upstream.MaxReply) + "{}"), "larger than the limit"},
		{"page", onWire("HTTP/1.1 200 OK\r\n" + pageHead + debugPage), "JSON"},
		{"error page", onWire("HTTP/1.1 502 Bad Gateway\r\nX-Debug: {key}\r\n" + pageHead + debugPage), "502"},
		{"redirect", onWire("HTTP/1.1 307 Temporary Redirect\r\nLocation: " + elsewhere.URL + "/?key={key}\r\n" + pageHead), "redirect"},
	} {
		t.Run(fault.name, func(t *testing.T) { checkFault(t, n, r, fault.answer, fault.says) })
	}
	rig.Equal(t, "redirects followed", followed.Load(), 0)
	rig.Contains(t, n.Log(), `"level":"debug"`)
	rig.Lacks(t, n.Log(), product.Users[0].Key, "app.js", "Never saved", "panic")
}

func TestHungUpstreamGivesAClearToolError(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n, r := startNode(t, product), firstResume(product)
	n.as(0).Call("list_resumes", `{}`)
	n.configure("timeout 300ms")
	n.Reload()
	checkFault(t, n, r, hang, "did not answer within 300ms")
	checkFault(t, n, r, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `{"data":`)
		_ = http.NewResponseController(w).Flush()
		hang(w, r)
	}, "did not answer within 300ms")
	rig.Lacks(t, n.Log(), product.Users[0].Key)
}

// checkFault tries each kind of tool while the product fails, and once it is well again.
func checkFault(t *testing.T, n *node, r *resume, answer http.HandlerFunc, says string) {
	client := n.as(0)
	client.T = t
	well := func() {
		intercept(n.product, nil)
		rig.Eventually(t, "a read to work", func() bool { return client.Try("get_resume", `{"id":%q}`, r.id).Succeeded() })
	}
	check := func(what string, reply rig.Reply) {
		t.Helper()
		if reply.Status != http.StatusOK || !reply.Get("result.isError").Bool() || !strings.Contains(reply.Text(), says) {
			t.Errorf("%s: want a tool error with %q, got %s", what, says, reply)
		}
		rig.Lacks(t, reply.Body, "127.0.0.1", "app.js", client.Bearer)
		if outcome := n.audit(reply).Get("outcome").Str; outcome != "upstream_error" {
			t.Errorf("%s: the audit line's outcome is %q", what, outcome)
		}
	}
	well()
	intercept(n.product, func(w http.ResponseWriter, r *http.Request) bool {
		answer(w, r)
		return true
	})
	check("a patch", r.add(client, "Never saved"))
	check("a document read", client.Try("get_resume", `{"id":%q}`, r.id))
	check("a REST read", client.Try("list_resumes", `{}`))
	// Each call has a name of its own, or it would be a repeat of the last.
	check("a REST write", client.Try("create_resume", `{"name":"Never saved %d"}`, n.product.Requests.Load()))
	check("a queued REST write", client.Try("update_resume", `{"id":%q,"name":"Never saved"}`, r.id))

	well()
	intercept(n.product, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodGet {
			answer(w, r)
		}
		return r.Method != http.MethodGet
	})
	check("a patch whose reads work", r.add(client, "Never saved"))
	well()
	rig.Lacks(t, api(n, client.Bearer, "GET", "/events", "").Want(t, http.StatusOK).Get(`items.#(status=="succeeded")#.tool`).Raw, "patch_resume")
}

func TestHangingUpDoesNotCutAWriteInHalf(t *testing.T) {
	t.Parallel()
	product, hooks := sampletest.Start(t), startReceiver(t)
	n, r := newNode(t, product, hooks.line(), "profile steps.yaml"), firstResume(product)
	n.Write("steps.yaml", `extends: standard
tools:
  create_locked:
    description: Creates a resume and locks it.
    scope: resumes:write
    event: resume.created
    args: {name: Its name.}
    steps:
      - {operation: createResume, request: "{name}", as: created}
      - {operation: setResumeLocked, request: "{id: $steps.created, isLocked: true}"}
`)
	n.Configure("log_hang_ups\n" + n.directives)
	n.Start()
	for tool, arguments := range map[string]string{
		"patch_resume":  fmt.Sprintf(`{"id":%q,"operations":[{"op":"add","path":"/content/skills/-","value":{"name":"Patience"}}]}`, r.id),
		"update_resume": fmt.Sprintf(`{"id":%q,"name":"Renamed"}`, r.id),
		"create_locked": `{"name":"Two steps"}`,
	} {
		call, hangUp := context.WithCancel(t.Context())
		intercept(product, func(_ http.ResponseWriter, request *http.Request) bool {
			if request.Method != http.MethodGet && call.Err() == nil {
				noticed := len(n.logged(hungUp))
				hangUp()
				rig.Eventually(t, "Caddy to notice the hang-up", func() bool { return len(n.logged(hungUp)) > noticed })
			}
			return false
		})
		body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
		request, _ := http.NewRequestWithContext(call, http.MethodPost, n.local(publicURL), strings.NewReader(body))
		request.Header = http.Header{"Content-Type": {"application/json"}, "X-Api-Key": {product.Users[0].Key}}
		before := len(n.logged("call"))
		if response, err := http.DefaultClient.Do(request); err == nil {
			response.Body.Close()
			t.Fatalf("%s was answered with %s before it wrote", tool, response.Status)
		}
		rig.Eventually(t, "the call to end", func() bool { return len(n.logged("call")) > before })
		if line := n.logged("call")[before]; line.Get("outcome").Str != "ok" {
			t.Errorf("%s was cut off: %s", tool, line)
		} else {
			hooks.await(line.Get("request_id").Str)
		}
	}
	resumes := product.REST(0, "GET", "/resumes", "")
	rig.Equal(t, "the patch", r.skills()["Patience"], 1)
	rig.Equal(t, "the renaming", resumes.Get(`#(name=="Renamed").id`).Str, r.id)
	rig.Equal(t, "the second step", resumes.Get(`#(name=="Two steps").isLocked`).Bool(), true)
}
