// Package endpoint tests the MCP endpoint, its authentication and its place in
// a Caddyfile, through a running Caddy.
package endpoint

import (
	"os"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestMain(m *testing.M) {
	rig.Main()
	os.Exit(m.Run())
}

const (
	unauthorized = `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Unauthorized"},"id":null}`
	ping         = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	modernMeta   = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)
