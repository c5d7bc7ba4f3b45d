package oauth

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
)

var errUnknown = fmt.Errorf("%w: the token or key is unknown, expired or revoked", auth.ErrRejected)

// holding is what a token opens.
type holding struct {
	at address
	*grant
	*connection
	grantKey secret.Key
	// key is the product's key, or "" for the configured credential.
	key     string
	without []string
}

// Verify returns the holder of an access token or key. It reads the store
// every time, so a revocation on any node holds on the next request.
func (s *Server) Verify(ctx context.Context, token string) (*auth.Caller, error) {
	prefix, folder := accessPrefix, grantFolder
	if strings.HasPrefix(token, keyPrefix) {
		prefix, folder = keyPrefix, keyFolder
	}
	h, err := s.open(ctx, token, prefix, folder)
	if err != nil {
		return nil, err
	}
	s.touch(ctx, h)
	return h.caller(), nil
}

// open finds a live access token, key or browser cookie.
func (s *Server) open(ctx context.Context, token, prefix, folder string) (*holding, error) {
	at, _, ok := locate(token, prefix, folder)
	if !ok {
		return nil, errUnknown
	}
	hash := secret.Hash(token)
	g, err := s.load(ctx, at, hash)
	if err != nil {
		return nil, err
	}
	for _, c := range g.Connections {
		a := c.access(hash, s.now())
		if a == nil {
			continue
		}
		if grantKey, ok := s.unlock(token, a.lock); ok {
			if key, ok := s.upstreamKey(c, grantKey); ok {
				return &holding{at, g, c, grantKey, key, a.Without}, nil
			}
		}
	}
	return nil, errUnknown
}

// touch writes down a use, now and then. A failure costs the caller nothing.
func (s *Server) touch(ctx context.Context, h *holding) {
	now := s.now()
	if now.Sub(h.Used) < useInterval {
		return
	}
	err := s.edit(ctx, h.at, func(g *grant) error {
		c := g.byID(h.ID)
		if c == nil || now.Sub(c.Used) < useInterval {
			return errUnchanged
		}
		c.Used = now
		return nil
	})
	if err != nil {
		s.o.Logger.Warn("a grant's last use could not be recorded", "error", err)
	}
}

func (h *holding) caller() *auth.Caller {
	return &auth.Caller{
		Kind: auth.KindOwn, User: h.User, Subject: h.Subject, Name: h.Name,
		Credential: h.ID, Client: h.Title, Scopes: minus(h.Scopes, h.without), Key: h.key,
		// A ticket outlives the token that it came from, so it carries the grant
		// key itself, and whoever keeps one seals it.
		Ticket: h.at.stem(ticketPrefix(h.at.folder)) + base64.RawURLEncoding.EncodeToString(h.grantKey[:]) + h.ID +
			ticketSeparator + strings.Join(h.without, " "),
	}
}

const ticketSeparator = " "

func ticketPrefix(folder string) string { return auth.TokenPrefix + "ticket_" + folder + "_" }

// Resume returns the caller whose ticket this is, with the permissions that
// they have now, for as long as their grant or key lives.
func (s *Server) Resume(ctx context.Context, ticket string) (*auth.Caller, error) {
	h, err := s.redeemTicket(ctx, ticket)
	if err != nil {
		return nil, err
	}
	return h.caller(), nil
}

func (s *Server) redeemTicket(ctx context.Context, ticket string) (*holding, error) {
	folder := grantFolder
	if strings.HasPrefix(ticket, ticketPrefix(keyFolder)) {
		folder = keyFolder
	}
	ticket, without, _ := strings.Cut(ticket, ticketSeparator)
	at, rest, ok := locate(ticket, ticketPrefix(folder), folder)
	if !ok {
		return nil, errUnknown
	}
	var grantKey secret.Key
	if _, err := base64.RawURLEncoding.Strict().Decode(grantKey[:], []byte(rest[:secretLength])); err != nil {
		return nil, errUnknown
	}
	id := rest[secretLength:]
	g, err := s.load(ctx, at, id)
	if err != nil {
		return nil, err
	}
	if c := g.byID(id); c != nil {
		if key, ok := s.upstreamKey(c, grantKey); ok {
			return &holding{at, g, c, grantKey, key, strings.Fields(without)}, nil
		}
	}
	return nil, errUnknown
}

// End ends the caller's connection or key, whose upstream key has died.
func (s *Server) End(ctx context.Context, c *auth.Caller) error {
	h, err := s.redeemTicket(ctx, c.Ticket)
	if errors.Is(err, errUnknown) {
		return nil
	} else if err != nil {
		return err
	}
	return s.end(ctx, h.at, h.ID)
}

// RevokeUser ends a user's grants and keys, and signs their browsers out.
//
// It cannot delete the keys that were minted for them in the product, since
// only their tokens could open those. Nobody can use them any more, and they are
// deleted if the user opens the account page or connects again.
func (s *Server) RevokeUser(ctx context.Context, user string) (grants, keys int, err error) {
	// Browsers go first, so that none can make a new grant meanwhile.
	if _, err = store.DeletePrefix(ctx, s.o.Store, folderOf(user, browserFolder)); err != nil {
		return 0, 0, err
	}
	if grants, err = store.DeletePrefix(ctx, s.o.Store, folderOf(user, grantFolder)); err != nil {
		return grants, 0, err
	}
	keys, err = store.DeletePrefix(ctx, s.o.Store, folderOf(user, keyFolder))
	return grants, keys, err
}
