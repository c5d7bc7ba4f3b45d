//go:build linux

package load

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/resumegate/resumegate/internal/rig"
)

// load is many requests at once.
type load struct {
	name     string
	requests int
	// start sends the requests, of which each user in turn has one. It returns once
	// they have all reached the node, which stays under the load until stop is called.
	start func(n *node, requests, users int) (stop func())
}

func loads() []load {
	all := []load{
		{"unfinished bodies", 1000, unfinishedBodies},
		{"unread replies", 300, unreadReplies},
		{"renders", 32, func(n *node, requests, users int) func() {
			return n.repeat(requests, users, toolCall("view_resume", `{"id":"usual","images":true}`))
		}},
	}
	for _, p := range costlyPreviews {
		all = append(all, load{"previews of " + p.name, 32, func(n *node, requests, users int) func() {
			return n.repeat(requests, users, p.call(n))
		}})
	}
	return all
}

// each runs work for every load, sent by one user and then by a user for each request.
func each(work func(name string, start func(*node) (stop func()))) {
	for _, l := range loads() {
		for _, users := range []int{1, l.requests} {
			work(fmt.Sprintf("%s/%d users", l.name, users), func(n *node) func() {
				together(users, func(user int) { n.as(user).RPC("ping", `{}`).Want(n.t, http.StatusOK) })
				return l.start(n, l.requests, users)
			})
		}
	}
}

func TestNodeSurvivesAndServesASecondUser(t *testing.T) {
	t.Parallel()
	each(func(name string, start func(*node) func()) {
		t.Run(name, func(t *testing.T) {
			n := startNode(t)
			stop := start(n)
			n.wantServed()
			stop()
			n.wantUnderCap()
			// What the load held is free again.
			n.product.addResume("large", largeSkills)
			rig.Eventually(t, "the load's user to be served", func() bool { return n.as(0).Try("get_resume", `{"id":"large"}`).Succeeded() })
		})
	})
}

// post opens a connection, and sends the head of a request whose body has this length.
// The connection takes little of a reply that is not read.
func (n *node) post(path, key string, length int) net.Conn {
	dialer := net.Dialer{Control: smallReceiveBuffer}
	conn, err := dialer.DialContext(n.t.Context(), "tcp", strings.TrimPrefix(n.Origin, "http://"))
	if err != nil {
		panic(err) // This may not be the test's goroutine.
	}
	n.t.Cleanup(func() { conn.Close() })
	label := "application/json"
	if strings.HasSuffix(path, "/token") {
		label = "application/x-www-form-urlencoded"
	}
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: gateway\r\nContent-Type: %s\r\nX-Api-Key: %s\r\nContent-Length: %d\r\n\r\n", path, label, key, length)
	return conn
}

// head reads the head of a reply. It returns nil if the connection ends first.
func head(conn net.Conn) *http.Response {
	response, _ := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // The connection is closed instead.
	return response
}

func closeAll(conns []net.Conn) func() {
	return func() {
		for _, conn := range conns {
			conn.Close()
		}
	}
}

// unfinishedBodies sends all but the last byte of bodies of the largest size.
func unfinishedBodies(n *node, requests, users int) (stop func()) {
	body := make([]byte, 4<<20)
	conns := make([]net.Conn, requests)
	var refused atomic.Int64
	together(requests, func(i int) {
		conns[i] = n.post("/mcp", keyOf(i%users), len(body))
		go func() {
			if response := head(conns[i]); response != nil && response.StatusCode != http.StatusRequestTimeout { //nolint:bodyclose // As in head.
				wantBusy(n.t, response.StatusCode, response.Header)
				refused.Add(1)
				conns[i].Close()
			}
		}()
		_, _ = conns[i].Write(body[1:]) // It fails if the request is refused.
	})
	if refused.Load() == 0 {
		n.t.Error("no request was refused")
	}
	return closeAll(conns)
}

// largeSkills make a read's result just under 2 MB.
var largeSkills = list(1900, `{"id":"s%d","name":"`+strings.Repeat("word ", 200)+`"}`)

// unreadReplies reads no more than the head of each reply.
func unreadReplies(n *node, requests, users int) (stop func()) {
	n.product.addResume("large", largeSkills)
	body := toolCall("get_resume", `{"id":"large"}`)
	conns := make([]net.Conn, requests)
	var served atomic.Int64
	together(requests, func(i int) {
		conns[i] = n.post("/mcp", keyOf(i%users), len(body))
		_, _ = io.WriteString(conns[i], body) // A failure shows in the reply.
		switch response := head(conns[i]); {  //nolint:bodyclose // As in head.
		case response == nil:
			n.t.Error("a request got no reply")
		case response.StatusCode == http.StatusOK && response.ContentLength > 1_900_000:
			served.Add(1)
		default:
			wantBusy(n.t, response.StatusCode, response.Header)
		}
	})
	if served.Load() == 0 {
		n.t.Error("no request was served")
	}
	return closeAll(conns)
}

// repeat keeps this many requests in progress. It returns once a few have been answered
// by their tool, and so have run while the others waited.
func (n *node) repeat(requests, users int, body string) (stop func()) {
	ctx, cancel := context.WithCancel(n.t.Context())
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: requests, ExpectContinueTimeout: time.Hour}}
	var answered atomic.Int64
	var group sync.WaitGroup
	for i := range requests {
		group.Go(func() {
			for ctx.Err() == nil {
				request, _ := http.NewRequestWithContext(ctx, http.MethodPost, n.Origin+"/mcp", strings.NewReader(body)) // The URL is valid.
				request.Header = http.Header{"Content-Type": {"application/json"}, "X-Api-Key": {keyOf(i % users)}, "Expect": {"100-continue"}}
				response, err := client.Do(request)
				if err != nil {
					if ctx.Err() == nil {
						n.t.Error(err)
					}
					return
				}
				reply, err := io.ReadAll(response.Body)
				response.Body.Close()
				if err == nil && response.StatusCode == http.StatusOK && !strings.Contains(string(reply), "at once") {
					answered.Add(1)
					continue
				} else if response.StatusCode != http.StatusOK {
					wantBusy(n.t, response.StatusCode, response.Header)
				}
				// A client does not send a refused request again at once.
				select {
				case <-ctx.Done():
				case <-time.After(time.Second):
				}
			}
		})
	}
	stop = func() {
		cancel()
		group.Wait()
	}
	n.t.Cleanup(stop)
	rig.Eventually(n.t, "calls of the load to be answered", func() bool { return answered.Load() >= 3 })
	return stop
}
