package oauth

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/resumegate/resumegate/gateway/secret"
)

// verifierPattern is from RFC 7636 section 4.1.
var verifierPattern = regexp.MustCompile(`^[\w.~-]{43,128}$`)

// pair is the tokens of one answer.
type pair struct {
	Access  string `json:"access_token"`
	Refresh string `json:"refresh_token"`
}

// tokens is the token endpoint's answer (RFC 6749 section 5.1).
type tokens struct {
	pair
	Type      string `json:"token_type"`
	ExpiresIn int64  `json:"expires_in"`
	Scope     string `json:"scope,omitempty"`
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) error {
	form, clientID, err := s.clientForm(w, r)
	if err != nil {
		return err
	}
	if refused := s.checkResource(form); refused != nil {
		return refused
	}
	var answer *tokens
	switch form.Get("grant_type") {
	case "authorization_code":
		answer, err = s.redeem(r.Context(), clientID, form)
	case "refresh_token":
		answer, err = s.refresh(r.Context(), clientID, form)
	case "":
		err = invalid("invalid_request", "grant_type is missing.")
	default:
		err = invalid("unsupported_grant_type", "grant_type must be authorization_code or refresh_token.")
	}
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, answer)
	return nil
}

// locateFor is locate for a token that must belong to a client.
func locateFor(clientID, token, prefix string) (at address, rest string, ok bool) {
	at, rest, ok = locate(token, prefix, grantFolder)
	return at, rest, ok && at.id == secret.Hash(clientID)[:idLength]
}

// redeem exchanges a code. A second use ends all that the first gave, but only
// if it is otherwise valid: one who merely saw the code can do no harm
// (OAuth 2.1 section 4.1.3).
func (s *Server) redeem(ctx context.Context, clientID string, form url.Values) (answer *tokens, err error) {
	token, verifier, redirect := form.Get("code"), form.Get("code_verifier"), form.Get("redirect_uri")
	if token == "" || verifier == "" {
		return nil, invalid("invalid_request", "code and code_verifier are both required.")
	}
	dead := invalid("invalid_grant", "The code is unknown, expired, used or another client's. Authorize again.")
	at, _, ok := locateFor(clientID, token, codePrefix)
	if !ok {
		return nil, dead
	}
	hash := secret.Hash(token)
	find := func(g *grant) (*connection, error) {
		c := g.find(func(c *connection) bool { return c.Code.Hash == hash })
		switch {
		case c == nil:
			return nil, dead
		case !verifierPattern.MatchString(verifier) || secret.Hash(verifier) != c.Code.Challenge:
			return nil, invalid("invalid_grant", "code_verifier does not match the code_challenge.")
		case redirect != "" && secret.Hash(redirect) != c.Code.Redirect:
			return nil, invalid("invalid_grant", "redirect_uri is not the one that the code was sent to.")
		}
		return c, nil
	}
	// A read comes first, so that guesses never queue with the store's writes.
	g, err := s.load(ctx, at, hash)
	if err == nil {
		_, err = find(g)
	}
	if err != nil {
		return nil, err
	}
	err = s.edit(ctx, at, func(g *grant) error {
		answer = nil
		c, err := find(g)
		if err != nil {
			return err
		}
		if !c.pending() {
			g.remove(c.ID)
			return nil
		}
		grantKey, ok := s.unlock(token, c.Code.lock)
		if !ok {
			return dead
		}
		g.makeRoom(false)
		family := secret.ID("")
		c.Code.Wrap, c.Family = nil, secret.Hash(family)
		answer = s.issue(at, c, grantKey, family, nil)
		return nil
	})
	if err == nil && answer == nil {
		s.o.Logger.Warn("a code was used twice, so its tokens are revoked", "user", g.User, "client", g.Title)
		return nil, dead
	}
	return answer, err
}

// issue gives a connection its next pair of tokens.
func (s *Server) issue(at address, c *connection, grantKey secret.Key, family string, without []string) *tokens {
	next := pair{s.issueAccess(at, c, grantKey, without), secret.Token(at.stem(refreshPrefix) + family)}
	c.Refresh = append(newest(c.Refresh), refresh{lock: s.lock(next.Refresh, grantKey)})
	return s.describe(c, next)
}

func (s *Server) issueAccess(at address, c *connection, grantKey secret.Key, without []string) string {
	now, token := s.now(), secret.Token(at.stem(accessPrefix))
	c.Expires = sooner(now.Add(max(idleLife, s.accessLife)), c.Ends)
	c.Access = slices.DeleteFunc(c.Access, func(a access) bool { return expired(a.Expires, now) })
	c.Access = append(newest(c.Access), access{s.lock(token, grantKey), sooner(now.Add(s.accessLife), c.Ends), without})
	return token
}

// newest leaves room for one more token.
func newest[T any](tokens []T) []T { return tokens[max(0, len(tokens)-maxTokens+1):] }

// describe returns the answer that gives out a pair, or nil if its access token is dead.
func (s *Server) describe(c *connection, p pair) *tokens {
	now := s.now()
	a := c.access(secret.Hash(p.Access), now)
	if a == nil {
		return nil
	}
	seconds := max(1, a.Expires.Sub(now).Round(time.Second)/time.Second)
	return &tokens{p, "Bearer", int64(seconds), strings.Join(minus(c.Scopes, a.Without), " ")}
}
