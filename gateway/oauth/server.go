// Package oauth is the built-in OAuth 2.1 authorization server, with its
// sign-in, consent and account pages.
//
// Any node serves any step. What comes before a sign-in (registrations, forms,
// the trip to an OpenID provider) is sealed and carried by the other party, so
// strangers write nothing to the store. What comes after is one record for each
// grant, so every change to a grant is atomic and a token is verified by one read.
package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/page"
	"github.com/resumegate/resumegate/gateway/secret"
)

// Paths below the gateway's URL.
const (
	authorizePath = "/oauth/authorize"
	consentPath   = "/oauth/consent"
	loginPath     = "/oauth/login"
	logoutPath    = "/oauth/logout"
	callbackPath  = "/oauth/callback"
	tokenPath     = "/oauth/token"
	registerPath  = "/oauth/register"
	revokePath    = "/oauth/revoke"
	accountPath   = "/account"
)

// Server is the authorization server of one gateway.
type Server struct {
	o    Options
	site page.Site
	// issuer is the public URL; origin and base are its parts, with no trailing slash.
	issuer, origin, base string

	accessLife, grantLife time.Duration
	now                   func() time.Time

	login     login
	minter    *minter // nil unless keys are minted
	clients   map[string]*client
	documents *documents
	memos     *lru.Cache[string, *memo]
	routes    map[string]route
}

var _ auth.Own = (*Server)(nil)

// route is what one path does for each method.
type route struct {
	get, post handler
	// api routes answer programs, from any origin, in JSON. The rest answer browsers.
	api bool
}

// handler answers a request, or returns the error to answer it with.
type handler func(w http.ResponseWriter, r *http.Request) error

// New checks the settings and returns a server. It uses neither the network nor the store.
func New(o Options) (*Server, error) {
	if err := page.CheckLogo(o.Logo); err != nil {
		return nil, err
	}
	if o.AccessTokenLife < 0 || o.MaxGrantLife < 0 {
		return nil, errors.New("access_token_life and max_grant_life must be above zero")
	}
	s := &Server{
		o:          o,
		site:       page.Site{Name: cmp.Or(o.Name, o.Product, o.URL.Hostname()), Logo: o.Logo},
		issuer:     o.URL.String(),
		origin:     page.Origin(o.URL),
		base:       strings.TrimSuffix(o.URL.EscapedPath(), "/"),
		accessLife: cmp.Or(time.Duration(o.AccessTokenLife), defaultAccessLife),
		grantLife:  cmp.Or(time.Duration(o.MaxGrantLife), defaultGrantLife),
		now:        time.Now,
		documents:  newDocuments(o.Outbound),
	}
	s.memos, _ = lru.New[string, *memo](memoSize) // It fails only for a size below one.
	s.routes = map[string]route{
		authorizePath: {get: s.authorize},
		consentPath:   {post: s.consent},
		logoutPath:    {post: s.logout},
		accountPath:   {get: s.account, post: s.changeAccount},
		tokenPath:     {post: s.token, api: true},
		registerPath:  {post: s.register, api: true},
		revokePath:    {post: s.revoke, api: true},
	}
	var err error
	if s.clients, err = configuredClients(o.Clients); err != nil {
		return nil, err
	}
	if s.login, err = s.newLogin(); err != nil {
		return nil, err
	}
	return s, nil
}

// Metadata returns the RFC 8414 document.
func (s *Server) Metadata() []byte {
	root := s.origin + s.base
	document, _ := json.Marshal(struct { // Strings always encode.
		Issuer        string   `json:"issuer"`
		Authorization string   `json:"authorization_endpoint"`
		Token         string   `json:"token_endpoint"`
		Registration  string   `json:"registration_endpoint"`
		Revocation    string   `json:"revocation_endpoint"`
		Scopes        []string `json:"scopes_supported,omitempty"`
		ResponseTypes []string `json:"response_types_supported"`
		ResponseModes []string `json:"response_modes_supported"`
		GrantTypes    []string `json:"grant_types_supported"`
		TokenAuth     []string `json:"token_endpoint_auth_methods_supported"`
		RevokeAuth    []string `json:"revocation_endpoint_auth_methods_supported"`
		Challenges    []string `json:"code_challenge_methods_supported"`
		IssParameter  bool     `json:"authorization_response_iss_parameter_supported"`
		Documents     bool     `json:"client_id_metadata_document_supported"`
	}{
		s.issuer, root + authorizePath, root + tokenPath, root + registerPath, root + revokePath,
		s.scopeNames(), []string{"code"}, []string{"query"}, grantTypes, authMethods, authMethods, []string{"S256"}, true, true,
	})
	return document
}

// ServeHTTP answers the paths below <url>/oauth/, and <url>/account.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimSuffix(strings.TrimPrefix(r.URL.EscapedPath(), s.base), "/")
	route := s.routes[path]
	page.Protect(w)
	if route.api {
		// No cookie or other ambient credential counts on these routes.
		h := w.Header()
		h.Set("Access-Control-Allow-Origin", "*")
		h.Set("Access-Control-Expose-Headers", "Retry-After, WWW-Authenticate")
		if r.Method == http.MethodOptions {
			h.Set("Access-Control-Allow-Methods", "POST")
			h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, MCP-Protocol-Version, *")
			h.Set("Access-Control-Max-Age", "7200")
			w.WriteHeader(http.StatusNoContent)
			return
		}
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	if err := s.dispatch(w, r, route); err != nil {
		s.fail(w, err, route.api)
	}
}

func (s *Server) dispatch(w http.ResponseWriter, r *http.Request, route route) error {
	var serve handler
	var allowed []string
	if route.get != nil {
		allowed = append(allowed, http.MethodGet)
	}
	if route.post != nil {
		allowed = append(allowed, http.MethodPost)
	}
	switch r.Method {
	case http.MethodGet:
		serve = route.get
	case http.MethodPost:
		serve = route.post
	}
	switch {
	case allowed == nil:
		return refuse(http.StatusNotFound, "invalid_request", "There is no page at this address.")
	case serve == nil:
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		return refuse(http.StatusMethodNotAllowed, "invalid_request", "This address takes only %s requests.", strings.Join(allowed, " and "))
	case len(r.URL.RawQuery) > maxQuery:
		return refuse(http.StatusRequestURITooLong, "invalid_request", "The query of this address is longer than %d bytes.", maxQuery)
	}
	if !route.api {
		if err := s.take(r.Context(), "page", auth.Address(r), pagesPerMinute); err != nil {
			return err
		}
	}
	return serve(w, r)
}

// take counts one request against a limit for each minute.
func (s *Server) take(ctx context.Context, what, who string, limit int) error {
	wait, err := s.o.Store.Take(ctx, "oauth/"+what+"/"+secret.Hash(who), limit, time.Minute)
	if err != nil {
		return fmt.Errorf("counting a request: %w", err)
	}
	if wait > 0 {
		return &auth.Throttled{Wait: wait}
	}
	return nil
}

// checkResource refuses a request for a token for anything but this gateway
// (RFC 8707). Clients vary the host's case, a trailing slash and the query.
func (s *Server) checkResource(values url.Values) *refusal {
	for _, text := range values["resource"] {
		if text == "" {
			continue
		}
		u, err := url.Parse(text)
		if err != nil || u.User != nil || u.Fragment != "" || page.Origin(u) != s.origin || strings.TrimSuffix(u.EscapedPath(), "/") != s.base {
			return invalid("invalid_target", "This server issues tokens only for the resource %s.", s.issuer)
		}
	}
	return nil
}
