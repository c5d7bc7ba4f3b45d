package rig

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// Reply is an HTTP reply, read whole.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Get looks up a gjson path in the body.
func (r Reply) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

func (r Reply) String() string { return fmt.Sprintf("%d %.2000s", r.Status, r.Body) }

var browserless = &http.Client{
	Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Do makes one request and follows no redirect. Headers are given as names and
// values, and an empty value removes one. A body is labelled as JSON. It is
// safe on any goroutine: a failure is reported and gives status 0.
func Do(t testing.TB, method, url, body string, headers ...string) Reply {
	t.Helper()
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return Reply{}
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i+1] == "" {
			request.Header.Del(headers[i])
		}
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := browserless.Do(request)
	if err != nil {
		t.Error(err)
		return Reply{}
	}
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	if err != nil {
		t.Error(err)
	}
	return Reply{Status: response.StatusCode, Header: response.Header, Body: string(read)}
}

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

// Contains fails the test unless the text holds each of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in: %.2000s", part, text)
		}
	}
}

// Lacks fails the test if the text holds any of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("want no %q in: %.600s", part, text[max(0, i-300):])
		}
	}
}

// Equal fails the test unless the values are equal.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
