package oauth

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/resumegate/resumegate/gateway/store"
)

// A grant's record is JSON lines: the grant, then each connection. So verifying
// a token decodes only the line that holds its hash, however many there are.

// decode reads a record, keeping the live connections whose line has the mention.
func (s *Server) decode(record []byte, mention string) (*grant, error) {
	g := new(grant)
	if record == nil {
		return g, nil
	}
	head, lines, _ := bytes.Cut(record, []byte{'\n'})
	if err := json.Unmarshal(head, g); err != nil {
		return nil, fmt.Errorf("a stored grant is damaged: %w", err)
	}
	now := s.now()
	for line := range bytes.Lines(lines) {
		if !bytes.Contains(line, []byte(mention)) {
			continue
		}
		c := new(connection)
		if err := json.Unmarshal(line, c); err != nil {
			return nil, fmt.Errorf("a stored grant is damaged: %w", err)
		}
		if !expired(c.Expires, now) {
			g.Connections = append(g.Connections, c)
		}
	}
	return g, nil
}

// encode returns a record that lasts as long as its last connection.
func encode(g *grant) (store.Record, error) {
	if len(g.Connections) == 0 {
		return store.Record{}, nil
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	err := encoder.Encode(g)
	expires := g.Connections[0].Expires
	for _, c := range g.Connections {
		err = errors.Join(err, encoder.Encode(c))
		if !expires.IsZero() && !expired(c.Expires, expires) {
			expires = c.Expires
		}
	}
	return store.Record{Value: lines.Bytes(), Expires: expires}, err
}

// read returns the record at an address, or nil.
func (s *Server) read(ctx context.Context, at address) ([]byte, error) {
	record, err := s.o.Store.Get(ctx, at.key())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("reading a grant: %w", err)
	}
	return record, nil
}

// load returns the grant at an address, as decode does. One that is not there has no connections.
func (s *Server) load(ctx context.Context, at address, mention string) (*grant, error) {
	record, err := s.read(ctx, at)
	if err != nil {
		return nil, err
	}
	return s.decode(record, mention)
}

// errUnchanged ends an edit that has nothing to write.
var errUnchanged = errors.New("nothing to write")

// edit changes a grant atomically, and deletes it with its last connection.
// change may run more than once.
func (s *Server) edit(ctx context.Context, at address, change func(*grant) error) error {
	err := s.o.Store.Update(ctx, at.key(), func(old store.Record) (store.Record, error) {
		g, err := s.decode(old.Value, "")
		if err != nil {
			return old, err
		}
		if len(g.Connections) == 0 {
			g = new(grant)
		}
		if err := change(g); err != nil {
			return old, err
		}
		return encode(g)
	})
	if errors.Is(err, errUnchanged) {
		return nil
	}
	return err
}

// end removes one connection, with all its tokens.
func (s *Server) end(ctx context.Context, at address, id string) error {
	return s.edit(ctx, at, func(g *grant) error {
		g.remove(id)
		return nil
	})
}

// list returns the live grants in one of a user's folders, by the id in their address.
func (s *Server) list(ctx context.Context, user, folder string) (map[string]*grant, error) {
	prefix := folderOf(user, folder)
	records, err := s.o.Store.List(ctx, prefix, "", 0)
	if err != nil {
		return nil, fmt.Errorf("listing grants: %w", err)
	}
	grants := make(map[string]*grant, len(records))
	for _, record := range records {
		g, err := s.decode(record.Value, "")
		if err != nil {
			return nil, err
		}
		if len(g.Connections) > 0 {
			grants[strings.TrimPrefix(record.Key, prefix)] = g
		}
	}
	return grants, nil
}
