package oauth

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/secret"
)

// ticket outlives the token that it came from, so it carries the grant key
// itself, and whoever keeps one seals it. After a space comes what that token leaves out.
func (h *holding) ticket() string {
	return h.at.stem(ticketPrefix(h.at.folder)) + base64.RawURLEncoding.EncodeToString(h.grantKey[:]) + h.ID +
		" " + strings.Join(h.token.Without, " ")
}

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
	ticket, without, _ := strings.Cut(ticket, " ")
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
			return &holding{at, g, c, grantKey, key, access{Without: strings.Fields(without)}}, nil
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
