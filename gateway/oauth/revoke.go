package oauth

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/secret"
)

// revoke serves RFC 7009. A refresh token takes its whole connection with it.
// An unknown token, or another client's, is answered like any other.
func (s *Server) revoke(w http.ResponseWriter, r *http.Request) error {
	form, clientID, err := s.clientForm(w, r)
	if err != nil {
		return err
	}
	token := form.Get("token")
	switch {
	case token == "":
		return invalid("invalid_request", "token is missing.")
	case strings.HasPrefix(token, keyPrefix):
		return invalid("unsupported_token_type", "An API key is deleted on the account page, %s.", s.url(accountPath))
	case strings.HasPrefix(token, refreshPrefix):
		err = s.revokeRefresh(r.Context(), clientID, token)
	default:
		err = s.revokeAccess(r.Context(), clientID, token)
	}
	if err == nil {
		writeJSON(w, http.StatusOK, struct{}{})
	}
	return err
}

func (s *Server) revokeRefresh(ctx context.Context, clientID, token string) error {
	h, _, err := s.openRefresh(ctx, clientID, token)
	if h == nil {
		return err
	}
	if err := s.end(ctx, h.at, h.ID); err != nil {
		return err
	}
	s.minter.retire(ctx, h.User, h.ID, h.key)
	return nil
}

func (s *Server) revokeAccess(ctx context.Context, clientID, token string) error {
	if _, _, ok := locateFor(clientID, token, accessPrefix); !ok {
		return nil
	}
	h, err := s.open(ctx, token, accessPrefix, grantFolder)
	if errors.Is(err, errUnknown) {
		return nil
	} else if err != nil {
		return err
	}
	hash := secret.Hash(token)
	return s.edit(ctx, h.at, func(g *grant) error {
		if c := g.byID(h.ID); c != nil {
			c.Access = slices.DeleteFunc(c.Access, func(a access) bool { return a.Hash == hash })
		}
		return nil
	})
}
