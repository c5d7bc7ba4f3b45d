package endpoint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

func TestAppsCostOnlyTheClientsThatMayShowThem(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	client := d.As(0)
	withApps := strings.Replace(modernMeta, "{}", `{"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}}`, 1)
	for i, c := range []struct {
		name, meta string
		want       bool
	}{{"that says it shows none", modernMeta, false}, {"that says it shows them", withApps, true}, {"that does not say", `"_meta":{}`, true}} {
		operation := fmt.Sprintf(`{"op":"replace","path":"/content/basics/headline","value":"Headline %d"}`, i)
		result := client.RPC("tools/call", fmt.Sprintf(`{"name":"patch_resume","arguments":{"id":%q,"operations":[%s]},%s}`, d.Product.FirstResume(), operation, c.meta)).Get("result")
		rig.Contains(t, result.Get("content.0.text").Str, `"undo"`)
		rig.Equal(t, "changes for a client "+c.name, result.Get("_meta.resumegate/changes").Exists(), c.want)
	}

	links := client.RPC("tools/list", "{}").Get("result.tools.#._meta.ui.resourceUri")
	rig.Equal(t, "the tools' Apps", len(links.Array()), 2)
	for _, uri := range links.Array() {
		for _, meta := range []string{withApps, `"_meta":{}`} {
			contents := client.RPC("resources/read", fmt.Sprintf(`{"uri":%s,%s}`, uri.Raw, meta)).Get("result.contents.0")
			rig.Equal(t, "the type", contents.Get("mimeType").Str, "text/html;profile=mcp-app")
			rig.Contains(t, contents.Get("text").Str, "<!DOCTYPE html>", "ui/initialize")
		}
	}
	rig.Lacks(t, client.RPC("resources/list", "{}").Body, "ui://")
}

func TestAProfileCanTurnAnAppOff(t *testing.T) {
	t.Parallel()
	caddy, product := rig.New(t), sampletest.Start(t)
	caddy.Write("plain.yaml", "extends: standard\ntools:\n  patch_resume: {app: false}\n")
	caddy.Configure("mcp_gateway {$SITE}/mcp {\nupstream " + product.API + "\nprofile plain.yaml\n}")
	caddy.Start()
	client := rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: product.Users[0].Key}
	rig.Equal(t, "the tools' Apps", client.RPC("tools/list", "{}").Get("result.tools.#._meta.ui.resourceUri").Raw, `["ui://resumegate/pages"]`)
	reply := client.Try("patch_resume", `{"id":%q,"operations":[{"op":"replace","path":"/coverLetter","value":"Hello"}]}`, product.FirstResume())
	rig.Contains(t, reply.Get("result.content.0.text").Str, `"undo"`)
	rig.Lacks(t, reply.Body, "_meta")
}
