package oauth

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/secret"
)

func deadRefresh() error {
	return invalid("invalid_grant", "The refresh token is unknown, expired, revoked or another client's. Authorize again.")
}

// openRefresh finds the connection that a refresh token came from, or nil. The
// token may have been spent long ago, and then it opens no key.
func (s *Server) openRefresh(ctx context.Context, clientID, token string) (h *holding, family string, err error) {
	at, rest, ok := locateFor(clientID, token, refreshPrefix)
	if !ok || len(rest) != idLength+secretLength {
		return nil, "", nil
	}
	family = rest[:idLength]
	hash := secret.Hash(family)
	g, err := s.load(ctx, at, hash)
	if err != nil {
		return nil, "", err
	}
	c := g.find(func(c *connection) bool { return c.Family == hash })
	if c == nil {
		return nil, "", nil
	}
	h = &holding{at: at, grant: g, connection: c}
	if i := c.refreshIndex(token); i >= 0 {
		if h.grantKey, ok = s.unlock(token, c.Refresh[i].lock); ok {
			h.key, ok = s.upstreamKey(c, h.grantKey)
		}
		if !ok {
			return nil, "", nil
		}
	}
	return h, family, nil
}

func (c *connection) refreshIndex(token string) int {
	hash := secret.Hash(token)
	return slices.IndexFunc(c.Refresh, func(r refresh) bool { return r.Hash == hash })
}

// refresh rotates a refresh token (OAuth 2.1 section 4.3.1). A spent one gets
// the same successor again while that is unused, and for replayGrace in any
// case. Later it means that two parties hold the connection, which ends it.
func (s *Server) refresh(ctx context.Context, clientID string, form url.Values) (answer *tokens, err error) {
	token := form.Get("refresh_token")
	if token == "" {
		return nil, invalid("invalid_request", "refresh_token is missing.")
	}
	h, family, err := s.openRefresh(ctx, clientID, token)
	if err != nil {
		return nil, err
	} else if h == nil {
		return nil, deadRefresh()
	}
	if err := s.take(ctx, "refresh", h.ID, refreshesPerMinute); err != nil {
		return nil, err
	}
	if s.keyHasDied(ctx, h.key) {
		if err := s.end(ctx, h.at, h.ID); err != nil {
			return nil, err
		}
		return nil, deadRefresh()
	}
	err = s.edit(ctx, h.at, func(g *grant) error {
		answer = nil
		c := g.byID(h.ID)
		if c == nil {
			return deadRefresh()
		}
		i, last, now := c.refreshIndex(token), len(c.Refresh)-1, s.now()
		if i < 0 || i < last-1 && now.Sub(c.Refresh[i].Spent) > replayGrace {
			g.remove(c.ID)
			return nil
		}
		without, err := s.narrowing(c, strings.Fields(form.Get("scope")))
		if err != nil {
			return err
		}
		if i < last {
			answer, err = s.repeat(h, c, &c.Refresh[i], token, without)
			return err
		}
		c.Refresh[i].Spent = now
		c.Refresh = slices.DeleteFunc(c.Refresh, func(r refresh) bool { return now.Sub(r.Spent) > replayGrace })
		if answer = s.issue(h.at, c, h.grantKey, family, without); answer == nil {
			return deadRefresh()
		}
		c.Refresh[len(c.Refresh)-2].Next = sealPair(token, answer.pair)
		return nil
	})
	if err == nil && answer == nil {
		s.o.Logger.Warn("a spent refresh token was used again, so its connection is ended", "user", h.User, "client", h.Title)
		s.minter.retire(ctx, h.User, h.ID, h.key)
		return nil, deadRefresh()
	}
	return answer, err
}

// repeat answers a spent token as before, with a new access token only if the first has died.
func (s *Server) repeat(h *holding, c *connection, spent *refresh, token string, without []string) (*tokens, error) {
	var next pair
	plain, err := secret.KeyOf(token).Open("successor", spent.Next)
	if err != nil || json.Unmarshal(plain, &next) != nil {
		return nil, errors.New("a stored refresh token is damaged")
	}
	if answer := s.describe(c, next); answer != nil {
		return answer, errUnchanged
	}
	next.Access = s.issueAccess(h.at, c, h.grantKey, without)
	spent.Next = sealPair(token, next)
	return s.describe(c, next), nil
}

func sealPair(predecessor string, next pair) []byte {
	plain, _ := json.Marshal(next) // Strings always encode.
	return secret.KeyOf(predecessor).Seal("successor", plain)
}

// narrowing returns what a refresh leaves out of its token, and refuses one
// that asks for more (RFC 6749 section 6). Clients repeat their first request,
// so what the user declined is passed over: the answer says what they have.
func (s *Server) narrowing(c *connection, asked []string) ([]string, error) {
	if len(minus(asked, slices.Concat(c.Asked, c.Scopes, []string{"offline_access"}))) > 0 {
		return nil, invalid("invalid_scope", "A refresh cannot add a scope. Authorize again to ask for more.")
	}
	if s.known(asked) == nil {
		return nil, nil
	}
	return minus(c.Consented, asked), nil
}

// keyHasDied is true only on the product's plain word. An outage or a spent
// quota does not hold up a refresh, since some clients then forget their tokens.
func (s *Server) keyHasDied(ctx context.Context, key string) bool {
	if key == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, remoteTimeout)
	defer cancel()
	_, err := s.o.Keys.Verify(ctx, key, "")
	return errors.Is(err, auth.ErrRejected)
}
