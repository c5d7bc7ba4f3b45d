package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/page"
	"github.com/resumegate/resumegate/gateway/secret"
)

const (
	discoveryLife = 10 * time.Minute
	// tripLife is how long a user may take at the provider.
	tripLife = 15 * time.Minute
	// maxCookie leaves room for a name within the 4,096 bytes that browsers keep.
	maxCookie = 4000
	// tripCookies is how many sign-ins one browser can have under way.
	tripCookies = 4
)

// oidcLogin signs users in at an OpenID provider.
type oidcLogin struct {
	*Server
	http       *http.Client
	discovered atomic.Pointer[discovery]
}

type discovery struct {
	provider *oidc.Provider
	expires  time.Time
}

// trip is a sign-in that is under way, sealed in a cookie.
type trip struct {
	State    string    `json:"s"`
	Nonce    string    `json:"n"`
	Verifier string    `json:"v"`
	Back     string    `json:"b"`
	Expires  time.Time `json:"e"`
}

func (s *Server) newOIDCLogin() (login, error) {
	config := s.o.OIDC
	if config == nil || config.Issuer == "" || config.ClientID == "" {
		return nil, errors.New("login oidc needs the provider's issuer URL and a client_id")
	}
	if u, err := url.Parse(config.Issuer); err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !page.Loopback(u)) {
		return nil, fmt.Errorf("the OpenID issuer %q must be an https URL, or http on loopback", config.Issuer)
	}
	if !s.o.HasCredential {
		return nil, errors.New("login oidc has no way to act for a user, who brings no key of the product: configure a credential")
	}
	l := &oidcLogin{Server: s, http: &http.Client{Timeout: 2 * remoteTimeout}}
	s.routes[callbackPath] = route{get: l.callback}
	return l, nil
}

func (l *oidcLogin) identify(r *http.Request) (*person, error) {
	h, err := l.browser(r)
	if h == nil || h.key != "" {
		return nil, err
	}
	return &person{identity: h.identity}, nil
}

// discover reads the provider's metadata when it is first needed. A failure is
// not kept, so the next sign-in tries again.
func (l *oidcLogin) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	config, d := l.o.OIDC, l.discovered.Load()
	if d == nil || expired(d.expires, l.now()) {
		provider, err := oidc.NewProvider(oidc.ClientContext(ctx, l.http), config.Issuer)
		if err != nil {
			return nil, nil, fmt.Errorf("discovering the OpenID provider: %w", err)
		}
		d = &discovery{provider, l.now().Add(discoveryLife)}
		l.discovered.Store(d)
	}
	scopes := config.Scopes
	if len(scopes) == 0 {
		scopes = []string{"profile", "email"}
	}
	endpoint := d.provider.Endpoint()
	if config.ClientSecret == "" {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return d.provider, &oauth2.Config{
		ClientID: config.ClientID, ClientSecret: config.ClientSecret, Endpoint: endpoint,
		RedirectURL: l.url(callbackPath), Scopes: union([]string{oidc.ScopeOpenID}, scopes),
	}, nil
}

// tripCookie spreads trips over a few cookies: two tabs seldom meet, and
// abandoned trips cannot pile up in the browser.
func tripCookie(state string) string {
	return fmt.Sprint("oidc", secret.KeyOf(state)[0]%tripCookies)
}

func (l *oidcLogin) begin(w http.ResponseWriter, r *http.Request, v visit) error {
	_, config, err := l.discover(r.Context())
	if err != nil {
		return err
	}
	t := trip{secret.Token(""), secret.Token(""), oauth2.GenerateVerifier(), v.back, l.now().Add(tripLife)}
	sealed := seal(l.o.Secret, l.issuer+callbackPath, t)
	if len(sealed) > maxCookie {
		return invalid("invalid_request", "The app's request is too long to keep while you sign in. It must send a shorter state.")
	}
	l.setCookie(w, tripCookie(t.State), sealed, tripLife)
	options := []oauth2.AuthCodeOption{oidc.Nonce(t.Nonce), oauth2.S256ChallengeOption(t.Verifier)}
	if v.another {
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	redirect(w, config.AuthCodeURL(t.State, options...))
	return nil
}

func (l *oidcLogin) callback(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	name := tripCookie(query.Get("state"))
	t, ok := unseal[trip](l.o.Secret, l.issuer+callbackPath, l.cookie(r, name))
	if !ok || t.State != query.Get("state") || expired(t.Expires, l.now()) {
		return invalid("invalid_request", "This sign-in took too long, or began in another browser. Start again from your assistant.").
			titled("Please try again")
	}
	l.setCookie(w, name, "", 0)
	if err := l.take(r.Context(), "login", auth.Address(r), signInsPerMinute); err != nil {
		return err
	}
	who, err := l.finish(r.Context(), t, query)
	if err != nil {
		l.o.Logger.Warn("an OpenID sign-in failed", "error", err)
		return refuse(http.StatusForbidden, "access_denied", "The sign-in was cancelled, or the provider's answer could not be verified.").
			titled("You are not signed in").offering("Try again", l.url(t.Back))
	}
	return l.signIn(w, r, &person{identity: who}, t.Back)
}

// finish exchanges the provider's code for the user's identity.
func (l *oidcLogin) finish(ctx context.Context, t trip, query url.Values) (identity, error) {
	if query.Has("iss") && query.Get("iss") != l.o.OIDC.Issuer {
		return identity{}, errors.New("the answer names another issuer")
	}
	if query.Has("error") {
		return identity{}, fmt.Errorf("the provider answered %.64q", query.Get("error"))
	}
	provider, config, err := l.discover(ctx)
	if err != nil {
		return identity{}, err
	}
	ctx = oidc.ClientContext(ctx, l.http)
	token, err := config.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(t.Verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// Its own text holds the provider's reply, which may repeat the code.
		return identity{}, fmt.Errorf("the token endpoint answered %d %.64q", refused.Response.StatusCode, refused.ErrorCode)
	} else if err != nil {
		return identity{}, err
	}
	raw, _ := token.Extra("id_token").(string)
	// A new verifier fetches the keys afresh, where go-oidc's shared one would
	// go on trusting a key that the provider has withdrawn.
	id, err := provider.VerifierContext(ctx, &oidc.Config{ClientID: config.ClientID}).Verify(ctx, raw)
	if err != nil {
		return identity{}, err
	}
	var claims struct {
		Email, Name string
		Username    string `json:"preferred_username"`
		Party       string `json:"azp"`
	}
	switch err := id.Claims(&claims); {
	case err != nil:
		return identity{}, err
	case id.Nonce != t.Nonce, strings.TrimSpace(id.Subject) == "", cmp.Or(claims.Party, config.ClientID) != config.ClientID:
		return identity{}, errors.New("the ID token has the wrong nonce, no subject, or another client as its party")
	}
	name := cmp.Or(claims.Email, claims.Username, claims.Name)
	if name == "" {
		// Strict providers give a profile only here (OpenID Connect Core section 5.4).
		if info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token)); err == nil && info.Subject == id.Subject && info.Claims(&claims) == nil {
			name = cmp.Or(claims.Email, claims.Username, claims.Name)
		}
	}
	return identity{User: l.o.OIDC.Issuer + "#" + id.Subject, Subject: id.Subject, Name: name}, nil
}
