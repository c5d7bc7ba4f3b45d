package auth

import (
	"maps"
	"net/http"
	"slices"
)

// IssuerConfig trusts the access tokens of the operator's own authorization server.
type IssuerConfig struct {
	// The issuer's identifier, exactly as its tokens give it in `iss`. Required.
	URL string `json:"url,omitempty"`

	// Where the issuer's signing keys are fetched. Set it if the issuer's public
	// URL cannot be reached from here. Default: from the issuer's RFC 8414 or
	// OpenID Connect metadata.
	JWKSURL string `json:"jwks_url,omitempty"`

	// The audiences accepted beside the gateway's public URL, for issuers that
	// do not know RFC 8707.
	Audiences []string `json:"audiences,omitempty"`

	// Scopes that every valid token holds, for issuers that know none of the
	// profile's. Clients are not told to ask for them. `*` is every scope.
	GrantScopes []string `json:"grant_scopes,omitempty"`

	// Scopes of the issuer's own that clients are told to ask for, such as the
	// one that selects the audience.
	RequestScopes []string `json:"request_scopes,omitempty"`

	// Asks the issuer about every token on every request (RFC 7662), so that
	// opaque tokens work and revoking one holds at once.
	Introspection *Introspection `json:"introspection,omitempty"`
}

// Introspection is the gateway's account at the issuer's RFC 7662 endpoint.
type Introspection struct {
	// The endpoint. Default: from the issuer's metadata.
	URL string `json:"url,omitempty"`

	// The gateway's client id at the issuer. Required.
	ClientID string `json:"client_id,omitempty"`

	// The gateway's client secret at the issuer. Required.
	ClientSecret string `json:"client_secret,omitempty"`
}

// Secrets returns the settings that may hold a placeholder.
func (c *IssuerConfig) Secrets() []*string {
	if c == nil || c.Introspection == nil {
		return nil
	}
	return []*string{&c.Introspection.ClientID, &c.Introspection.ClientSecret}
}

// Advertised returns what clients should ask this issuer for in order to hold
// the given scopes. Issuers refuse a request that names a scope they lack.
func (c *IssuerConfig) Advertised(scopes []string) []string {
	asked := slices.Clone(c.RequestScopes)
	for _, scope := range scopes {
		if !c.grantsAll() && !slices.Contains(c.GrantScopes, scope) && !slices.Contains(asked, scope) {
			asked = append(asked, scope)
		}
	}
	return asked
}

func (c *IssuerConfig) grantsAll() bool { return slices.Contains(c.GrantScopes, "*") }

// CredentialConfig is what the upstream gets from a caller who has no key of its own.
type CredentialConfig struct {
	// Fixed headers, such as a service key.
	Headers Headers `json:"headers,omitempty"`

	// The header that names the user, percent-encoded where the name holds `%`, `,`
	// or anything but visible ASCII. Default: X-Forwarded-User, unless an
	// exchanged token or an assertion names the user.
	UserHeader string `json:"user_header,omitempty"`

	// Trades the caller's token from the operator's issuer for one meant for the
	// upstream (RFC 8693), sent as `Authorization: Bearer`.
	Exchange *TokenEndpoint `json:"exchange,omitempty"`

	// Gets a token for the gateway itself (RFC 6749, section 4.4), sent as
	// `Authorization: Bearer`.
	ClientCredentials *TokenEndpoint `json:"client_credentials,omitempty"`

	// Signs a short-lived JWT that names the user. The upstream verifies it with
	// the keys at `<url>/jwks.json`.
	Assertion *AssertionConfig `json:"assertion,omitempty"`
}

// Headers maps a header's name to its value. The values are pointers so that
// placeholders in them can be resolved in place; in JSON they are strings.
type Headers map[string]*string

// TokenEndpoint is where, and as whom, the gateway gets a token for the upstream.
type TokenEndpoint struct {
	// The token endpoint. Required.
	URL string `json:"url,omitempty"`

	// The gateway's client id there. Required.
	ClientID string `json:"client_id,omitempty"`

	// The gateway's client secret there. Required.
	ClientSecret string `json:"client_secret,omitempty"`

	// The scopes to ask for.
	Scopes []string `json:"scopes,omitempty"`

	// The `audience` parameter: the upstream's name at the issuer.
	Audience string `json:"audience,omitempty"`

	// The `resource` parameter (RFC 8707): the upstream's URL at the issuer.
	Resource string `json:"resource,omitempty"`
}

// AssertionConfig shapes the JWT that names the user to the upstream.
type AssertionConfig struct {
	// The header that carries it. Default: Authorization, where it follows `Bearer`.
	Header string `json:"header,omitempty"`

	// Its `aud` claim. Default: the upstream's base URL.
	Audience string `json:"audience,omitempty"`
}

// Secrets returns the settings that may hold a placeholder.
func (c *CredentialConfig) Secrets() []*string {
	if c == nil {
		return nil
	}
	secrets := slices.DeleteFunc(slices.Collect(maps.Values(c.Headers)), func(value *string) bool { return value == nil })
	for _, endpoint := range []*TokenEndpoint{c.Exchange, c.ClientCredentials} {
		if endpoint != nil {
			secrets = append(secrets, &endpoint.ClientID, &endpoint.ClientSecret)
		}
	}
	return secrets
}

// IdentityHeaders lists the headers that name the user to the upstream. They
// must be stripped from any request that reaches it by another route.
func (c CredentialConfig) IdentityHeaders() []string {
	var names []string
	if name := c.userHeader(); name != "" {
		names = append(names, name)
	}
	// Authorization stays: the product's own clients need it, and an assertion cannot be forged.
	if c.Assertion != nil && c.Assertion.header() != authorization {
		names = append(names, c.Assertion.header())
	}
	return names
}

func (c CredentialConfig) userHeader() string {
	if c.UserHeader == "" && c.Exchange == nil && c.Assertion == nil {
		return "X-Forwarded-User"
	}
	return http.CanonicalHeaderKey(c.UserHeader)
}

func (c *AssertionConfig) header() string {
	if c.Header == "" {
		return authorization
	}
	return http.CanonicalHeaderKey(c.Header)
}

const authorization = "Authorization"
