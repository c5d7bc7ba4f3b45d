package bench

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

const (
	handshakeEra = "2025-11-25"
	modernEra    = "2026-07-28"
	clientInfo   = `{"name":"bench","version":"1"}`
)

var serials atomic.Int64

// serial returns a new number. All have one width, so none is the start of another.
func serial() string { return strconv.FormatInt(1e9+serials.Add(1), 10) }

// client is one caller, with a connection of its own.
type client struct {
	url       string
	header    http.Header
	transport *http.Transport
	// id is that of the caller's resume, and data is that resume at the start.
	id, data string
	// count is how many the case has of what it grows by: items, pages or the like.
	count int
	// body is the last reply's, and session the last MCP session that was named.
	body    bytes.Buffer
	session string
	// refreshToken is set for a caller who has signed in.
	refreshToken string
	// addUser makes a new user whose resumes all have this data, and returns their name.
	addUser func() string
	// signInAnother signs a new user in as this one was, and returns their token.
	signInAnother func() string
	// await, if set, fetches the reply to a request that was only accepted.
	await func(ctx context.Context, id string) error
}

func newClient(url, era, id, data string) *client {
	return &client{url: url, count: 1, id: id, data: data, transport: &http.Transport{DisableCompression: true, ReadBufferSize: 64 << 10}, header: http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {era},
	}}
}

// do makes a request that must succeed, and keeps the reply's body.
func (c *client) do(ctx context.Context, method, url, body string) error {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = c.header
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if session := response.Header.Get("Mcp-Session-Id"); session != "" {
		c.session = session
	}
	if next, err := response.Location(); err == nil && response.StatusCode == http.StatusSeeOther {
		return c.do(ctx, http.MethodGet, next.String(), "")
	}
	c.body.Reset()
	if _, err = c.body.ReadFrom(response.Body); err == nil && response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s: %.600s", response.Status, &c.body)
	}
	return err
}

// holds checks that the last reply has each of the parts. Searching costs far
// less than decoding, and the load shares its processors with what it measures.
func (c *client) holds(parts ...string) error {
	for _, part := range parts {
		if !bytes.Contains(c.body.Bytes(), []byte(part)) {
			return fmt.Errorf("the reply lacks %q: %.600s", part, &c.body)
		}
	}
	return nil
}

// result returns a member of the last tool result.
func (c *client) result(name string) gjson.Result {
	return gjson.Get(gjson.GetBytes(c.body.Bytes(), "result.content.0.text").Str, name)
}

// toolError is in a tool's error and nowhere else, since quotes within a text are escaped.
const toolError = `"isError":true`

// request is an MCP request, and what its reply must be.
type request struct {
	// params are the members of the params object, and name is the tool, prompt or resource among them.
	method, name, params string
	// want are parts of the reply, and least is its smallest size.
	want    []string
	least   int
	refused bool
}

func toolCall(name, arguments string, want ...string) request {
	return request{method: "tools/call", name: name, params: `"name":"` + name + `","arguments":` + arguments, want: want}
}

// ask sends a request and checks its reply.
func (c *client) ask(ctx context.Context, r request) error {
	if c.header.Get("Mcp-Protocol-Version") == modernEra {
		c.header.Set("Mcp-Method", r.method)
		if c.header.Del("Mcp-Name"); r.name != "" {
			c.header.Set("Mcp-Name", r.name)
			r.params += ","
		}
		r.params += `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + modernEra +
			`","io.modelcontextprotocol/clientInfo":` + clientInfo + `,"io.modelcontextprotocol/clientCapabilities":{}}`
	}
	id := `"id":` + serial()
	err := c.do(ctx, http.MethodPost, c.url, `{"jsonrpc":"2.0",`+id+`,"method":"`+r.method+`","params":{`+r.params+`}}`)
	if err == nil && c.await != nil {
		err = c.await(ctx, id)
	}
	if err != nil {
		return err
	}
	if refused := bytes.Contains(c.body.Bytes(), []byte(toolError)); refused != r.refused || c.body.Len() < r.least {
		return fmt.Errorf("want at least %d bytes, and a tool error is %t; got %d: %.600s", r.least, r.refused, c.body.Len(), &c.body)
	}
	if err := c.holds(id, `"result":`); err != nil {
		return err
	}
	return c.holds(r.want...)
}
