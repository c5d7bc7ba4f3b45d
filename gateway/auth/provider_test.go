package auth_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/secret"
)

const resource = "https://resumes.example.com/mcp"

var account = &auth.Introspection{ClientID: "gate:way", ClientSecret: "s3 cret+%"}

// claims change a good token's; nil removes one.
type claims map[string]any

// provider is an issuer at /tenant that, like Reactive Resume, answers "OK" to
// any path it does not know.
type provider struct {
	server   *httptest.Server
	url      string
	key      jose.JSONWebKey
	metadata string

	published atomic.Pointer[[]any]
	override  atomic.Pointer[http.HandlerFunc]
	active    sync.Map
	fetches   atomic.Int64
}

func newProvider(t testing.TB) *provider {
	p := &provider{key: newKey("first"), metadata: "/.well-known/oauth-authorization-server/tenant"}
	p.publish(p.key.Public())
	p.server = httptest.NewServer(p)
	t.Cleanup(p.server.Close)
	p.url = p.server.URL + "/tenant"
	return p
}

func newKey(id string) jose.JSONWebKey {
	return jose.JSONWebKey{KeyID: id, Algorithm: "ES256", Key: must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))}
}

func (p *provider) publish(keys ...any) { p.published.Store(new(append([]any{}, keys...))) }

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/jwks" {
		p.fetches.Add(1)
	}
	if handler := p.override.Load(); handler != nil {
		(*handler)(w, r)
		return
	}
	switch r.URL.Path {
	case p.metadata:
		writeJSON(w, claims{"issuer": p.url, "jwks_uri": p.server.URL + "/jwks", "introspection_endpoint": p.server.URL + "/introspect"})
	case "/jwks":
		writeJSON(w, claims{"keys": p.published.Load()})
	case "/introspect":
		if said, ok := p.active.Load(r.PostFormValue("token")); !isGateway(r) {
			w.WriteHeader(http.StatusUnauthorized)
		} else if ok {
			writeJSON(w, said)
		} else {
			writeJSON(w, claims{"active": false})
		}
	default:
		_, _ = w.Write([]byte("OK"))
	}
}

func isGateway(r *http.Request) bool {
	id, password, _ := r.BasicAuth()
	return id == url.QueryEscape(account.ClientID) && password == url.QueryEscape(account.ClientSecret)
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}

func (p *provider) issuer(config auth.IssuerConfig) *auth.Issuer {
	config.URL = p.url
	return must(auth.NewIssuer(config, resource, quiet))
}

func (p *provider) claims(changes claims) claims {
	all := claims{"iss": p.url, "sub": "ida", "aud": resource, "exp": in(3 * time.Hour), "scope": "read write", "client_id": "app"}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	return all
}

func in(d time.Duration) int64 { return time.Now().Add(d).Unix() }

func (p *provider) token(changes claims) string { return p.signed(p.key, "", changes) }

func (p *provider) signed(key jose.JSONWebKey, typ jose.ContentType, changes claims) string {
	options := &jose.SignerOptions{}
	if typ != "" {
		options.WithType(typ)
	}
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: jose.SignatureAlgorithm(key.Algorithm), Key: key}, options))
	return must(must(signer.Sign(must(json.Marshal(p.claims(changes))))).CompactSerialize())
}

func (p *provider) opaque(changes claims) string {
	token, said := secret.Token("opaque"), p.claims(changes)
	said["active"] = true
	p.active.Store(token, said)
	return token
}
