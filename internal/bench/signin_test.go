package bench

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/oauth2"
)

const (
	clientID = "bench"
	// These are paths on the mock.
	callbackPath = "/callback"
	jwksPath     = "/jwks"
)

var (
	scopes      = []string{"resumes:read", "resumes:write", "resumes:delete"}
	hiddenField = regexp.MustCompile(`name="form" value="([^"]+)"`)
)

// signIn takes a user through the built-in server's pages, as a browser would.
func signIn(t testing.TB, gateway, callback, key string) (accessToken, refreshToken string) {
	app := oauth2.Config{ClientID: clientID, RedirectURL: callback, Scopes: scopes, Endpoint: oauth2.Endpoint{
		AuthURL: gateway + "/oauth/authorize", TokenURL: gateway + "/oauth/token", AuthStyle: oauth2.AuthStyleInParams,
	}}
	browser := http.Client{Jar: must(cookiejar.New(nil))(t), Timeout: patience}
	var (
		page     []byte
		location *url.URL
	)
	show := func(response *http.Response, err error) {
		check(t, err)
		defer response.Body.Close()
		page, location = must(io.ReadAll(response.Body))(t), response.Request.URL
	}
	submit := func(path string, values url.Values) {
		field := hiddenField.FindSubmatch(page)
		if field == nil {
			t.Fatalf("%s has no form: %s", location, page)
		}
		values.Set("form", string(field[1]))
		show(browser.PostForm(gateway+path, values)) //nolint:bodyclose // show closes it.
	}
	verifier := oauth2.GenerateVerifier()
	show(browser.Get(app.AuthCodeURL("state", oauth2.S256ChallengeOption(verifier)))) //nolint:bodyclose // show closes it.
	submit("/oauth/login", url.Values{"key": {key}})
	submit("/oauth/consent", url.Values{"decision": {"allow"}, "scope": scopes})
	token := must(app.Exchange(t.Context(), location.Query().Get("code"), oauth2.VerifierOption(verifier)))(t)
	return token.AccessToken, token.RefreshToken
}

// serveIssuer makes the mock an issuer of JWTs too, and returns how to sign one.
func serveIssuer(t testing.TB, m *mock) func(user, audience string) string {
	key := jose.JSONWebKey{Key: must(rsa.GenerateKey(rand.Reader, 2048))(t), KeyID: "bench", Use: "sig", Algorithm: string(jose.RS256)}
	keys := string(must(json.Marshal(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{key.Public()}}))(t))
	m.HandleFunc("GET "+jwksPath, func(w http.ResponseWriter, _ *http.Request) { send(w, keys) })
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, new(jose.SignerOptions).WithType("at+jwt")))(t)
	return func(user, audience string) string {
		return must(jwt.Signed(signer).Claims(struct {
			jwt.Claims
			Scope string `json:"scope"`
		}{
			jwt.Claims{Issuer: m.url, Subject: user, Audience: jwt.Audience{audience}, Expiry: jwt.NewNumericDate(time.Now().Add(24 * time.Hour))},
			strings.Join(scopes, " "),
		}).Serialize())(t)
	}
}
