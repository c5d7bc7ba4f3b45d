package bench

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

const (
	clientID = "bench"
	// sessionCookie holds a user's key, in a browser that is signed in to the mock.
	sessionCookie = "session"
)

var scopes = []string{"resumes:read", "resumes:write", "resumes:delete"}

// way is a way of signing in, other than sending an API key.
type way struct {
	// settings are lines of the Caddyfile, in which MOCK is the mock's origin, and login is the profile's.
	settings, login string
}

const (
	builtIn     = "oauth server {\nclient " + clientID + " {\nredirect_uris " + rig.Callback + "\n}\n"
	account     = " {\nclient_id " + clientID + "\nclient_secret secret\n}\n"
	issuer      = "oauth issuer MOCK {\njwks_url MOCK/jwks\n"
	serviceUser = "credential header x-api-key " + serviceKey + "\ncredential user_header " + userHeader
)

var ways = map[string]way{
	"token":         {builtIn + "}", ""},
	"password":      {builtIn + "}", "{operation: POST login, token: .token, subject: .id}"},
	"cookie":        {builtIn + "}", "{type: cookie, page: /login, cookies: [" + sessionCookie + "], identify: GET me, subject: .id}"},
	"provider":      {builtIn + "login oidc MOCK" + account + "}", "{type: provider}"},
	"jwt":           {issuer + "}\n" + serviceUser, ""},
	"introspection": {issuer + "introspection MOCK/introspect" + account + "}\n" + serviceUser, ""},
	"exchange":      {issuer + "}\ncredential exchange MOCK/token" + account, ""},
	"assertion":     {issuer + "}\ncredential assertion\n" + serviceUser, ""},
}

// signIn gives a user the tokens of one way: from the issuer, or through the built-in server's pages.
func (l *lab) signIn(way, gateway, user string) (accessToken, refreshToken string) {
	if strings.HasPrefix(ways[way].settings, issuer) {
		return l.issue(user, gateway, ""), ""
	}
	visitor := rig.Visit(l.t)
	visitor.Key, visitor.Email, visitor.Password, visitor.Provider = keyPrefix+user, user, "password", l.mock.url
	// A cookie is for every port of its host, so the gateway gets this one too.
	visitor.Do(http.MethodGet, l.mock.url+"/login/"+user, "")
	app := visitor.Assistant(gateway, clientID).SignIn(strings.Join(scopes, " "), scopes...)
	return app.Access, app.Refresh
}

// signingIn takes a new user from the authorization request to a token. An address may do that 600 times a minute.
var signingIn = work{name: "sign-in", floor: get("/api/me", "email"), allowance: 600 / (usualClients + 1), step: func(c *client) step {
	return func(context.Context) error {
		if c.signInAnother() == "" {
			return errors.New("the sign-in gave no token")
		}
		return nil
	}
}}

type tokenClaims struct {
	jwt.Claims
	Scope string `json:"scope"`
	Nonce string `json:"nonce,omitempty"`
}

// serveSignIn gives the mock its logins, and makes it an OpenID provider. It returns how to sign a JWT.
// The provider's access tokens are users' keys, and it checks nothing that the gateway sends it.
func serveSignIn(t testing.TB, m *mock) func(user, audience, nonce string) string {
	key := jose.JSONWebKey{Key: must(rsa.GenerateKey(rand.Reader, 2048))(t), KeyID: "bench", Use: "sig", Algorithm: string(jose.RS256)}
	keys := string(must(json.Marshal(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{key.Public()}}))(t))
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, new(jose.SignerOptions).WithType("JWT")))(t)
	issue := func(user, audience, nonce string) string {
		usual := jwt.Claims{Issuer: m.url, Subject: user, Audience: jwt.Audience{audience}, Expiry: jwt.NewNumericDate(time.Now().Add(24 * time.Hour))}
		return must(jwt.Signed(signer).Claims(tokenClaims{usual, strings.Join(scopes, " "), nonce}).Serialize())(t)
	}
	claimsOf := func(token string) string {
		return string(must(jose.ParseSignedCompact(token, []jose.SignatureAlgorithm{jose.RS256}))(t).UnsafePayloadWithoutVerification())
	}

	m.HandleFunc("GET /login/{user}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", sessionCookie+"="+keyPrefix+r.PathValue("user")+"; Path=/")
	})
	m.HandleFunc("POST /api/login", func(w http.ResponseWriter, r *http.Request) {
		user := rawjson.Text(rawjson.Get(bodyOf(r), "email"))
		send(w, `{"id":"`, user, `","token":"`, keyPrefix, user, `"}`)
	})
	m.HandleFunc("GET /jwks", func(w http.ResponseWriter, _ *http.Request) { send(w, keys) })
	m.HandleFunc("GET /.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		send(w, strings.ReplaceAll(`{"issuer":"MOCK","jwks_uri":"MOCK/jwks","authorization_endpoint":"MOCK/authorize","token_endpoint":"MOCK/token"}`, "MOCK", m.url))
	})
	m.route("GET /authorize", func(w http.ResponseWriter, r *http.Request, user string, _ *stored) {
		// The code is the ID token, so that the mock needs no state.
		back := url.Values{"code": {issue(user, clientID, r.FormValue("nonce"))}, "state": {r.FormValue("state")}}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+back.Encode(), http.StatusFound)
	})
	m.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		token := r.FormValue("code") + r.FormValue("subject_token")
		user := rawjson.Text(rawjson.Get(claimsOf(token), "sub"))
		send(w, `{"access_token":"`, keyPrefix, user, `","token_type":"Bearer","expires_in":86400,"refresh_token":"unused","id_token":"`, token, `"}`)
	})
	m.HandleFunc("POST /introspect", func(w http.ResponseWriter, r *http.Request) {
		send(w, `{"active":true,`, claimsOf(r.FormValue("token"))[1:])
	})
	return issue
}
