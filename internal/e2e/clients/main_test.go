// Package clients tests the gateway with other people's software: the official
// MCP clients and conformance suite, mcp-remote, an OpenID provider and Chromium.
// The Node packages are installed by `npm ci` in testdata.
package clients

import (
	"os"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestMain(m *testing.M) {
	rig.Main()
	os.Exit(m.Run())
}
