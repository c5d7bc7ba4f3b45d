package oauth

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestRegistrationsRedirectURIs(t *testing.T) {
	s := newSite(t)
	for uri, ok := range map[string]bool{
		hosted: true, loopback: true, "http://127.0.0.1:33418": true, "http://[::1]/cb": true,
		"cursor://anysphere.cursor-mcp/oauth/callback": true, "com.example.app:/callback": true,

		"javascript:alert(1)": false, "JavaScript://x/%0aalert(1)": false, "data:text/html,x": false, "file:///tmp/x": false,
		"http://example.com/cb": false, "http://localhost.example.com/cb": false, "http://localhost@example.com/": false,
		hosted + "#": false, "/callback": false, "": false, "https:///cb": false, "https://exаmple.com/": false,
		`https://a.example.com\.b.example.com/`: false, hosted + "\r\nX: y": false, hosted + strings.Repeat("x", maxRedirects): false,
	} {
		r := s.tryRegister(fmt.Sprintf(`{"redirect_uris":[%q]}`, uri))
		if (r.status == http.StatusCreated) != ok || !ok && r.field("error") != "invalid_redirect_uri" {
			t.Errorf("%.50q: %d %.200s", uri, r.status, r.body)
		}
	}
}

func TestRegistrationRefusals(t *testing.T) {
	s := newSite(t)
	const uris = `"redirect_uris":["` + hosted + `"]`
	for _, body := range []string{
		``, `[]`, `{"redirect_uris":"x"}`, `{` + uris + `,"grant_types":["client_credentials"]}`,
		`{` + uris + `,"response_types":["token"]}`, `{` + uris + `,"token_endpoint_auth_method":"private_key_jwt"}`,
	} {
		s.tryRegister(body).refused(http.StatusBadRequest, "invalid_client_metadata")
	}
	if said := s.tryRegister(`{"redirect_uris":"x"}`).field("error_description"); !strings.Contains(said, "wrong type in redirect_uris") {
		t.Errorf("the member is not named: %s", said)
	}
	s.tryRegister(`{}`).refused(http.StatusBadRequest, "invalid_redirect_uri")
	s.tryRegister(`{"client_name":"`+strings.Repeat("x", maxBody)+`"}`).refused(http.StatusRequestEntityTooLarge, "invalid_client_metadata")
}

func TestARegistrationLastsAndCannotBeAltered(t *testing.T) {
	s := newSite(t)
	a := s.app("App", hosted)
	s.wait(5 * 365 * 24 * time.Hour)
	s.reload()
	b := s.signedIn("alice")
	s.live(a.connect(b).Access, "read", "write")
	for _, id := range []string{a.id[:20] + "AAAA" + a.id[24:], a.id + "\n", "other", ""} {
		b.get(a.authorizeURL("client_id", id)).want(http.StatusBadRequest).says("Unknown app")
		a.refresh("x", "client_id", id).refused(http.StatusUnauthorized, "invalid_client")
	}
}

func TestConfidentialClients(t *testing.T) {
	s := newSite(t, func(o *Options) {
		o.Clients = []ClientConfig{{ID: "our app", Secret: "a+b/c=%", RedirectURIs: []string{hosted}}}
	})
	b := s.signedIn("alice")
	r := s.tryRegister(`{"redirect_uris":["` + hosted + `"]}`).want(http.StatusCreated)
	if r.field("token_endpoint_auth_method") != "client_secret_basic" || r.field("client_secret_expires_at") != "0" {
		t.Fatalf("got %s", r.body)
	}
	for _, a := range []*app{{s, r.field("client_id"), r.field("client_secret"), hosted}, {s, "our app", "a+b/c=%", hosted}} {
		code := a.code(b)
		a.redeem(code, "client_secret", "").refused(http.StatusUnauthorized, "invalid_client")
		a.redeem(code, "client_secret", "wrong").refused(http.StatusUnauthorized, "invalid_client")
		got := a.redeem(code).tokens()
		basic := func(id, password string) *reply {
			request := &http.Request{Header: http.Header{}}
			request.SetBasicAuth(id, password)
			form := with(url.Values{}, "grant_type", "refresh_token", "refresh_token", got.Refresh)
			return b.post(s.url+tokenPath, form, "Authorization", request.Header.Get("Authorization"))
		}
		basic(a.id, a.secret).tokens()
		basic(url.QueryEscape(a.id), url.QueryEscape(a.secret)).tokens()
		if wrong := basic(a.id, "wrong").want(http.StatusUnauthorized); wrong.header.Get("WWW-Authenticate") == "" {
			t.Error("no challenge")
		}
		a.post(revokePath, "token", got.Refresh, "client_secret", "wrong").refused(http.StatusUnauthorized, "invalid_client")
		s.live(got.Access, "read", "write")
	}
}
