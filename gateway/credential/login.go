package credential

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/upstream"
)

// Login is what the product gave a user for signing in. All of it is secret.
type Login struct {
	Token        string `json:"token,omitempty"`
	RefreshToken string `json:"refresh_token,omitempty"`
	CSRF         string `json:"csrf,omitempty"`
	// Obtained is when the product gave it, or last renewed it.
	Obtained time.Time `json:"obtained"`
	// Expires is zero if the product did not say.
	Expires time.Time `json:"expires,omitzero"`

	Cookies Cookies `json:"cookies,omitempty"`
	// CookiesSaved is when changed cookies were last stored.
	CookiesSaved time.Time `json:"cookies_saved,omitzero"`
	// SingleUse is set once the product has refused cookies because it had replaced them.
	SingleUse bool `json:"single_use,omitempty"`
	// set is what replies have said about the cookies since the login was loaded.
	set []setCookie
}

func (l *Login) expired() bool { return !l.Expires.IsZero() && !now().Before(l.Expires) }

// due reports whether the login is in the last quarter of its life, or about to expire.
func (l *Login) due() bool {
	life := l.Expires.Sub(l.Obtained)
	return !l.Expires.IsZero() && l.Expires.Sub(now()) < max(life/4, min(renewalMargin, life/2))
}

// header returns the headers of a call that is made with a login.
func (l *Logins) header(login *Login) http.Header {
	header := maps.Clone(l.fixed)
	if login.Token != "" {
		name := http.CanonicalHeaderKey(cmp.Or(l.profile.Header, authorization))
		header[name] = []string{config.HeaderValue(name, l.profile.Scheme, login.Token)}
	}
	l.addSessionHeaders(header, login)
	return header
}

// errNothingGiven means that a reply holds no credential, whatever its status.
var errNothingGiven = errors.New("the product's reply holds no token or cookie where the profile's login.token or login.cookies looks")

// absorb puts what the reply to a sign-in or a renewal gives into a login.
func (l *Logins) absorb(ctx context.Context, login *Login, reply *upstream.Reply) error {
	body, vars := expr.Decode(reply.Body), l.vars(login, reply)
	// An expression that does not fit the reply, as it may not fit a refusal, finds nothing.
	token, _ := textOf(ctx, l.profile.Token, body, vars)
	// A token may come with its scheme, as it does in a header.
	token = token[strings.LastIndexByte(token, ' ')+1:]
	if l.profile.Token == nil && !login.Cookies.holdSession(l.profile) || l.profile.Token != nil && (token == "" || !auth.IsVisibleASCII(token)) {
		return errNothingGiven
	}
	refreshToken, _ := textOf(ctx, l.profile.RefreshToken, body, vars)
	login.Token, login.RefreshToken, login.Obtained = token, cmp.Or(refreshToken, login.RefreshToken), now()
	expiry, _ := textOf(ctx, cmp.Or(l.profile.Expires, usualExpiry), body, l.vars(login, reply))
	// Any reply may extend a cookie's life, so that life only says when to renew.
	if login.Expires = timeOf(expiry); login.Expires.IsZero() && token == "" && l.Renew != nil {
		login.Expires = l.cookieExpiry(reply)
	}
	return nil
}

// usualExpiry prefers a JWT's own claim, since products give a life in various units.
var usualExpiry, _ = expr.Parse(`$claims.exp // (objects | .expires_in // .expiresIn // .expires_at // .expiresAt)`)

// timeOf reads a life in seconds, a Unix time in seconds or milliseconds, or an
// RFC 3339 time. It returns zero for anything else, and for a time that has passed.
func timeOf(text string) time.Time {
	end, _ := time.Parse(time.RFC3339, text)
	switch number, err := strconv.ParseFloat(text, 64); {
	case err != nil:
	case number < 1e9:
		end = now().Add(time.Duration(number * float64(time.Second)))
	case number < 1e11:
		end = time.Unix(int64(number), 0)
	case number < 1e14:
		end = time.UnixMilli(int64(number))
	}
	if !end.After(now()) {
		return time.Time{}
	}
	return end
}

// vars returns the variables of an expression that reads a reply.
func (l *Logins) vars(login *Login, reply *upstream.Reply) expr.Vars {
	headers := make(map[string]any, len(reply.Header))
	for name := range reply.Header {
		headers[strings.ToLower(name)] = reply.Header.Get(name)
	}
	return expr.Vars{Origin: l.options.Origin, Headers: headers, Claims: claimsOf(login.Token)}
}

// claimsOf returns a JWT's claims, or nil for any other token. They are not
// verified: the token has just come from the product itself.
func claimsOf(token string) any {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return nil
	}
	payload, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "="))
	if claims, ok := expr.Decode(payload).(map[string]any); ok {
		return claims
	}
	return nil
}

// textOf runs an expression that a profile may leave out.
func textOf(ctx context.Context, e *expr.Expr, input any, vars expr.Vars) (string, error) {
	if e == nil {
		return "", nil
	}
	return e.Text(ctx, input, vars)
}

// ownerIn returns the user whom a reply names, or auth.ErrRejected.
func (l *Logins) ownerIn(ctx context.Context, reply *upstream.Reply, vars expr.Vars) (owner auth.Owner, err error) {
	body := expr.Decode(reply.Body)
	if owner.User, err = l.profile.Subject.UserID(ctx, body, vars); err == nil && owner.User == "" {
		err = fmt.Errorf("%w: the profile's login.subject finds no user in the product's reply", auth.ErrRejected)
	}
	if err == nil {
		owner.Name, err = textOf(ctx, l.profile.Name, body, vars)
	}
	return owner, err
}
