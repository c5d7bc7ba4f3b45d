package tasks

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

// cost is what some tool calls took.
type cost struct {
	calls int
	// sent counts the bytes of the arguments, and received those of the results'
	// text, images (in base64) and structured content.
	sent, received int
	// meta counts the bytes of the results' _meta, which hosts keep from the model.
	meta int
}

func (c cost) bytes() int { return c.sent + c.received }

func (c *cost) add(other cost) {
	*c = cost{c.calls + other.calls, c.sent + other.sent, c.received + other.received, c.meta + other.meta}
}

// chat is an assistant's side of one conversation. It is all that a script gets.
type chat struct {
	client  rig.Client
	headers []string
	cost
	// results holds the text of each result so far.
	results []string
}

// try calls a tool, whose arguments are formatted as by Sprintf, and counts the call.
func (c *chat) try(tool, arguments string, values ...any) rig.Reply {
	c.client.T.Helper()
	arguments = rawjson.Compact([]byte(fmt.Sprintf(arguments, values...)))
	reply := c.client.RPC("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments), c.headers...).Want(c.client.T, http.StatusOK)
	received := len(reply.Get("result.structuredContent").Raw)
	for _, content := range reply.Get("result.content").Array() {
		received += len(content.Get("text").Str) + len(content.Get("data").Str)
	}
	c.add(cost{calls: 1, sent: len(arguments), received: received, meta: len(reply.Get("result._meta").Raw)})
	c.results = append(c.results, reply.Text())
	if *showCalls {
		c.client.T.Logf("%s, %d and %d bytes\n> %.1500s\n< %.1500s", tool, len(arguments), received, arguments, reply.Text())
	}
	return reply
}

// call is try for a call that must succeed. It returns the result's text as JSON.
func (c *chat) call(tool, arguments string, values ...any) gjson.Result {
	c.client.T.Helper()
	reply := c.try(tool, arguments, values...)
	if !reply.Succeeded() {
		c.client.T.Fatalf("%s: %s", tool, reply)
	}
	return gjson.Parse(reply.Text())
}

// lastResult is the text of the latest result.
func (c *chat) lastResult() string { return c.results[len(c.results)-1] }

// transcript is the text of all the results.
func (c *chat) transcript() string { return strings.Join(c.results, "\n") }

// tools returns the tool list.
func (c *chat) tools() []gjson.Result {
	return c.client.RPC("tools/list", "{}", c.headers...).Want(c.client.T, http.StatusOK).Get("result.tools").Array()
}

// reliesOn fails the test unless the tool list says these things about a tool.
// A script calls it for what a model could not otherwise know.
func (c *chat) reliesOn(tool string, phrases ...string) {
	c.client.T.Helper()
	var description string
	for _, listed := range c.tools() {
		if listed.Get("name").Str == tool {
			description = listed.Get("description").Str
		}
	}
	rig.Contains(c.client.T, description, phrases...)
}

// toolListBytes returns the size of the whole tool list, and of the tools that are not the job tracker's.
func (c *chat) toolListBytes() (all, resumeTools int) {
	for _, tool := range c.tools() {
		size := len(tool.Raw) + len(",")
		all += size
		// The product's own tools have no scopes, and each of its tracker tools has "application" in its name.
		if !strings.Contains(tool.Get("securitySchemes").Raw, `"jobs:`) && !strings.Contains(tool.Get("name").Str, "application") {
			resumeTools += size
		}
	}
	return all, resumeTools
}

func replace(path, value string) string {
	return fmt.Sprintf(`{"op":"replace","path":%q,"value":%s}`, path, value)
}

func replaceString(path, value string) string { return replace(path, rawjson.Quote(value)) }
