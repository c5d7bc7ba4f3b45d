package endpoint

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// claimSet is a token's claims, whose shape is the provider's.
type claimSet map[string]any

// with returns a copy with changes. A nil value removes a claim.
func (c claimSet) with(changes claimSet) claimSet {
	changed := maps.Clone(c)
	maps.Copy(changed, changes)
	maps.DeleteFunc(changed, func(_ string, value any) bool { return value == nil })
	return changed
}

// providerShape is how one identity provider's metadata and tokens look, by its own documentation.
type providerShape struct {
	// issuerPath ends the issuer's URL, and keysPath is where its keys are.
	issuerPath, keysPath string
	algorithm            jose.SignatureAlgorithm
	// typ is the header of that name, if its tokens have one.
	typ jose.ContentType
	// user is the id that the upstream must be told.
	user string
	// idToken is the claims of an ID token for the client CLIENT_ID.
	idToken claimSet
	// accessToken is the claims that a request for a resource and scopes gets. It
	// is nil if the provider would refuse that request.
	accessToken func(resource string, scopes []string) claimSet
	// accepted and rejected are other tokens of the provider, as changes to an access token.
	accepted, rejected map[string]claimSet
}

// knownScopes returns the scopes as a token names them, if they are all among those known.
func knownScopes(scopes []string, known map[string]string) (string, bool) {
	var names []string
	for _, scope := range scopes {
		name, ok := known[scope]
		if !ok {
			return "", false
		}
		names = append(names, name)
	}
	return strings.TrimSpace(strings.Join(names, " ")), true
}

// profileScopes returns the standard profile's scopes after a prefix, as known under those same names.
func profileScopes(prefix string) map[string]string {
	known := map[string]string{}
	for _, scope := range []string{"resumes:read", "resumes:write", "resumes:delete"} {
		known[prefix+scope] = prefix + scope
	}
	return known
}

func onlyIf(ok bool, c claimSet) claimSet {
	if !ok {
		return nil
	}
	return c
}

// providerShapes has each provider under the name that its files in examples/providers start with.
var providerShapes = map[string]providerShape{
	"entra": {
		issuerPath: "/TENANT_ID/v2.0", keysPath: "/TENANT_ID/discovery/v2.0/keys", algorithm: jose.RS256, typ: "JWT", user: "object-id",
		idToken: claimSet{"sub": "for-this-client", "oid": "object-id", "tid": "TENANT_ID", "preferred_username": "robin@example.com", "ver": "2.0"},
		accessToken: func(resource string, scopes []string) claimSet {
			scp, ok := knownScopes(scopes, map[string]string{
				resource + "/Resumes.Read": "Resumes.Read", resource + "/Resumes.Write": "Resumes.Write", resource + "/Resumes.Delete": "Resumes.Delete", "offline_access": "",
			})
			return onlyIf(ok, claimSet{"aud": "API_CLIENT_ID", "sub": "for-the-api", "oid": "object-id", "azp": "assistant", "scp": scp, "ver": "2.0"})
		},
		rejected: map[string]claimSet{
			"one for another API":          {"aud": "OTHER_CLIENT_ID"},
			"one with no oid":              {"oid": nil},
			"an ID token of the API's app": {"scp": nil, "azp": nil},
		},
	},
	"cognito": {
		issuerPath: "/POOL_ID", keysPath: "/POOL_ID/.well-known/jwks.json", algorithm: jose.RS256, user: "user-uuid",
		idToken: claimSet{"sub": "user-uuid", "token_use": "id", "cognito:username": "robin", "email": "robin@example.com", "email_verified": "true"},
		accessToken: func(resource string, scopes []string) claimSet {
			scope, ok := knownScopes(scopes, profileScopes(resource+"/"))
			return onlyIf(ok, claimSet{"aud": resource, "sub": "user-uuid", "client_id": "assistant", "token_use": "access", "scope": scope, "username": "robin"})
		},
		accepted: map[string]claimSet{"one with no audience, of a listed client": {"aud": nil, "client_id": "APP_CLIENT_ID"}},
		rejected: map[string]claimSet{
			"one with no audience, of another client":   {"aud": nil},
			"one for another API, of a listed client":   {"aud": "https://other.example.com", "client_id": "APP_CLIENT_ID"},
			"an ID token whose audience is that client": {"aud": "APP_CLIENT_ID", "token_use": "id", "client_id": nil, "scope": nil},
		},
	},
	"keycloak": {
		issuerPath: "/realms/REALM", keysPath: "/realms/REALM/protocol/openid-connect/certs", algorithm: jose.RS256, typ: "JWT", user: "user-uuid",
		accessToken: func(resource string, scopes []string) claimSet {
			scope, ok := knownScopes(scopes, profileScopes(""))
			return onlyIf(ok, claimSet{"aud": []string{resource, "account"}, "sub": "user-uuid", "typ": "Bearer", "azp": "assistant", "scope": "profile email " + scope})
		},
		rejected: map[string]claimSet{"one made with no mapper": {"aud": "account"}, "an ID token with the mapper's audience": {"typ": "ID", "scope": nil}},
	},
	"auth0": {
		issuerPath: "/", keysPath: "/.well-known/jwks.json", algorithm: jose.RS256, typ: "JWT", user: "auth0|123456",
		accessToken: func(resource string, scopes []string) claimSet {
			known := profileScopes("")
			known["offline_access"] = "offline_access"
			scope, ok := knownScopes(scopes, known)
			return onlyIf(ok, claimSet{"aud": []string{resource, "https://example.com/userinfo"}, "sub": "auth0|123456", "azp": "assistant", "scope": scope})
		},
		accepted: map[string]claimSet{"one with the claims of RFC 9068": {"azp": nil, "client_id": "assistant", "jti": "1"}},
		rejected: map[string]claimSet{"an ID token": {"aud": "assistant", "scope": nil, "azp": nil}},
	},
	"supabase": {
		issuerPath: "/auth/v1", keysPath: "/auth/v1/.well-known/jwks.json", algorithm: jose.ES256, typ: "JWT", user: "user-uuid",
		idToken: claimSet{"sub": "user-uuid", "email": "robin@example.com", "email_verified": true},
		accessToken: func(_ string, scopes []string) claimSet {
			_, ok := knownScopes(scopes, map[string]string{"openid": "", "email": "", "profile": "", "phone": ""})
			return onlyIf(ok, claimSet{"aud": "authenticated", "sub": "user-uuid", "role": "authenticated", "client_id": "assistant", "session_id": "1"})
		},
		rejected: map[string]claimSet{"a session token of the app": {"client_id": nil}, "an ID token": {"aud": "assistant", "client_id": nil}},
	},
}

