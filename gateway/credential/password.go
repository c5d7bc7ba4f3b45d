package credential

import (
	"cmp"
	"context"
	"errors"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/clip"
)

// maxRefusal is the length of the longest refusal that is shown.
const maxRefusal = 400

// Refused means that the product did not let a user sign in.
type Refused struct {
	// Words are the product's own, or "". They do not belong in a log.
	Words string
	// Err is auth.ErrRejected with the reason, or an *auth.Throttled.
	Err error
	// PasswordAccepted means that the product gave a token or cookie, and that naming the user failed.
	PasswordAccepted bool
}

func (r *Refused) Error() string { return r.Err.Error() }

// Unwrap returns Err.
func (r *Refused) Unwrap() error { return r.Err }

// SignIn passes a password to the product, once. An error is a *Refused, or else an outage.
func (l *Logins) SignIn(ctx context.Context, username, password string) (*Login, auth.Owner, error) {
	login := new(Login)
	if err := l.fetchCSRF(ctx, login); err != nil {
		return nil, auth.Owner{}, err
	}
	reply, err := l.call(ctx, &config.LoginCall{Operation: l.profile.Operation, Request: l.profile.Request, Form: l.profile.Form}, login,
		map[string]any{"username": username, "password": password, "csrf": l.csrfToken(login)},
		map[string]any{l.profile.UsernameField(): username, "password": password})
	if failure, ok := errors.AsType[*upstream.Error](err); ok {
		// A rule of the profile may give a refusal inside a 2xx any status.
		if reply = failure.Reply; reply != nil && reply.Status/100 == 2 {
			err = errNothingGiven
		} else if reply != nil && reply.Status/100 == 3 && len(l.profile.Cookies) > 0 {
			err = l.absorb(ctx, login, reply) // A login page sends its user on.
		}
	} else if err == nil {
		err = l.absorb(ctx, login, reply)
	}
	var owner auth.Owner
	switch err = judge("login.operation", err); {
	case err != nil:
	case l.profile.Identify != "":
		owner, err = l.Identify(ctx, login)
	default:
		vars := l.vars(login, reply)
		vars.Args = map[string]any{"username": username}
		owner, err = l.ownerIn(ctx, reply, vars)
	}
	if _, limited := errors.AsType[*auth.Throttled](err); limited || errors.Is(err, auth.ErrRejected) {
		refused := &Refused{Err: err, PasswordAccepted: !login.Obtained.IsZero()}
		// A reply that gave a token is no refusal, and may well say "Welcome".
		if !refused.PasswordAccepted {
			refused.Words = l.wordsIn(ctx, reply, password)
		}
		return nil, owner, refused
	}
	if err == nil {
		err = l.fetchCSRF(ctx, login)
	}
	owner.Name = cmp.Or(owner.Name, username)
	return login, owner, err
}

// wordsIn returns what a refusal says, without the password if it quotes that.
func (l *Logins) wordsIn(ctx context.Context, reply *upstream.Reply, password string) string {
	if reply == nil {
		return ""
	}
	words, _ := textOf(ctx, l.profile.Message, expr.Decode(reply.Body), l.vars(new(Login), reply))
	if words == "" {
		words = l.options.Upstream.Words(reply)
	}
	return clip.Text(hidePassword(words, password), maxRefusal)
}
