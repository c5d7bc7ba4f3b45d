package caddymodule

import (
	"strings"
	"testing"
)

func TestAnOriginIsKeptAsBrowsersSendIt(t *testing.T) {
	for text, want := range map[string]string{
		"https://app.example.com:443/": "https://app.example.com", "http://localhost:443": "http://localhost:443", "vscode-file://app": "vscode-file://app",
	} {
		if got, err := parseOrigin(text); got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func TestASettingThatCouldNotWorkIsRefused(t *testing.T) {
	for want, h := range map[string]*Handler{
		"would match nothing":      {AllowOrigins: []string{"https://*.example.com"}},
		"must start with https://": {APIKeys: &APIKeys{Page: "example.com/keys"}},
	} {
		h.URL, h.Upstream = "https://example.com/mcp", "http://127.0.0.1:1"
		if err := h.readOptions(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
