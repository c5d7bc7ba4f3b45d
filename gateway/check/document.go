package check

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/openapi"
)

// maxRead bounds how many of the user's documents are read, since each read may spend the key's quota.
const maxRead = 5

// stored checks one kind of document against those that the key's user has.
type stored struct {
	*trial
	spec config.Document

	// ids are those of the documents that were read. If there are none, unread says why.
	ids    []string
	unread string
	// misfits are the ways in which they break the schema.
	misfits []string
	// unversioned means that one of them came without a version.
	unversioned bool
	// last is the last request and its reply.
	last  openapi.Request
	reply *upstream.Reply
}

// kind is nil if the document was left out, or the upstream's documents were not read.
func (s *stored) kind() *document.Type {
	if s.surface == nil {
		return nil
	}
	return s.surface.Documents[s.spec.Name]
}

func (s *stored) as(key string) document.Session {
	return document.Session{Credential: secret.Hash(key), Do: func(ctx context.Context, request openapi.Request) (*upstream.Reply, error) {
		reply, err := s.upstream.Do(ctx, request, s.keys.Header(key))
		s.last, s.reply = request, reply
		return reply, err
	}}
}

// explain words the failure of the last request for the operator.
func (s *stored) explain(err error) string {
	if fault, ok := errors.AsType[*upstream.Error](err); ok {
		return fmt.Sprintf("%s %s: %s.", s.last.Method, s.upstream.URL(s.last), fault.ForLog())
	}
	return err.Error()
}

func (s *stored) read() Line {
	name, kind := s.spec.Name, s.kind()
	switch s.unread = s.whyNoKeys(); {
	case s.unread != "":
	case s.Key == "":
		s.unread = "It needs --key."
	case s.keys == nil:
		s.unread = "It needs a key that works."
	case kind == nil:
		s.unread = "The document " + name + " is left out."
	case s.spec.List == nil:
		s.unread = "It needs documents." + name + ".list, to find a " + name + " by."
	}
	if s.unread != "" {
		return skip("%s", s.unread)
	}
	s.unread = "It needs a " + name + " that can be read."
	entries, err := kind.List(s.ctx, s.as(s.Key))
	if err != nil {
		return fail("Listing failed. %s", s.explain(err)).fix("Correct documents.%s.list, at %s.", name, s.spec.At)
	}
	if len(entries) == 0 {
		return skip("The list has no %s with an id. Make one as this user, or correct documents.%s.list.items.", name, name)
	}
	var ids []string
	for _, entry := range entries[:min(len(entries), maxRead)] {
		violations, err := kind.Verify(s.ctx, s.as(s.Key), entry.ID)
		if err != nil {
			return fail("Reading the %s %s failed. %s", name, entry.ID, s.explain(err)).
				fix("Correct read, body or list.items in documents.%s, at %s.", name, s.spec.At)
		}
		for _, violation := range violations {
			s.misfits = append(s.misfits, fmt.Sprintf("%s, at %s: %s", entry.ID, violation.Path, violation.Message))
		}
		s.unversioned = s.unversioned || s.version() == ""
		ids, s.largestRead = append(ids, entry.ID), max(s.largestRead, len(s.valueAt(s.spec.Body)))
	}
	s.ids, s.unread = ids, ""
	return pass("Listed %s, and read %d.", count(len(entries), name), len(ids))
}

func (s *stored) isolation() Line {
	switch {
	case s.unread != "":
		return skip("%s", s.unread)
	case s.OtherKey == "":
		return skip("It needs --other-key.")
	}
	// A key that reads nothing at all would prove nothing.
	other, err := s.owner(s.keys, s.OtherKey)
	if err != nil {
		return fail("With --other-key, %v.", err).fix("Give a live key of a second user.")
	}
	if other == s.user {
		return fail("Both keys belong to the user %s.", other).
			fix("Give a second user's key. If this is one, keys.subject gives an id that users share.")
	}
	name := s.spec.Name
	for _, id := range s.ids {
		_, err := s.kind().Body(s.ctx, s.as(s.OtherKey), id)
		if err == nil {
			return fail("The second user can read the first one's %s %s.", name, id).
				fix("The gateway relies on the product to keep users apart. Unless the %s is shared on purpose, or both keys are one person's, close this there before you go live.", name)
		}
		if fault, ok := errors.AsType[*upstream.Error](err); ok && (fault.Uncertain() || fault.Unreachable() || fault.Status == http.StatusTooManyRequests) {
			return fail("The second user's read was neither allowed nor refused. %s", s.explain(err)).
				fix("Run this again. If the product always refuses so, give the real status in the profile's errors.")
		}
	}
	return pass("A second user can read none of those.")
}

func (s *stored) schema() Line {
	switch name := s.spec.Name; {
	case s.spec.Schema.Ref == "":
		return skip("The profile gives no schema for a %s, so patches are not validated.", name)
	case s.unread != "":
		return skip("%s", s.unread)
	case len(s.misfits) > 0:
		return fail("What is stored does not fit %s:%s", s.spec.Schema.Ref, listed(s.misfits)).
			fix("Correct the schema, or body in documents.%s. Until then, models are taught the wrong fields and good edits may be refused.", name)
	}
	return pass("What is stored fits %s.", s.spec.Schema.Ref)
}
