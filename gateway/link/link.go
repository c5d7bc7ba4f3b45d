// Package link makes short-lived links that a browser can open: to download a file
// from the upstream, or to upload a photo to it. No file is ever stored: a download
// link holds the request that fetches it, and a photo is only passed on.
package link

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/resumegate/resumegate/internal/rawjson"

	"github.com/resumegate/resumegate/gateway/credential"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/page"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/openapi"
)

// Section is the path segment below the gateway's URL where links are served.
const Section = "files"

const (
	life = 5 * time.Minute
	// A token starts with this many characters of its user's hash, so that
	// RevokeUser can find the user's links.
	userHashLength = 16
	sealPurpose    = "link"
)

// Options configures Links.
type Options struct {
	// URL is the gateway's public URL.
	URL      *url.URL
	Store    store.Store
	Auth     *auth.Authenticator
	Upstream *credential.Client
	// Site names the product on a private link's page.
	Site page.Site
	// RequireUser reports whether a browser is signed in as a user, and otherwise has it
	// sign in and return to a path below URL. It is nil without the built-in server.
	RequireUser func(w http.ResponseWriter, r *http.Request, user, path string) bool
	// Receive takes the photo from an upload link.
	Receive Receiver
	// Timeout is how long the upstream may take to begin its reply.
	Timeout time.Duration
	Logger  *slog.Logger
}

// Links makes and serves links.
type Links struct {
	options Options
}

// New returns the links of one gateway.
func New(options Options) *Links { return &Links{options: options} }

// target is what a link stands for. It is stored sealed under the link's own
// token, of which the store has only the hash.
type target struct {
	Ticket  string          `json:"ticket"`
	Request openapi.Request `json:"request"`
	// Scopes are those of the caller who made the link. Withdrawing any of them ends the link.
	Scopes []string `json:"scopes,omitempty"`
	// Opener is the id of the one credential that opens a private link. Kind is
	// that credential's. User made the link, and may open a private one in a browser.
	Opener string    `json:"opener,omitempty"`
	Kind   auth.Kind `json:"kind,omitempty"`
	User   string    `json:"user,omitempty"`
	// Upload is set, in place of Request, for an upload link. Taken is the hash of the file that used it up.
	Upload *Upload `json:"upload,omitempty"`
	Taken  string  `json:"taken,omitempty"`
}

type linkResult struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expiresAt"`
	Note      string    `json:"note,omitempty"`
}

// Make returns {url, expiresAt} for the file that a request fetches. A private
// link opens only with the credential that made it, or for its owner in a browser.
func (l *Links) Make(ctx context.Context, caller *auth.Caller, request openapi.Request, private bool) (json.RawMessage, error) {
	to := target{Ticket: caller.Ticket, Request: request, User: caller.User, Scopes: caller.Scopes}
	note := ""
	if private {
		to.Opener, to.Kind = caller.Credential, caller.Kind
		note = "The link is private: in a browser, the user is asked to sign in."
		if caller.Kind == auth.KindIssuer {
			note = "The link opens only with the credential that made it, and not in a browser."
		}
	}
	return l.create(ctx, caller, to, life, note)
}

// create stores a new link, and returns a tool's result for it.
func (l *Links) create(ctx context.Context, caller *auth.Caller, to target, life time.Duration, note string) (json.RawMessage, error) {
	token := secret.Token(userHash(caller.User))
	result := linkResult{URL: l.addressOf(token), ExpiresAt: time.Now().Add(life).UTC().Truncate(time.Second), Note: note}
	if l.put(ctx, token, to, result.ExpiresAt) != nil {
		return nil, errors.New("The link could not be made. Try again shortly.")
	}
	return rawjson.Marshal(result), nil
}

// put stores a token's target, and logs a failure.
func (l *Links) put(ctx context.Context, token string, to target, expires time.Time) error {
	err := l.options.Store.Put(ctx, store.Record{Key: keyOf(token), Value: secret.KeyOf(token).Seal(sealPurpose, rawjson.Marshal(to)), Expires: expires})
	if err != nil {
		l.options.Logger.Error("a link could not be stored", "error", err)
	}
	return err
}

func (l *Links) addressOf(token string) string {
	return l.options.URL.JoinPath(Section, token).String()
}

// open returns a token's target, or store.ErrNotFound.
func (l *Links) open(ctx context.Context, token string) (target, error) {
	var found target
	if len(token) <= userHashLength {
		return found, store.ErrNotFound
	}
	sealed, err := l.options.Store.Get(ctx, keyOf(token))
	if err != nil {
		return found, err
	}
	plain, err := secret.KeyOf(token).Open(sealPurpose, sealed)
	if err != nil {
		return found, err
	}
	return found, json.Unmarshal(plain, &found)
}

// RevokeUser ends a user's links, and counts them.
func RevokeUser(ctx context.Context, links store.Store, user string) (int, error) {
	return store.DeletePrefix(ctx, links, "link/"+userHash(user))
}

func userHash(user string) string { return secret.Hash(user)[:userHashLength] }

func keyOf(token string) string { return "link/" + token[:userHashLength] + "/" + secret.Hash(token) }
