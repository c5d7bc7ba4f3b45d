package rig

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"
)

// Client speaks MCP by hand, so that a test sees statuses and headers. JSON is given as text.
type Client struct {
	T   testing.TB
	URL string
	// Bearer is an API key or a token.
	Bearer string
}

// Post sends a body as it is.
func (c Client) Post(body string, headers ...string) Reply {
	c.T.Helper()
	usual := []string{"Accept", "application/json, text/event-stream"}
	if c.Bearer != "" {
		usual = append(usual, "Authorization", "Bearer "+c.Bearer)
	}
	return Do(c.T, http.MethodPost, c.URL, body, append(usual, headers...)...)
}

// RPC sends one request.
func (c Client) RPC(method, params string, headers ...string) Reply {
	c.T.Helper()
	return c.Post(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params), headers...)
}

// Try calls a tool, whose arguments are formatted as by Sprintf, and returns whatever comes.
func (c Client) Try(tool, arguments string, values ...any) Reply {
	c.T.Helper()
	if len(values) > 0 {
		arguments = fmt.Sprintf(arguments, values...)
	}
	return c.RPC("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
}

// Text is a tool result's text.
func (r Reply) Text() string { return r.Get("result.content.0.text").Str }

// Succeeded reports whether the reply is a tool's result, and not its error.
func (r Reply) Succeeded() bool {
	return r.Status == http.StatusOK && r.Get("result.content").Exists() && !r.Get("result.isError").Bool()
}

// Call is Try for a call that must succeed. It returns the result's text as JSON.
func (c Client) Call(tool, arguments string, values ...any) gjson.Result {
	c.T.Helper()
	reply := c.Try(tool, arguments, values...)
	if !reply.Succeeded() {
		c.T.Fatalf("%s: %s", tool, reply)
	}
	return gjson.Parse(reply.Text())
}

// Fail is Try for a call that must end in a tool error. It returns the message.
func (c Client) Fail(tool, arguments string, values ...any) string {
	c.T.Helper()
	reply := c.Try(tool, arguments, values...)
	if reply.Status != http.StatusOK || !reply.Get("result.isError").Bool() {
		c.T.Fatalf("%s: want a tool error, got %s", tool, reply)
	}
	return reply.Text()
}
