package bench

import (
	"bufio"
	"bytes"
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
)

const (
	ivotobyProgram  = "openapi-mcp-server"
	jedisct1Program = "openapi-mcp"
	pythonVariable  = "RESUMEGATE_BENCH_PYTHON"
	// nodeWarmUp lets Node compile its hot code before it is measured.
	nodeWarmUp = 4 * time.Second
)

// connectPeer starts another gateway over the mock. Each is given its best
// chance: it logs no calls, and checks no caller, since it holds one user's key itself.
func (l *lab) connectPeer(peer, data string) (server, func() *client) {
	user, api, address := l.mock.addUser(data), l.mock.url+"/api", need.FreeAddress(l.t)
	host, port, _ := net.SplitHostPort(address)
	command := exec.Command(ivotobyProgram, "--transport", "http", "--host", host, "--port", port, "--verbose=false", "--disable-abbreviation",
		"--api-base-url", api, "--openapi-spec", api+"/openapi.json", "--headers", "x-api-key:"+keyPrefix+user)
	home := l.t.TempDir()
	switch peer {
	case jedisct1:
		command = exec.Command(jedisct1Program, "--http", address, "--base-url", api, "--api-key", keyPrefix+user, "testdata/openapi-3.0.yaml")
	case fastMCP:
		command = exec.Command(os.Getenv(pythonVariable), "testdata/fastmcp_peer.py", api, keyPrefix+user, port)
	}
	// No proxy setting is inherited, and FastMCP does not look for a newer release.
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "FASTMCP_CHECK_FOR_UPDATES=off"}
	log := must(os.Create(filepath.Join(home, "log")))(l.t)
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	check(l.t, command.Start())
	l.t.Cleanup(func() {
		_ = command.Process.Kill() // It may have ended already.
		_ = command.Wait()
		if said, _ := os.ReadFile(log.Name()); l.t.Failed() {
			l.t.Logf("%s said: %.4000s", peer, said)
		}
	})
	rig.Eventually(l.t, peer+" to listen", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})

	at := server{url: "http://" + address + "/mcp", pid: command.Process.Pid}
	return at, func() *client {
		c := newClient(at.url, handshakeEra, user, data)
		check(l.t, c.ask(l.t.Context(), request{method: "initialize", params: `"protocolVersion":"` + handshakeEra + `","capabilities":{},"clientInfo":` + clientInfo}))
		c.header.Set("Mcp-Session-Id", c.session)
		check(l.t, c.do(l.t.Context(), http.MethodPost, c.url, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
		if peer == ivotoby {
			l.listen(c)
		}
		return c
	}
}

// listen has the client take its replies from a GET stream, the only place where ivotoby sends them.
func (l *lab) listen(c *client) {
	listening, stop := context.WithCancel(l.t.Context())
	l.t.Cleanup(stop)
	open := must(http.NewRequestWithContext(listening, http.MethodGet, c.url, nil))(l.t)
	open.Header = c.header.Clone()
	opened := make(chan *bufio.Reader, 1)
	go func() {
		if response, err := c.transport.RoundTrip(open); err == nil { //nolint:bodyclose // It ends with its context.
			opened <- bufio.NewReaderSize(response.Body, 1<<18)
		}
	}()
	// The stream's headers come only with its first message, and a reply sent before it is open is lost.
	rig.Eventually(l.t, "the stream to open", func() bool {
		check(l.t, c.do(listening, http.MethodPost, c.url, `{"jsonrpc":"2.0","id":`+serial()+`,"method":"ping"}`))
		return len(opened) > 0
	})
	stream := <-opened
	c.await = func(ctx context.Context, id string) error {
		defer context.AfterFunc(ctx, stop)()
		for {
			if line, err := stream.ReadSlice('\n'); err != nil || bytes.Contains(line, []byte(id)) {
				c.body.Write(line)
				return err
			}
		}
	}
}
