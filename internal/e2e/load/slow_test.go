//go:build linux

package load

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"
)

// protocols returns a client for each version of HTTP, which buffers little of a reply.
func protocols() map[string]*http.Client {
	var http2 http.Protocols
	http2.SetUnencryptedHTTP2(true)
	dial := (&net.Dialer{Control: smallReceiveBuffer}).DialContext
	return map[string]*http.Client{
		"HTTP/1.1": {Transport: &http.Transport{DialContext: dial}},
		"HTTP/2.0": {Transport: &http.Transport{Protocols: &http2, HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 4 << 10}}},
	}
}

func (n *node) request(ctx context.Context, path string, body io.Reader) *http.Request {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, n.Origin+path, body) // The URL is valid.
	request.Header = http.Header{"Content-Type": {"application/json"}, "X-Api-Key": {keyOf(0)}}
	return request
}

// trickle gives a byte a second, which is enough to keep Caddy's own time-outs away.
type trickle struct{}

func (trickle) Read(into []byte) (int, error) {
	time.Sleep(time.Second)
	return copy(into, " "), nil
}

func TestSlowClientsAreTimedOut(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	n.product.addResume("medium", list(300, `{"id":"s%d","name":"`+strings.Repeat("word ", 200)+`"}`))
	var group sync.WaitGroup
	for protocol, client := range protocols() {
		for path, want := range map[string]int{"/mcp": http.StatusRequestTimeout, "/mcp/oauth/register": http.StatusBadRequest} {
			group.Go(func() {
				// The body would be whole after 100 seconds. Each byte is sent as it comes.
				request := n.request(t.Context(), path, io.LimitReader(trickle{}, 100))
				request.ContentLength = 100
				start := time.Now()
				response, err := client.Do(request)
				if err != nil {
					t.Errorf("%s %s: %v", protocol, path, err)
					return
				}
				defer response.Body.Close()
				if response.StatusCode != want || response.Proto != protocol || time.Since(start) >= time.Minute {
					t.Errorf("%s %s: got %s %s after %s", protocol, path, response.Proto, response.Status, time.Since(start))
				}
			})
		}
		group.Go(func() {
			response, err := client.Do(n.request(t.Context(), "/mcp", strings.NewReader(toolCall("get_resume", `{"id":"medium"}`))))
			if err != nil {
				t.Errorf("%s: %v", protocol, err)
				return
			}
			defer response.Body.Close()
			// At 6 KB a second, the reply would be whole after 50 seconds.
			for piece := make([]byte, 600); err == nil; time.Sleep(100 * time.Millisecond) {
				_, err = response.Body.Read(piece)
			}
			if errors.Is(err, io.EOF) {
				t.Errorf("%s: a slow reader got the whole reply", protocol)
			}
		})
	}
	group.Wait()
}

func TestRefusalDoesNotWaitForTheBody(t *testing.T) {
	n := startNode(t)
	unfinishedBodies(n, 16, 1)
	response := head(n.post("/mcp", keyOf(0), 4<<20)) //nolint:bodyclose // As in head.
	if response == nil || response.StatusCode != http.StatusTooManyRequests || response.Header.Get("Retry-After") != "1" {
		t.Fatalf("got %v", response)
	}
}

func TestStrangersCannotKeepUsersOut(t *testing.T) {
	n := startNode(t)
	n.wantServed()
	const forms = 1100
	refusals := make(chan *http.Response, forms)
	for range forms {
		conn := n.post("/mcp/oauth/token", "", 64<<10)
		_, _ = conn.Write(make([]byte, 63<<10)) // It fails if the request is refused.
		go func() { refusals <- head(conn) }()  //nolint:bodyclose // As in head.
	}
	first := <-refusals
	wantBusy(t, first.StatusCode, first.Header)
	n.wantServed()
	n.wantUnderCap()
}
