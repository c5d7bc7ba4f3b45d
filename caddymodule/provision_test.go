package caddymodule

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestASecretIsReadAsPeopleSaveIt(t *testing.T) {
	t.Chdir(t.TempDir())
	for content, want := range map[string]string{
		"s3cret": "s3cret", "s3cret\r\n": "s3cret", "\ufeffs3cret\n": "s3cret", "s3cret \n\n": "s3cret", "": "is empty", " \n\n": "is empty",
	} {
		if err := os.WriteFile("token", []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, placeholder := range []string{"{file.token}", "{file../token}"} {
			config, err := adapt(":80 {\nmcp_gateway https://example.com/mcp {\nupstream http://127.0.0.1:1\nsecret " + placeholder + "\n}\n}")
			if err != nil {
				t.Fatal(err)
			}
			h := Handler{Secret: gjson.GetBytes(config, "apps.http.servers.srv0.routes.0.handle.0.secret").Str}
			if err := h.resolvePlaceholders(); err == nil && h.Secret != want || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%s holding %q: got %q, %v", placeholder, content, h.Secret, err)
			}
		}
	}
}

func TestAKeyPrefixMayBeAPlaceholder(t *testing.T) {
	t.Setenv("KEY_PREFIX", "sk_")
	h := Handler{APIKeys: &APIKeys{Prefix: new("{env.KEY_PREFIX}")}}
	if err := h.resolvePlaceholders(); err != nil || *h.APIKeys.Prefix != "sk_" {
		t.Errorf("got %q, %v", *h.APIKeys.Prefix, err)
	}
}

func TestAnOriginIsKeptAsBrowsersSendIt(t *testing.T) {
	for text, want := range map[string]string{
		"https://app.example.com:443/": "https://app.example.com", "http://localhost:443": "http://localhost:443", "vscode-file://app": "vscode-file://app",
	} {
		if got, err := parseOrigin(text); got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}
