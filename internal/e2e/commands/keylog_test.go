package commands

import (
	"io/fs"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
)

var (
	siteAddress    = regexp.MustCompile(`(?m)^\S+ \{$`)
	gatewayURL     = regexp.MustCompile(`mcp_gateway \S+ \{`)
	productAddress = regexp.MustCompile(`(?m)^(\s*(?:reverse_proxy |upstream http://))(?:http://)?[^\s/]+`)
	globalOptions  = regexp.MustCompile(`(?m)^\{$`)
)

// wantNoKeyLogged runs a Caddyfile on loopback with its product down, and sends a key straight to the product.
func wantNoKeyLogged(t *testing.T, caddyfile, header string) {
	caddy := rig.New(t)
	caddyfile = siteAddress.ReplaceAllString(caddyfile, caddy.Origin+" {\nbind 127.0.0.1\nlog")
	caddyfile = gatewayURL.ReplaceAllString(caddyfile, "mcp_gateway "+caddy.Origin+"/mcp {")
	caddyfile = productAddress.ReplaceAllString(caddyfile, "${1}"+need.FreeAddress(t))
	caddy.Write("Caddyfile", globalOptions.ReplaceAllString(caddyfile, "{\ndebug"))
	caddy.Start()
	rig.Do(t, "GET", caddy.Origin+"/api/resumes", "", header, "a-secret-key", "X-Other", "a-logged-value").Want(t, http.StatusBadGateway)
	rig.Eventually(t, "the request's log lines", func() bool {
		return strings.Contains(caddy.Log(), "http.log.error") && strings.Contains(caddy.Log(), "http.log.access")
	})
	rig.Contains(t, caddy.Log(), "a-logged-value")
	rig.Lacks(t, caddy.Log(), "a-secret-key")
}

func TestShippedCaddyfilesLogNoKey(t *testing.T) {
	t.Parallel()
	found := 0
	err := filepath.WalkDir("../../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "Caddyfile" {
			found++
			t.Run(path, func(t *testing.T) { wantNoKeyLogged(t, readFile(t, path), "x-api-key") })
		}
		return err
	})
	if err != nil || found < 2 {
		t.Errorf("found %d Caddyfiles: %v", found, err)
	}
}

func TestThePrintedCaddyfileLogsNoKey(t *testing.T) {
	t.Parallel()
	caddy := rig.New(t)
	document := caddy.Write("api.json", `{"openapi":"3.1.0","info":{"title":"CVs"},"security":[{"key":[]}],
		"components":{"securitySchemes":{"key":{"type":"apiKey","in":"header","name":"x-cv-token"}}},
		"paths":{"/me":{"get":{"operationId":"me"}},"/resumes":{"get":{"operationId":"listResumes"}}}}`)
	printed := mcp(t, caddy, "init", "--openapi", document, "--verify", "/me", "--output", filepath.Join(caddy.Dir, "p.yaml")).exits(0).out
	for _, header := range []string{"x-api-key", "x-cv-token"} {
		wantNoKeyLogged(t, printed, header)
	}
}