// mockProvider is a provider of one shape on loopback. It signs in whoever comes.
type mockProvider struct {
	providerShape
	t              *testing.T
	origin, issuer string
	key            crypto.Signer
}

func startProvider(t *testing.T, shape providerShape) *mockProvider {
	p := &mockProvider{providerShape: shape, t: t}
	if shape.algorithm == jose.RS256 {
		p.key, _ = rsa.GenerateKey(rand.Reader, 2048)
	} else {
		p.key, _ = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	p.origin, p.issuer = server.URL, server.URL+shape.issuerPath
	return p
}

func (p *mockProvider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch reply := json.NewEncoder(w); r.URL.Path {
	case strings.TrimSuffix(p.issuerPath, "/") + "/.well-known/openid-configuration":
		_ = reply.Encode(claimSet{
			"issuer": p.issuer, "jwks_uri": p.origin + p.keysPath, "id_token_signing_alg_values_supported": []string{string(p.algorithm)},
			"authorization_endpoint": p.origin + "/authorize", "token_endpoint": p.origin + "/token",
		})
	case p.keysPath:
		_ = reply.Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: p.key.Public(), KeyID: "1", Use: "sig"}}})
	case "/authorize":
		// The code is the nonce, so that the mock needs no state.
		back := url.Values{"code": {r.FormValue("nonce")}, "state": {r.FormValue("state")}}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+back.Encode(), http.StatusFound)
	case "/token":
		id := p.sign(p.idToken.with(claimSet{"aud": "CLIENT_ID", "nonce": r.FormValue("code")}))
		_ = reply.Encode(claimSet{"access_token": "opaque", "token_type": "Bearer", "id_token": id})
	default:
		http.NotFound(w, r)
	}
}

func (p *mockProvider) sign(c claimSet) string {
	options := new(jose.SignerOptions)
	if p.typ != "" {
		options.WithType(p.typ)
	}
	signer, _ := jose.NewSigner(jose.SigningKey{Algorithm: p.algorithm, Key: jose.JSONWebKey{Key: p.key, KeyID: "1"}}, options) // The key suits the algorithm.
	now := time.Now().Unix()
	token, err := jwt.Signed(signer).Claims(map[string]any(c.with(claimSet{"iss": p.issuer, "iat": now, "exp": now + 3600}))).Serialize()
	if err != nil {
		p.t.Error(err)
	}
	return token
}
