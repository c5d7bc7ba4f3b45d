package oauth

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestFromPastedKeyToToken(t *testing.T) {
	s := newSite(t)
	a := s.app("Claude", hosted+"?tenant=1")
	login := s.browser().get(a.authorizeURL()).says("Sign in to Acme Resumes", "connect Claude")
	if link := login.link("Make one in Acme Resumes"); link != s.server.URL+"/settings/keys" {
		t.Errorf("keys are made at %s", link)
	}
	back := login.press("Continue", "key", " "+aliceKey+"\r\n").
		says("Allow Claude to use", "alice@example.com", "assistant.example.com", "Read your resumes").lacks("Delete resumes").
		press("Allow").callback()
	if back.Get("state") != "s & t=1" || back.Get("iss") != s.url || back.Get("tenant") != "1" {
		t.Errorf("the client got %v", back)
	}
	r := a.redeem(back.Get("code"))
	got := r.tokens()
	if got.Type != "Bearer" || got.ExpiresIn != 3600 || got.Scope != "read write" || r.header.Get("Cache-Control") != "no-store" {
		t.Errorf("got %s with %v", r.body, r.header)
	}
	c := s.live(got.Access, "read", "write")
	if c.User != "alice" || c.Subject != "alice" || c.Name != "alice@example.com" || c.Client != "Claude" || c.Key != aliceKey || c.AllScopes {
		t.Errorf("the caller is %+v", c)
	}
}

func TestRedirectURIMatching(t *testing.T) {
	s := newSite(t)
	b := s.signedIn("alice")
	for _, test := range []struct {
		registered, given string
		ok                bool
	}{
		{loopback, "http://localhost:58135/callback", true},
		{"http://127.0.0.1:33418", "http://127.0.0.1:1", true},
		{"http://[::1]/cb", "http://[::1]:9/cb", true},
		{"cursor://anysphere.cursor-mcp/oauth/callback", "cursor://anysphere.cursor-mcp/oauth/callback", true},
		{hosted, "", true},
		{loopback, "http://127.0.0.1/callback", false},
		{loopback, "http://localhost:1/callback/", false},
		{loopback, "http://localhost:1/callback?x", false},
		{loopback, "http://localhost:1@example.com/callback", false},
		{hosted, "https://assistant.example.com:8443/callback", false},
		{hosted, "https://Assistant.example.com/callback", false},
		{hosted, hosted + "/../other", false},
	} {
		a := s.app("App", test.registered)
		a.redirect = test.given
		if r := b.get(a.authorizeURL()); !test.ok {
			r.want(http.StatusBadRequest).says("has not registered")
		} else if r = r.press("Allow"); strings.HasPrefix(r.header.Get("Location"), test.given) {
			a.redeem(r.callback().Get("code")).tokens()
		} else {
			t.Errorf("%v led to %s", test, r.header.Get("Location"))
		}
	}
}

func TestFaultsGoBackToTheClient(t *testing.T) {
	s := newSite(t)
	local, website, b := s.app("App", loopback), s.app("App", hosted), s.browser()
	for _, test := range [][3]string{
		{"code_challenge_method", "plain", "invalid_request"},
		{"code_challenge_method", "", "invalid_request"},
		{"code_challenge", "", "invalid_request"},
		{"code_challenge", "short", "invalid_request"},
		{"response_type", "token", "unsupported_response_type"},
		{"response_type", "", "invalid_request"},
		{"scope", strings.Repeat("x", maxScope+1), "invalid_scope"},
		{"resource", s.url + "2", "invalid_target"},
		{"resource", s.url + "/other", "invalid_target"},
		{"resource", s.url + "#x", "invalid_target"},
		{"resource", s.server.URL, "invalid_target"},
		{"resource", "https://example.com/mcp", "invalid_target"},
	} {
		// A website that anyone could have registered is only linked to.
		link := b.get(website.authorizeURL(test[0], test[1])).want(http.StatusBadRequest).link("Return to assistant.example.com")
		for _, back := range []url.Values{b.get(local.authorizeURL(test[0], test[1])).callback(), must(url.Parse(link)).Query()} {
			if back.Get("error") != test[2] || back.Get("iss") != s.url || back.Get("state") != "s & t=1" || back.Has("code") {
				t.Errorf("%.40v: the client got %v", test, back)
			}
		}
	}
	b.get(local.authorizeURL() + "&redirect_uri=" + loopback).want(http.StatusBadRequest).says("more than once")
	if back := b.get(local.authorizeURL() + "&scope=a&scope=b").callback(); back.Get("error") != "invalid_request" {
		t.Errorf("a repeated scope gave %v", back)
	}
}

func TestResourcesThatMeanThisGateway(t *testing.T) {
	s := newSite(t, func(o *Options) { o.URL = must(url.Parse("https://resumes.example.com/mcp")) })
	for _, resource := range []string{"", "https://resumes.example.com/mcp/", "https://resumes.example.com/mcp?a=1", "HTTPS://Resumes.Example.com:443/mcp"} {
		if refused := s.node().checkResource(url.Values{"resource": {resource}}); refused != nil {
			t.Errorf("%q: %v", resource, refused)
		}
	}
	s = newSite(t)
	a, b := s.app("App", hosted), s.signedIn("alice")
	for _, resource := range []string{"", s.url + "/", s.url + "?a=1"} {
		a.redeem(a.code(b, "resource", resource), "resource", resource).tokens()
	}
}

func TestScopesOffered(t *testing.T) {
	s := newSite(t)
	b := s.signedIn("alice")
	for asked, want := range map[string]string{
		"": "read write", "openid offline_access": "read write", "write  read": "read write", "read offline_access": "read", "read delete": "read",
	} {
		if got := s.app("App", hosted).connect(b, "scope", asked); got.Scope != want {
			t.Errorf("%q gave %q, want %q", asked, got.Scope, want)
		}
	}
	s.reload(func(o *Options) { o.Scopes = nil })
	s.live(s.app("App", hosted).connect(b).Access)
}

func TestARememberedGrantSkipsConsentOnlyForAProvenClient(t *testing.T) {
	s := newSite(t, func(o *Options) {
		o.Clients = []ClientConfig{
			{ID: "both", RedirectURIs: []string{hosted, hosted + "2", loopback}},
			{ID: "confidential", Secret: "secret", RedirectURIs: []string{loopback}},
		}
	})
	b := s.signedIn("alice")
	a := &app{site: s, id: "both", redirect: hosted}
	a.connect(b)
	s.live(a.redeem(b.get(a.authorizeURL("scope", "read")).callback().Get("code")).tokens().Access, "read")
	for _, pairs := range [][]string{{"scope", "read delete"}, {"prompt", "consent"}, {"redirect_uri", loopback}, {"redirect_uri", hosted + "2"}} {
		b.get(a.authorizeURL(pairs...)).says("Allow both")
	}
	s.signedIn("bob").get(a.authorizeURL()).says("Allow both")

	// What the user takes back is asked for again.
	b.get(a.authorizeURL("prompt", "consent")).press("Allow", "scope", "read").callback()
	b.get(a.authorizeURL()).says("Allow both")

	for _, uri := range []string{loopback, "cursor://anysphere.cursor-mcp/oauth/callback"} {
		local := s.app("Local", uri)
		local.connect(b)
		b.get(local.authorizeURL()).says("an app on this device")
	}
	confidential := &app{s, "confidential", "secret", loopback}
	confidential.connect(b)
	b.get(confidential.authorizeURL()).callback()
}
