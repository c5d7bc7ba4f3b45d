package bench

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/resumegate/resumegate/internal/rig"
)

const (
	clientID = "bench"
	// jwksPath is a path on the mock.
	jwksPath = "/jwks"
)

var scopes = []string{"resumes:read", "resumes:write", "resumes:delete"}

// signIn takes a user through the built-in server's pages.
func signIn(t testing.TB, gateway, key string) (accessToken, refreshToken string) {
	user := rig.Visit(t)
	user.Key = key
	app := user.Assistant(gateway, clientID).SignIn(strings.Join(scopes, " "), scopes...)
	return app.Access, app.Refresh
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
