package check

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/credential"
	"github.com/resumegate/resumegate/gateway/oauth"
	"github.com/resumegate/resumegate/gateway/outbound"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/clip"
)

// Flag names a flag that stands for a user. The second user's has "other-" before it.
type Flag string

// The flags that stand for a user.
const (
	Key    Flag = "key"
	Login  Flag = "login"
	Cookie Flag = "cookie"
	Token  Flag = "token"
	UserID Flag = "user"
)

// User holds the flags that were given for one user.
type User map[Flag]string

// loginMethod is how a deployment's users get in without a key of the product.
type loginMethod struct {
	flag Flag
	// noun is what the flag holds, and advice says how to get one.
	noun, advice string
	// madeUp is a value that must be refused, or "" if only a read can show that.
	madeUp string
	signIn func(given string) (*auth.Caller, error)
}

func (c *checker) loginKind() string { return c.Options.Profile.Login.Kind() }

// findLoginMethod returns nil if users bring or are given a key, or if the product has no accounts.
func (c *checker) findLoginMethod() *loginMethod {
	o, kind := c.Options, c.loginKind()
	switch {
	case kind == config.LoginNone:
	case o.Issuer != nil && (c.User[UserID] == "" || o.Credential.Exchange != nil):
		return &loginMethod{Token, "token", "Give an access token that " + o.Issuer.URL + " issued for " + o.URL.String() + ".", "", c.byIssuer}
	case o.Issuer == nil && (o.OAuth == nil || o.OAuth.Login == oauth.LoginAPIKey):
	case o.Issuer == nil && kind == config.LoginPassword:
		return &loginMethod{Login, "password", "Give a user's name and password as NAME:PASSWORD.", strings.ToLower(rand.Text()) + "@example.com:" + rand.Text(), c.byPassword}
	case o.Issuer == nil && kind == config.LoginCookie:
		madeUp := strings.ReplaceAll(strings.Join(o.Profile.Login.Cookies, "=0; ")+"=0", "*", "")
		return &loginMethod{Cookie, "cookie", "Sign in at the product, and copy a request's Cookie header from the browser's network log.", madeUp, c.byCookie}
	case o.Issuer == nil && kind == config.LoginProvider:
		method := &loginMethod{Token, "token", "Sign in at the product, and copy the access token from a request's Authorization header in the browser's network log.", "", c.byProviderToken}
		if o.Profile.Login.Identify != "" {
			method.madeUp = rand.Text()
		}
		return method
	case o.Issuer != nil, o.OAuth.Login == oauth.LoginOIDC, o.OAuth.Login == oauth.LoginSession && o.Profile.Session.Mint == nil:
		return &loginMethod{UserID, "id", "Give a user's id, as their sign-in would give it.", "", func(id string) (*auth.Caller, error) {
			return &auth.Caller{User: id, Subject: id}, nil
		}}
	}
	return nil
}

// byPassword signs in with "name:password", until signOut.
func (c *checker) byPassword(given string) (*auth.Caller, error) {
	username, password, _ := strings.Cut(given, ":")
	login, owner, err := c.Gateway.Logins().SignIn(c.ctx, username, password)
	if err == nil {
		c.signedIn = append(c.signedIn, owner.User)
	}
	return c.keep(login, owner, err)
}

// signOut ends the logins that the check began. A cookie or a token that it was given stays its owner's.
func (c *checker) signOut() {
	for _, user := range c.signedIn {
		_, _ = c.Gateway.RevokeUser(context.WithoutCancel(c.ctx), user) // The store is about to be deleted.
	}
}

func (c *checker) byCookie(header string) (*auth.Caller, error) {
	return c.keep(c.Gateway.Logins().FromBrowser(c.ctx, withoutPrefix(header, "Cookie:"), http.Header{}))
}

func (c *checker) byProviderToken(token string) (_ *auth.Caller, err error) {
	login := &credential.Login{Token: withoutPrefix(token, "Bearer "), Obtained: time.Now()}
	owner := auth.Owner{User: "with the token " + secret.Hash(login.Token)[:8]}
	if c.Options.Profile.Login.Identify != "" {
		owner, err = c.Gateway.Logins().Identify(c.ctx, login)
	}
	return c.keep(login, owner, err)
}

func (c *checker) byIssuer(token string) (*auth.Caller, error) {
	issuer, err := auth.NewIssuer(*c.Options.Issuer, c.Options.URL.String(), c.Options.Logger)
	if err != nil {
		return nil, err
	}
	return issuer.Verify(c.ctx, withoutPrefix(token, "Bearer "))
}

// withoutPrefix drops what is easily copied along with a header's value.
func withoutPrefix(text, prefix string) string {
	if strings.EqualFold(text[:min(len(text), len(prefix))], prefix) {
		text = text[len(prefix):]
	}
	return strings.TrimSpace(text)
}

