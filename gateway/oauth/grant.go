package oauth

import (
	"slices"
	"time"

	"github.com/resumegate/resumegate/gateway/secret"
)

// identity is a user, as a login names them.
type identity struct {
	User    string `json:"user"`
	Subject string `json:"subject"`
	Name    string `json:"name,omitempty"`
}

// grant is all that one user has given one client. A key from the account page
// and a user's signed-in browsers are kept in the same shape.
type grant struct {
	identity
	// Title is the client's or the key's name.
	Title string `json:"title,omitempty"`
	// Redirect and Remembered are what the user last agreed to.
	Redirect    string        `json:"redirect,omitempty"`
	Remembered  []string      `json:"remembered,omitempty"`
	Connections []*connection `json:"-"`
}

// connection is one authorization: one install of the client, with its own
// tokens. Nothing in the store opens its upstream key, so a later authorization
// cannot share it, and brings its own.
type connection struct {
	// ID is the caller's Credential. Installs do not share one, because what one
	// of them has read says nothing about what another has seen.
	ID     string   `json:"id"`
	Scopes []string `json:"scopes,omitempty"`
	// Consented is Scopes before any change on the account page.
	Consented []string `json:"consented,omitempty"`
	// Asked is every name that a refresh may repeat without asking for more.
	Asked []string `json:"asked,omitempty"`
	// Upstream is the product's key, or nothing, sealed under the grant key.
	Upstream []byte `json:"upstream"`

	Created time.Time `json:"created"`
	Used    time.Time `json:"used,omitzero"`
	// Expires moves with each refresh, up to Ends. Zero is never, for both.
	Expires time.Time `json:"expires,omitzero"`
	Ends    time.Time `json:"ends,omitzero"`

	Code   *code    `json:"code,omitempty"`
	Access []access `json:"access,omitempty"`
	// Family is the hash of the part that all its refresh tokens share, by which
	// one that was spent long ago is still known.
	Family string `json:"family,omitempty"`
	// Refresh is oldest first. Only the last is unspent.
	Refresh []refresh `json:"refresh,omitempty"`
}

// lock is what is kept of a token: its hash, and the grant key sealed under it.
type lock struct {
	Hash string `json:"hash"`
	Wrap []byte `json:"wrap,omitempty"`
}

// code is an authorization code. Once spent it has no Wrap.
type code struct {
	lock
	Challenge string `json:"challenge"`
	Redirect  string `json:"redirect"`
}

// access is an access token, an API key or a browser's cookie.
type access struct {
	lock
	Expires time.Time `json:"expires,omitzero"`
	// Without is what the client chose to leave out of this token.
	Without []string `json:"without,omitempty"`
}

type refresh struct {
	lock
	Spent time.Time `json:"spent,omitzero"`
	// Next is the pair that it was exchanged for, sealed under it.
	Next []byte `json:"next,omitempty"`
}

// lock wraps a grant key for a token. The issuer is sealed in, which binds the
// token to this gateway even if another one reads the same records.
func (s *Server) lock(token string, grantKey secret.Key) lock {
	return lock{secret.Hash(token), secret.KeyOf(token).Seal(s.issuer, grantKey[:])}
}

func (s *Server) unlock(token string, l lock) (secret.Key, bool) {
	plain, err := secret.KeyOf(token).Open(s.issuer, l.Wrap)
	if err != nil || len(plain) != len(secret.Key{}) {
		return secret.Key{}, false
	}
	return secret.Key(plain), true
}

// newConnection returns a connection that holds an upstream key, and the grant key that opens it.
func (s *Server) newConnection(upstreamKey string, scopes []string) (*connection, secret.Key) {
	grantKey := secret.NewKey()
	c := &connection{ID: secret.ID("grant_"), Scopes: scopes, Created: s.now(), Upstream: grantKey.Seal(s.issuer, []byte(upstreamKey))}
	if upstreamKey == "" {
		c.Ends = c.Created.Add(s.grantLife)
		c.Expires = c.Ends
	}
	return c, grantKey
}

// upstreamKey opens a connection's product key, which is "" for the configured
// credential. It fails too if the gateway can no longer act in that way.
func (s *Server) upstreamKey(c *connection, grantKey secret.Key) (string, bool) {
	plain, err := grantKey.Open(s.issuer, c.Upstream)
	if len(plain) == 0 {
		return "", err == nil && s.o.HasCredential
	}
	return string(plain), s.o.Keys != nil
}

// pending reports whether the connection's code is yet to be redeemed.
func (c *connection) pending() bool { return c.Code != nil && c.Code.Wrap != nil }

// active is when the connection was last made or used.
func (c *connection) active() time.Time {
	if c.Used.IsZero() {
		return c.Created
	}
	return c.Used
}

// access returns the live access token with that hash, or nil.
func (c *connection) access(hash string, now time.Time) *access {
	for i := range c.Access {
		if a := &c.Access[i]; a.Hash == hash && !expired(a.Expires, now) {
			return a
		}
	}
	return nil
}

// find returns the first connection that passes a test, or nil.
func (g *grant) find(match func(*connection) bool) *connection {
	if i := slices.IndexFunc(g.Connections, match); i >= 0 {
		return g.Connections[i]
	}
	return nil
}

func (g *grant) byID(id string) *connection {
	return g.find(func(c *connection) bool { return c.ID == id })
}

func (g *grant) remove(id string) {
	g.Connections = slices.DeleteFunc(g.Connections, func(c *connection) bool { return c.ID == id })
}

// makeRoom drops the longest idle of the pending, or of the other, connections
// if there can be no more of them. They are counted apart so that sign-ins
// which nobody finishes cannot push out an install that works.
func (g *grant) makeRoom(pending bool) {
	alike := slices.DeleteFunc(slices.Clone(g.Connections), func(c *connection) bool { return c.pending() != pending })
	if len(alike) >= maxConnections {
		g.remove(slices.MinFunc(alike, func(a, b *connection) int { return a.active().Compare(b.active()) }).ID)
	}
}

// scopes returns all that any of the grant's connections may do.
func (g *grant) scopes() []string {
	var scopes []string
	for _, c := range g.Connections {
		scopes = union(scopes, c.Scopes)
	}
	return scopes
}

func expired(expires, now time.Time) bool { return !expires.IsZero() && !now.Before(expires) }

// sooner returns a time, or an end if there is one and it comes first.
func sooner(t, end time.Time) time.Time {
	if expired(end, t) {
		return end
	}
	return t
}
