package endpoint

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

func TestTheRootCaddyfileRuns(t *testing.T) {
	t.Parallel()
	caddyfile, err := os.ReadFile("../../../Caddyfile")
	if err != nil {
		t.Fatal(err)
	}
	product, caddy := sampletest.Start(t), rig.New(t)
	caddy.Write("Caddyfile", strings.Replace(string(caddyfile), "\n{\n", "\n{\ndefault_bind 127.0.0.1\n", 1))
	caddy.Env = []string{"PRODUCT=" + product.Address, "API_PATH=/api/v1", "PROFILE=standard"}
	caddy.Start()
	client := rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: product.Users[0].Key}
	rig.Equal(t, "resumes", client.Call("list_resumes", "{}").Get("resumes.#").Int() > 0, true)
	rig.Contains(t, rig.Do(t, http.MethodGet, caddy.Origin+"/login", "").Body, "password")
}

func TestACatchAllCannotSwallowTheGateway(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	for name, site := range map[string]string{
		"handle":    "handle {\nrespond app\n}",
		"try_files": "try_files {path} /index.html\nfile_server",
		"rewrite":   "rewrite * /index.html?from={path}\nmethod GET\nfile_server",
	} {
		caddy := rig.New(t)
		caddy.Write("index.html", "app")
		caddy.Configure(site + "\nmcp_gateway {$SITE}/mcp {\nupstream " + product.API + "\n}")
		caddy.Start()
		client := rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: product.Users[0].Key}
		rig.Equal(t, name, client.Try("list_resumes", "{}").Succeeded(), true)
		rig.Equal(t, name, rig.Do(t, http.MethodGet, caddy.Origin+"/.well-known/oauth-authorization-server", "").Get("issuer").Str, client.URL)
		for _, path := range []string{"/", "/mcpx", "/.well-known/security.txt", "/.well-known/oauth-authorization-server/api/auth"} {
			rig.Equal(t, name+" "+path, rig.Do(t, http.MethodGet, caddy.Origin+path, "").Body, "app")
		}
	}
}

func TestGatewaysShareASite(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	caddy := rig.Serve(t, fmt.Sprintf(`
		mcp_gateway {$SITE}/mcp {
			upstream %s
		}
		mcp_gateway {$SITE}/mcp/jobs {
			upstream %[1]s
			profile hiresweep
		}
		respond app`, product.API))
	for path, tool := range map[string]string{"/mcp": "get_resume", "/mcp/jobs": "read_resume"} {
		client := rig.Client{T: t, URL: caddy.Origin + path, Bearer: product.Users[0].Key}
		rig.Contains(t, client.RPC("tools/list", "{}").Get("result.tools.#.name").Raw, `"`+tool+`"`)
		rig.Equal(t, "resource", rig.Do(t, http.MethodGet, caddy.Origin+"/.well-known/oauth-protected-resource"+path, "").Get("resource").Str, client.URL)
	}
	rig.Equal(t, "the root form is nobody's", rig.Do(t, http.MethodGet, caddy.Origin+"/.well-known/oauth-protected-resource", "").Body, "app")
}

func TestValidateNamesTheMistake(t *testing.T) {
	t.Parallel()
	caddy := rig.New(t)
	caddy.Write("mine.yaml", "extends: standard\ntools:\n  get_resume: {scope: resumes:reed}\n")
	for settings, want := range map[string][]string{
		"profile mine.yaml":                           {"mine.yaml:3", "did you mean", "resumes:read"},
		"operations GET_x":                            {"add `openapi <file or url>`", "Caddyfile:8"},
		"openapi api.json\noperations x":              {"api_key", "Caddyfile:8"},
		"oauth issuer https://id.example.com":         {"credential header"},
		"webhook https://hook.example.com {env.NONE}": {"{env.NONE} is empty"},
	} {
		caddy.Configure("mcp_gateway {$SITE}/mcp {\nupstream http://127.0.0.1:1\n" + settings + "\n}")
		output, err := caddy.Command("validate", "--config", "Caddyfile").CombinedOutput()
		rig.Equal(t, settings+" fails", err != nil, true)
		rig.Contains(t, string(output), want...)
	}
}
