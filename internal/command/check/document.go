package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/openapi"
)

// maxRead bounds how many of the user's documents are read, since each read may spend the key's quota.
const maxRead = 5

// documentChecker checks one kind of document, using those that the user has.
type documentChecker struct {
	*checker
	spec config.Document

	// ids are those of the documents that were read. If there are none, unread says why.
	ids    []string
	unread string
	// bodies are what they hold, and violations the ways in which that breaks the schema.
	bodies, violations []string
	// unversioned means that one of them came without a version.
	unversioned bool
	// last is the last request and its reply.
	last    openapi.Request
	reply   *upstream.Reply
	scratch scratch
}

// kind is nil if the document was left out, or the upstream's documents were not read.
func (d *documentChecker) kind() *document.Type {
	if d.surface == nil {
		return nil
	}
	return d.surface.Documents[d.spec.Name]
}

func (d *documentChecker) as(user *auth.Caller) document.Session {
	caller := *user
	caller.Credential = secret.Hash(user.User)
	return document.Session{Call: journal.Call{Caller: &caller}, Do: func(ctx context.Context, request openapi.Request) (*upstream.Reply, error) {
		reply, err := d.Gateway.Do(ctx, &caller, request)
		d.last, d.reply = request, reply
		return reply, err
	}}
}

// explain describes the failure of the last request for the operator.
func (d *documentChecker) explain(err error) string {
	if fault, ok := errors.AsType[*upstream.Error](err); ok {
		return fmt.Sprintf("%s %s: %s.", d.last.Method, d.upstream.URL(d.last), fault.ForLog())
	}
	return err.Error()
}

// readFailure blames these settings for a failed read, unless it is the user whom the product refused.
func (d *documentChecker) readFailure(what, settings string, err error) outcome {
	if fault, ok := errors.AsType[*upstream.Error](err); errors.Is(err, auth.ErrRejected) || ok && fault.Status == http.StatusUnauthorized {
		_, advice := d.userFlag()
		return fail("%s failed, because the product does not take what the gateway sends for this user.", what).
			fix("%s If you did, correct what the upstream gets: keys or login in the profile, or credential in the Caddyfile.", advice)
	}
	return fail("%s failed. %s", what, d.explain(err)).fix("Correct %s, at %s.", settings, d.spec.At)
}

// read fails if it can read nothing, unless an earlier failure is the reason:
// a deployment must not pass on which no document has been seen.
func (d *documentChecker) read() outcome {
	name, kind := d.spec.Name, d.kind()
	d.unread = "It needs a " + name + " that can be read."
	if (d.caller == nil || kind == nil) && d.tally[failed] > 0 {
		return skip("It needs a user, and the operations of a %s.", name)
	} else if d.caller == nil || kind == nil {
		flag, advice := d.userFlag()
		return fail("No %s was read, so nothing shows that a user can work here.", name).fix("Run this with --%s. %s", flag, advice)
	}
	var ids []string
	found := "Read %d."
	if d.spec.List != nil || d.spec.PerUser() {
		entries, err := kind.List(d.ctx, d.as(d.caller))
		if err != nil {
			return d.readFailure("Listing", "documents."+name+".list", err)
		}
		for _, entry := range entries[:min(len(entries), maxRead)] {
			ids = append(ids, entry.ID)
		}
		if found = "Listed " + count(len(entries), name) + ", and read %d."; len(ids) == 0 {
			return fail("The list has no %s with an id, so none was read.", name).
				fix("Make one as this user, or run this with --write. If they have one, correct documents.%s.list.items.", name)
		}
	} else if id := cmp.Or(d.ID, d.scratch.id); id != "" {
		ids = []string{id}
	} else {
		return fail("The profile has no list, so no %s was found to read.", name).fix("Give the id of one with --id, or add documents.%s.list.", name)
	}
	for _, id := range ids {
		body, violations, err := kind.Verify(d.ctx, d.as(d.caller), id)
		if err != nil {
			return d.readFailure("Reading the "+name+" "+id, "read, body or list.items in documents."+name, err)
		}
		d.bodies = append(d.bodies, body)
		for _, violation := range violations {
			d.violations = append(d.violations, fmt.Sprintf("%s, at %s: %s", id, violation.Path, violation.Message))
		}
		d.unversioned = d.unversioned || d.version() == ""
		d.largestRead = max(d.largestRead, len(d.valueAt(d.spec.Body)))
	}
	d.ids, d.unread = ids, ""
	if key := d.likelierIDKey(); key != "" {
		return warn(found+" More items have an id in %q than in %q, where the gateway looks for it.", len(ids), key, d.idKey()).
			fix("If that is an item's own id, write `ids: %s` beside read in documents.%s, at %s. Otherwise a copy of an item keeps it.", key, name, d.spec.At)
	}
	return pass(found, len(ids))
}

func (d *documentChecker) isolation() outcome {
	if d.unread != "" {
		return skip("%s", d.unread)
	}
	// A key that reads nothing at all would prove nothing.
	other, flag, err := d.otherCaller()
	switch {
	case err != nil:
		return fail("With --other-%s, %v.", flag, err).fix("Give a second user's live %s.", flag)
	case other == nil:
		return skip("It needs --other-%s.", flag)
	case other.User == d.caller.User:
		return fail("Both %ss belong to the user %s.", flag, other.User).
			fix("Give a second user's %s. If this is one, the profile's subject gives an id that users share.", flag)
	}
	name := d.spec.Name
	if d.spec.PerUser() {
		return skip("A %s has no id by which a second user could ask for it.", name)
	}
	for _, id := range d.ids {
		_, _, err := d.kind().Body(d.ctx, d.as(other), id)
		if err == nil {
			return fail("The second user can read the first one's %s %s.", name, id).
				fix("The gateway relies on the product to keep users apart. Unless the %s is shared on purpose, or both users are one person, close this there before you go live.", name)
		}
		if fault, ok := errors.AsType[*upstream.Error](err); ok && (fault.Uncertain() || fault.Unreachable() || fault.Status == http.StatusTooManyRequests) {
			return fail("The second user's read was neither allowed nor refused. %s", d.explain(err)).
				fix("Run this again. If the product always refuses so, give the real status in the profile's errors.")
		}
	}
	return pass("A second user can read none of those.")
}
