package page_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/gateway/page"
)

func TestConnectShowsOnlyWhatWorksHere(t *testing.T) {
	public := &url.URL{Scheme: "https", Host: "resumes.example.com", Path: "/mcp"}
	for name, test := range map[string]struct {
		options    page.ConnectOptions
		has, lacks []string
	}{
		"built-in server": {
			page.ConnectOptions{URL: public, OAuth: true, Keys: true, Account: true, KeysPage: "/keys"},
			[]string{"acme-co https://resumes.example.com/mcp", "<summary>ChatGPT", "YOUR_KEY", `href="/mcp/account"`, `href="/keys"`},
			[]string{"cannot reach"},
		},
		"keys only":   {page.ConnectOptions{URL: public, Keys: true}, []string{"YOUR_KEY"}, []string{"<summary>ChatGPT", "sign in", "/account"}},
		"issuer only": {page.ConnectOptions{URL: public, OAuth: true}, []string{"sign in"}, []string{"YOUR_KEY", "/account"}},
		"loopback":    {page.ConnectOptions{URL: &url.URL{Scheme: "http", Host: "[::1]:8080"}, OAuth: true}, []string{"cannot reach"}, nil},
	} {
		test.options.Name = "Acme & Co"
		w := httptest.NewRecorder()
		page.Connect(test.options).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://other.example.com/mcp/connect", nil))
		for _, text := range test.has {
			if !strings.Contains(w.Body.String(), text) {
				t.Errorf("%s: the page lacks %q", name, text)
			}
		}
		for _, text := range append(test.lacks, "other.example.com") {
			if strings.Contains(w.Body.String(), text) {
				t.Errorf("%s: the page has %q", name, text)
			}
		}
	}
}

func TestConnectIsOnlyRead(t *testing.T) {
	w := httptest.NewRecorder()
	page.Connect(page.ConnectOptions{URL: &url.URL{}}).ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/connect", nil))
	if w.Code != http.StatusMethodNotAllowed || w.Header().Get("Allow") != "GET, HEAD" {
		t.Errorf("got %d %v", w.Code, w.Header())
	}
}
