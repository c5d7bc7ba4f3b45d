package oauth

import (
	"context"
	"fmt"
	"hash/maphash"
	"strings"
	"time"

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
	key   string
	token access
}

// memo is what a token was found to open in one exact record. It spares
// decoding and decrypting, never the read, so it cannot be stale.
type memo struct {
	record uint64
	caller auth.Caller
	// until is when the token expires or its use is next written down.
	until time.Time
}

const memoSize = 4096

var memoSeed = maphash.MakeSeed()

// Verify returns the holder of an access token or key. It reads the store
// every time, so a revocation on any node holds on the next request.
func (s *Server) Verify(ctx context.Context, token string) (*auth.Caller, error) {
	prefix, folder := accessPrefix, grantFolder
	if strings.HasPrefix(token, keyPrefix) {
		prefix, folder = keyPrefix, keyFolder
	}
	at, record, err := s.recordOf(ctx, token, prefix, folder)
	if err != nil {
		return nil, err
	}
	hash, sum := secret.Hash(token), maphash.Bytes(memoSeed, record)
	if m, ok := s.memos.Get(hash); ok && m.record == sum && s.now().Before(m.until) {
		caller := m.caller
		return &caller, nil
	}
	h, err := s.openIn(record, at, token)
	if err != nil {
		return nil, err
	}
	s.touch(ctx, h)
	caller := h.caller()
	s.memos.Add(hash, &memo{sum, *caller, sooner(sooner(h.Used.Add(useInterval), h.Expires), h.token.Expires)})
	return caller, nil
}

// Keys returns what verifies the product keys that grants hold.
func (s *Server) Keys() *auth.Keys { return s.o.Keys }

// open finds a live access token, key or browser cookie.
func (s *Server) open(ctx context.Context, token, prefix, folder string) (*holding, error) {
	at, record, err := s.recordOf(ctx, token, prefix, folder)
	if err != nil {
		return nil, err
	}
	return s.openIn(record, at, token)
}

func (s *Server) recordOf(ctx context.Context, token, prefix, folder string) (address, []byte, error) {
	at, _, ok := locate(token, prefix, folder)
	if !ok {
		return at, nil, errUnknown
	}
	record, err := s.read(ctx, at)
	return at, record, err
}

func (s *Server) openIn(record []byte, at address, token string) (*holding, error) {
	hash := secret.Hash(token)
	g, err := s.decode(record, hash)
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
				return &holding{at, g, c, grantKey, key, *a}, nil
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
		Credential: h.ID, Client: h.Title, Scopes: minus(h.Scopes, h.token.Without), Key: h.key,
		Ticket: h.ticket(),
	}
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