// keep stores the outcome of a sign-in, as a grant would.
func (c *checker) keep(login *credential.Login, owner auth.Owner, err error) (*auth.Caller, error) {
	if err != nil {
		return nil, err
	}
	ref, err := c.Gateway.Logins().Save(c.ctx, owner.User, login)
	return &auth.Caller{User: owner.User, Login: ref}, err
}

func (c *checker) noAccounts() outcome {
	c.caller = &auth.Caller{User: "owner", Subject: "owner"}
	return pass("The product has no accounts, and the gateway lets nobody in who has not signed in.")
}

// correctCalls is the fix for a sign-in that the product neither accepts nor refuses.
const correctCalls = "Correct the calls in %s. A path with a leading slash starts at the upstream's origin, any other at its base URL."

// login signs in as the deployment's users do. The later checks act as that user, even if a key works too.
func (c *checker) login() outcome {
	method, refusal := c.method, ""
	if !c.reached || c.surface == nil {
		return skip("It needs the upstream and its operations.")
	}
	settings := "the oauth block of the Caddyfile"
	if login := c.Options.Profile.Login; login != nil {
		settings = "login, at " + login.At.String()
	}
	if method.madeUp != "" {
		_, err := method.signIn(method.madeUp)
		if _, refused := errors.AsType[*credential.Refused](err); err == nil {
			return fail("A made-up %s was accepted.", method.noun).fix("See that the product refuses one, and that token and subject find nothing in a refusal, in %s.", settings)
		} else if !refused && !errors.Is(err, auth.ErrRejected) {
			return fail("A made-up %s was neither accepted nor refused: %v.", method.noun, err).fix(correctCalls, settings)
		}
		refusal = "A made-up " + method.noun + " is refused" + productWords(err) + ". "
	}
	if c.User[method.flag] == "" {
		return skip("%sIt needs --%s.", refusal, method.flag)
	}
	caller, err := method.signIn(c.User[method.flag])
	if fault, refused := errors.AsType[*credential.Refused](err); refused && fault.PasswordAccepted {
		return fail("With --%s, the product accepted the password, but then %v.", method.flag, err).fix("Correct identify or subject in %s.", settings)
	} else if err != nil && !refused && method.flag == Login {
		return fail("With --%s, %v.", method.flag, err).fix(correctCalls, settings)
	} else if err != nil {
		return fail("With --%s, %v%s.", method.flag, err, productWords(err)).fix("%s If you did, correct %s.", method.advice, settings)
	}
	if c.caller = caller; method.madeUp == "" {
		return pass("The checks below act as the user %s, and show whether the product takes that.", cmp.Or(caller.Subject, caller.User))
	}
	return pass("%s--%s works, and belongs to the user %s.", refusal, method.flag, caller.User)
}

// productWords returns the product's words in a refusal, as a part of a sentence.
func productWords(err error) string {
	if refused, ok := errors.AsType[*credential.Refused](err); ok && refused.Words != "" {
		return ` ("` + refused.Words + `")`
	}
	return ""
}

// provider does the first thing that a sign-in at an OpenID provider does.
func (c *checker) provider() outcome {
	issuer := c.Options.OAuth.OIDC.Issuer
	client := outbound.Trusted(upstream.DefaultTimeout)
	client.CheckRedirect = nil // The request holds no secret.
	if _, err := oidc.NewProvider(oidc.ClientContext(c.ctx, client), issuer); err != nil {
		return fail("The discovery document of %s cannot be used, so nobody can sign in: %s.", issuer, clip.Text(err.Error(), 300)).
			fix("Give `login oidc` the issuer exactly as that document gives it, and let this host reach it.")
	}
	return pass("%s answers as an OpenID provider. Only a browser can try the client's id and secret, at %s/account.", issuer, c.Options.URL)
}

// userFlag returns the flag by which this deployment's users are best given, and how to get its value.
func (c *checker) userFlag() (Flag, string) {
	if c.method != nil {
		return c.method.flag, c.method.advice
	}
	return Key, "Give an API key of a user of the product."
}

// otherCaller returns the second user, and the flag that names them. Both the caller and the error are nil if none is given.
func (c *checker) otherCaller() (*auth.Caller, Flag, error) {
	flag, _ := c.userFlag()
	if c.method != nil && c.Other[flag] != "" {
		other, err := c.method.signIn(c.Other[flag])
		return other, flag, err
	}
	if c.keys != nil && c.Other[Key] != "" {
		user, err := c.owner(c.keys, c.Other[Key])
		return c.withKey(user, c.Other[Key]), Key, err
	}
	return nil, flag, nil
}
