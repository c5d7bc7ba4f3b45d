package oauth

import (
	"context"
	"net/http"
	"time"

	"github.com/resumegate/resumegate/gateway/secret"
)

// connectTimeout bounds making a connection, which may mint a key.
const connectTimeout = 20 * time.Second

// connect adds a connection to a user's grant or key, with a way to act
// upstream: the key that they signed in with, a minted one, or the configured
// credential. finish gives it its first token, and may run more than once.
func (s *Server) connect(ctx context.Context, p *person, at address, title string, scopes []string, finish func(*grant, *connection, secret.Key) error) error {
	// A hang-up must not leave a minted key that nothing records.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), connectTimeout)
	defer cancel()
	release, err := s.o.Store.Lock(ctx, s.issuer+" "+at.user, 2*connectTimeout)
	if err != nil {
		return err
	}
	defer release()
	held, err := s.list(ctx, p.User, at.folder)
	if err != nil {
		return err
	}
	if held[at.id] == nil && len(held) >= maxHeld {
		return refuse(http.StatusConflict, "access_denied",
			"An account can have %d connected assistants and %[1]d keys. Remove one that you no longer use, then try again.", maxHeld).
			titled("That is one too many").offering("Open the account page", s.url(accountPath))
	}

	key, mintedID := p.key, ""
	if s.minter != nil {
		// First, since a product may limit how many keys a user has.
		s.minter.sweep(ctx, p)
		key, mintedID, err = s.minter.mint(ctx, p, title)
	}
	c, grantKey := s.newConnection(key, scopes)
	if err == nil {
		err = s.edit(ctx, at, func(g *grant) error {
			if err := finish(g, c, grantKey); err != nil {
				return err
			}
			g.identity, g.Title, g.Connections = p.identity, title, append(g.Connections, c)
			return nil
		})
	}
	if mintedID == "" {
		return err
	}
	if err == nil {
		err = s.minter.note(ctx, p.User, c.ID, mintedID)
	}
	if err != nil {
		_ = s.minter.delete(context.WithoutCancel(ctx), []byte(mintedID), p.header) // It logs its own failure.
	}
	return err
}
