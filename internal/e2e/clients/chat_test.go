package clients

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// chat is a host of MCP Apps in Chromium, built on the official bridge.
type chat struct {
	script
	// shared, if set, is the deployment of every subtest.
	shared *sampletest.Deployment
}

func startChat(t *testing.T) chat {
	t.Helper()
	return chat{script: startScript(t, "chat.mjs", need.Program(t, "chromium", "chromium-browser", "google-chrome"))}
}

// run runs a subtest in a new chat, with a gateway and a product of its own unless they are shared. The host lacks the named capabilities.
func (c chat) run(name string, lacks []string, test func(*testing.T, chat, *sampletest.Deployment)) {
	c.t.Run(name, func(t *testing.T) {
		c.t = t
		d := c.shared
		if d == nil {
			d = sampletest.Deploy(t, "")
		}
		rig.Equal(t, "the protocol", c.do("start", d.URL, d.Product.Users[0].Key, "auto", lacks).Str, "2026-07-28")
		test(t, c, d)
	})
}

// call calls a tool as the model would, and returns the text that its App shows.
func (c chat) call(tool, arguments string, values ...any) string {
	c.t.Helper()
	return c.do("call", tool, json.RawMessage(fmt.Sprintf(arguments, values...))).Str
}

// shows checks the texts of the App's elements that match a selector, given as a JSON array.
func (c chat) shows(selector, want string) {
	c.t.Helper()
	rig.Equal(c.t, "the texts of "+selector, c.do("texts", selector).Raw, want)
}

// inspect checks that the Apps follow the theme, size themselves, fit a phone,
// keep to the default content policy and throw no error.
func (c chat) inspect(name string) {
	c.t.Helper()
	path := ""
	if *screenshots != "" {
		path = filepath.Join(*screenshots, name)
	}
	rig.Equal(c.t, "faults of "+name, c.do("inspect", path).Raw, "[]")
}
