package endpoint

import (
	"errors"
	"net/http"
	"time"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/credential"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/respond"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/upstream"
)

// RateLimit is a number of calls in a window of time.
type RateLimit struct {
	Calls  int
	Window time.Duration
}

// checkRequest refuses what can be refused from the request's head alone.
func (e *Endpoint) checkRequest(w http.ResponseWriter, r *http.Request) error {
	switch {
	case !e.allowOrigin(w, r):
		return errOrigin
	case r.Method != http.MethodPost && r.Method != http.MethodDelete:
		w.Header().Set("Allow", "POST, DELETE, OPTIONS")
		return respond.Refuse(http.StatusMethodNotAllowed, "method", "This is an MCP endpoint, which takes POST. To connect a client, see %s/connect.", e.options.Resource.URL)
	case r.ContentLength > maxRequest:
		return errTooLarge
	}
	return nil
}

func (e *Endpoint) authenticate(c *call) (*auth.Caller, error) {
	if _, err := e.options.API(c.ctx); err != nil {
		return nil, err
	}
	return e.options.Auth.Authenticate(c.ctx, c.request.Header, auth.Address(c.request))
}

// admit counts a request among those in flight, and then as a call.
func (e *Endpoint) admit(c *call) (err error) {
	if c.hold, err = inflight.Users.Admit(c.caller.User); err != nil {
		return err
	}
	c.ctx = inflight.With(c.ctx, c.hold)
	return e.countCall(c)
}

// countCall counts a call against the user's rate limit, and against the profile's for each credential.
func (e *Endpoint) countCall(c *call) error {
	if err := e.count(c, "calls/", c.caller.User, e.options.RateLimit); err != nil {
		return err
	}
	return e.count(c, "credential-calls/", c.caller.Credential, RateLimit{e.options.Profile.Limits.Calls, time.Minute})
}

func (e *Endpoint) count(c *call, prefix, who string, limit RateLimit) error {
	if limit.Calls == 0 {
		return nil
	}
	wait, err := e.options.Store.Take(c.ctx, prefix+secret.Hash(who), limit.Calls, limit.Window)
	if wait > 0 {
		return respond.TooManyRequests("rate_limited", wait)
	}
	return err
}

// confirmKey returns the error that the call is refused with, or nil. err is
// what an earlier step refused it with.
//
// It checks that the key is still live even when the call is refused, so that a
// revoked key learns nothing. It skips the check for 429 and 503, and after a
// write that proved the key, since a write that landed must be reported.
func (e *Endpoint) confirmKey(c *call, err error) error {
	if errors.Is(err, errTooSlow) {
		return err // Over HTTP/1.1 the time-out has ended the request's context, so the check would fail.
	}
	if c.caller == nil || c.result.Wrote && !c.caller.Unconfirmed || err != nil && e.refusalOf(err).Status >= http.StatusTooManyRequests {
		return err
	}
	if refused := e.judgeCredential(c); refused != nil {
		return refused
	}
	if missing, ok := errors.AsType[*tool.MissingScope](c.result.Err); ok {
		return e.missingScope(c.caller, missing.Scope)
	}
	return err
}

// judgeCredential returns an error if the caller's credential is dead, or if an
// outage keeps it from being used. Any other failure stays in the tool's result.
func (e *Endpoint) judgeCredential(c *call) error {
	failure := c.result.Err
	if unavailable, ok := errors.AsType[*credential.Error](failure); ok {
		return unavailable.Err
	}
	fault, _ := errors.AsType[*upstream.Error](failure)
	switch {
	case fault != nil && fault.Status == http.StatusUnauthorized:
		return e.options.Auth.Denied(c.ctx, c.caller)
	case fault != nil && fault.Unreachable():
		return fault
	case fault != nil && fault.Status == 0:
		// The result says only that no answer came, and the check would take as long again.
		return nil
	}
	err := e.options.Auth.Confirm(c.ctx, c.caller)
	upstreamFailed := fault != nil && fault.Status/100 != 4 || errors.Is(failure, upstream.ErrNotJSON)
	if upstreamFailed && !errors.Is(err, auth.ErrRejected) {
		// An upstream that failed the call may fail the check too. The call's error says more.
		return nil
	}
	return err
}
