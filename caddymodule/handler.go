// Package caddymodule puts the gateway into Caddy: the mcp_gateway directive
// and handler, its metrics and its admin route. It also registers the `mcp` commands.
package caddymodule

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/resumegate/resumegate/gateway/credential"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"

	"github.com/resumegate/resumegate/gateway"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/event"
	"github.com/resumegate/resumegate/gateway/oauth"
)

func init() {
	caddy.RegisterModule(new(Handler))
}

// Handler serves an MCP endpoint in front of a REST API. It answers its URL,
// the paths below it and its well-known documents, and passes on the rest.
//
// Secrets, URLs and file names may be `{env.*}` or `{file.*}` placeholders.
type Handler struct {
	// The public URL of the MCP endpoint, which is also the audience of its
	// tokens. Plain http is accepted for loopback only. Required.
	URL string `json:"url,omitempty"`

	// The base URL of the REST API. Required.
	Upstream string `json:"upstream,omitempty"`

	// The settings of the reverse_proxy handler that carries upstream calls.
	// Without `upstreams`, it dials the host of the base URL. With no settings
	// at all, calls use only the handler's default transport.
	ProxyRaw json.RawMessage `json:"proxy,omitempty"`

	// How long one upstream call may take. Default: 30s.
	Timeout caddy.Duration `json:"timeout,omitempty"`

	// The name of a built-in profile, or the path of a profile's file.
	// Default: `standard`, unless `operations` is given.
	Profile string `json:"profile,omitempty"`

	// The OpenAPI document, in place of the profile's: a file, a URL, or a
	// path on the upstream.
	OpenAPI string `json:"openapi,omitempty"`

	// Operations to offer as tools, each named by its id in snake_case.
	Operations []string `json:"operations,omitempty"`

	// How the product's API keys are verified, where the profile does not say
	// or is to be overridden.
	APIKeys *APIKeys `json:"api_keys,omitempty"`

	// Who issues OAuth tokens. Default: the built-in server.
	OAuth *OAuth `json:"oauth,omitempty"`

	// What the upstream gets from a caller who has no key of its own.
	Credential *credential.Config `json:"credential,omitempty"`

	// Where grants, links and events are kept. Default: a bbolt file in
	// Caddy's data directory.
	Store *Store `json:"store,omitempty"`

	// At least 32 characters that protect signing keys and webhook secrets.
	// Default: a random one, kept in Caddy's storage. Nodes that share a store
	// but not that storage need it set.
	Secret string `json:"secret,omitempty"`

	// Keeps no undo records, and offers no undo tool.
	UndoOff bool `json:"undo_off,omitempty"`

	// How often each user may call. Default: 600 a minute.
	RateLimit *RateLimit `json:"rate_limit,omitempty"`

	// The operator's receivers of signed events.
	Webhooks []event.Webhook `json:"webhooks,omitempty"`

	// Browser origins that may call the endpoint, beside its own. `*` is any.
	AllowOrigins []string `json:"allow_origins,omitempty"`

	// Refuse a request whose header and body name different protocol
	// versions, as the specification asks. Some hosted clients send those.
	StrictVersions bool `json:"strict_versions,omitempty"`

	// Where these settings stand in a Caddyfile, for error messages.
	Source string `json:"source,omitempty"`

	gateway *gateway.Gateway
	options gateway.Options
	proxy   *proxy
	// storeKey names the entry of the pool of stores that this handler holds.
	storeKey string
	// identityHeaders name the user to the upstream.
	identityHeaders []string
	// place and inner come from the other gateways on the site; inner ones
	// have their URL below this one's.
	place gateway.Place
	inner []*Handler
}

// APIKeys overrides the profile's `keys`, a setting at a time.
type APIKeys struct {
	// Keeps clients from sending the product's keys themselves. Signing in
	// through the built-in server still uses them.
	Off bool `json:"off,omitempty"`
	// The path of a GET that answers 2xx only to a live key.
	Verify string `json:"verify,omitempty"`
	// The header in which the upstream wants the key. Default: as its OpenAPI
	// security scheme says, or else x-api-key.
	Header string `json:"header,omitempty"`
	// The word before the key in that header. Default: Bearer in
	// Authorization, and none elsewhere.
	Scheme string `json:"scheme,omitempty"`
	// The text that every key starts with.
	Prefix *string `json:"prefix,omitempty"`
	// The page where users make keys.
	Page string `json:"page,omitempty"`
}

// OAuth says who issues tokens. Set one field.
type OAuth struct {
	// Takes API keys only.
	Off bool `json:"off,omitempty"`
	// The built-in authorization server.
	Server *oauth.Config `json:"server,omitempty"`
	// The operator's own issuer.
	Issuer *auth.IssuerConfig `json:"issuer,omitempty"`
}

// Store says where the gateway keeps its records. Set one field.
type Store struct {
	// The path of a bbolt file, for one node.
	Bolt string `json:"bolt,omitempty"`
	// The redis:// or rediss:// URL of a Redis or Valkey server, for many.
	// With a master_name in its query, it names sentinels.
	Redis string `json:"redis,omitempty"`
}

// RateLimit is a number of calls in a window of time, or off.
type RateLimit struct {
	Off    bool           `json:"off,omitempty"`
	Calls  int            `json:"calls,omitempty"`
	Window caddy.Duration `json:"window,omitempty"`
}

// CaddyModule returns the Caddy module information.
func (*Handler) CaddyModule() caddy.ModuleInfo {
	return caddy.ModuleInfo{ID: "http.handlers.mcp_gateway", New: func() caddy.Module { return new(Handler) }}
}

// ServeHTTP matches the original URI, so that no rewrite can hide the gateway.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request, next caddyhttp.Handler) error {
	ctx := r.Context()
	original := ctx.Value(caddyhttp.OriginalRequestCtxKey).(http.Request)
	if !h.claims(original.URL.Path) {
		h.stripIdentity(r.Header)
		return h.gateway.Editor().Pass(w, r, original.URL, next)
	}
	// The access log would record keys, codes and links. The gateway writes its own line.
	caddyhttp.SetVar(ctx, caddyhttp.LogSkipVar, true)
	address, _ := caddyhttp.GetVar(ctx, caddyhttp.ClientIPVarKey).(string)
	r = r.WithContext(auth.WithAddress(ctx, address))
	r.Method, r.URL = original.Method, original.URL
	h.gateway.ServeHTTP(w, r)
	return nil
}

func (h *Handler) claims(path string) bool {
	for _, inner := range h.inner {
		if inner.claims(path) {
			return false
		}
	}
	return h.gateway.Claims(path, h.place)
}

// stripIdentity removes the headers that name a user from a request that bypasses
// the gateway. CGI-style servers read an underscore in a name as a hyphen.
func (h *Handler) stripIdentity(header http.Header) {
	for _, identity := range h.identityHeaders {
		for name := range header {
			if strings.EqualFold(strings.ReplaceAll(name, "_", "-"), strings.ReplaceAll(identity, "_", "-")) {
				delete(header, name)
			}
		}
	}
}

// Interface guards
var (
	_ caddy.Provisioner           = (*Handler)(nil)
	_ caddy.CleanerUpper          = (*Handler)(nil)
	_ caddyhttp.MiddlewareHandler = (*Handler)(nil)
)
