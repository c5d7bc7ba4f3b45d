package event

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/outbound"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
)

const (
	maxHooks        = 25
	maxRequestBytes = 16 << 10
	lookupTimeout   = 2 * time.Second
)

type hookRequest struct {
	Event     string `json:"event"`
	TargetURL string `json:"target_url"`
}

// hookReply has the URL and the secret only when the hook is made, because the
// user's other credentials can list it.
type hookReply struct {
	ID         string    `json:"id"`
	Event      string    `json:"event"`
	TargetHost string    `json:"target_host"`
	TargetURL  string    `json:"target_url,omitempty"`
	Secret     string    `json:"secret,omitempty"`
	CreatedAt  time.Time `json:"created_at"`
}

func (l *Log) createHook(r *http.Request, c *auth.Caller) (hookReply, error) {
	request, err := readHookRequest(r)
	if err != nil {
		return hookReply{}, err
	}
	if err := l.checkType(c, request.Event); err != nil {
		return hookReply{}, err
	}
	target, err := l.checkTarget(r.Context(), request.TargetURL)
	if err != nil {
		return hookReply{}, invalid("invalid_target_url", fmt.Sprintf("target_url is refused: %v.", err))
	}

	owner := secret.Hash(c.User)
	secrets := hookSecrets{URL: request.TargetURL, Secret: secret.Token("whsec_"), Ticket: c.Ticket}
	h := hook{ID: secret.ID("hook_"), Event: request.Event, Created: time.Now().UTC().Truncate(time.Second)}
	h.Sealed = l.options.Secret.Seal(h.purpose(owner), store.JSON("", secrets, time.Time{}).Value)
	err = l.changeHooks(r.Context(), owner, func(hooks []hook) ([]hook, error) {
		if len(hooks) >= maxHooks {
			return nil, &refusal{status: http.StatusConflict, code: "too_many_hooks", message: fmt.Sprintf(
				"A user may have %d hooks. GET /hooks lists them, and DELETE /hooks/{id} makes room.", maxHooks)}
		}
		return append(hooks, h), nil
	})
	return hookReply{h.ID, h.Event, target.Host, secrets.URL, secrets.Secret, h.Created}, err
}

func readHookRequest(r *http.Request) (request hookRequest, err error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxRequestBytes+1))
	if len(body) > maxRequestBytes {
		return request, &refusal{status: http.StatusRequestEntityTooLarge, code: "too_large", message: fmt.Sprintf(
			"The body must be at most %d bytes.", maxRequestBytes)}
	}
	// RFC 8259, section 8.1, lets a parser ignore a byte-order mark.
	if err != nil || json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &request) != nil || request.Event == "" || request.TargetURL == "" {
		return request, invalid("invalid_request", `The body must be UTF-8 JSON like {"event": "TYPE", "target_url": "https://example.com/hook"}.`)
	}
	return request, nil
}

func (l *Log) checkType(c *auth.Caller, name string) error {
	scope, known := l.scopes[name]
	if !known {
		var names []string
		for _, t := range l.typesFor(c) {
			names = append(names, t.Name)
		}
		return invalid("unknown_event", fmt.Sprintf("There is no event type %.64q. This credential can subscribe to: %s.", name, cmp.Or(strings.Join(names, ", "), "none")))
	}
	if !c.Has(scope) {
		return &refusal{http.StatusForbidden, "insufficient_scope", fmt.Sprintf("Events of type %s need the scope %s.", name, scope),
			// RFC 6750, section 3.1.
			http.Header{"Www-Authenticate": {fmt.Sprintf(`Bearer error="insufficient_scope", scope=%q`, scope)}}}
	}
	return nil
}

// checkTarget lets pass a name that does not resolve yet. Each delivery checks again.
func (l *Log) checkTarget(ctx context.Context, text string) (*url.URL, error) {
	target, err := outbound.CheckURL(text)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	if err := l.options.Outbound.CheckHost(ctx, target.Hostname()); errors.Is(err, outbound.ErrPrivate) {
		return nil, err
	}
	return target, nil
}

// mayManage holds too for a type that the profile no longer has, whose scope is
// "", so that such a hook can still be deleted.
func (l *Log) mayManage(c *auth.Caller, h hook) bool { return c.Has(l.scopes[h.Event]) }

func (l *Log) listHooks(ctx context.Context, c *auth.Caller) (list[hookReply], error) {
	owner, replies := secret.Hash(c.User), []hookReply{}
	hooks, err := l.hooksOf(ctx, owner)
	for _, h := range hooks {
		if !l.mayManage(c, h) {
			continue
		}
		reply := hookReply{ID: h.ID, Event: h.Event, CreatedAt: h.Created}
		// One that no longer opens is listed without its host.
		secrets, _ := l.openHook(owner, h)
		if target, err := url.Parse(secrets.URL); err == nil {
			reply.TargetHost = target.Host
		}
		replies = append(replies, reply)
	}
	return list[hookReply]{replies}, err
}

func (l *Log) deleteHook(ctx context.Context, c *auth.Caller, id string) error {
	removed, err := l.removeHooks(ctx, secret.Hash(c.User), func(h hook) bool { return h.ID == id && l.mayManage(c, h) })
	if err == nil && removed == 0 {
		return notFound("You have no hook with this id. GET /hooks lists yours.")
	}
	return err
}
