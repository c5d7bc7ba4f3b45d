// Package endpoint tests the MCP endpoint, its authentication and its place in
// a Caddyfile, through a running Caddy.
package endpoint

import (
	"net/http"
	"os"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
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

// firstResume returns the id of a resume of the first user's.
func firstResume(d *sampletest.Deployment) string {
	return d.REST(0, http.MethodGet, "/resumes", "").Get("0.id").Str
}
