package source

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

const (
	// memberSize is about how many bytes each of a snapshot's members takes.
	memberSize = 48
	// maxValues bounds a document that is read, and so its outline. It is well above
	// what a patch may make, since the product may add values of its own.
	maxValues = 200_000
)

// resource is a Document that one request reads and one request writes.
type resource struct {
	api     *API
	do      upstream.Doer
	id      string
	get     openapi.Request
	address string
}

func (r *resource) Address() string { return r.address }

func (r *resource) Load(ctx context.Context, last *Snapshot, scan rawjson.Scan) (*Snapshot, error) {
	reply, err := r.do(ctx, r.get)
	if err != nil {
		return nil, err
	}
	// A reply that is the last one byte for byte need not be parsed or held twice.
	if last != nil && last.Reply == string(reply.Body) && (r.api.spec.Version != config.ETag || last.Guard == reply.Header.Get("Etag")) {
		return last, nil
	}
	if reply.Status == http.StatusNoContent || r.api.hasNoRow(reply) {
		return nil, upstream.NotFound()
	}
	return r.api.parse(reply, scan)
}

// hasNoRow reports whether a reply that should be an array with the record in it is an empty one.
func (a *API) hasNoRow(reply *upstream.Reply) bool {
	return len(a.BodyPath) > 0 && a.BodyPath[0] == "0" && len(reply.Body) < 8 && rawjson.Compact(reply.Body) == "[]"
}

// parse finds the document and its version in a reply.
func (a *API) parse(reply *upstream.Reply, scan rawjson.Scan) (*Snapshot, error) {
	// scan must read exactly Body, but ignored fields are only taken out later. Nor may it read
	// more than maxValues values, and a reply can hold one value for every two bytes.
	if len(a.Ignored) > 0 || len(reply.Body) >= 2*maxValues {
		scan = nil
	}
	s := new(Snapshot)
	if s.Reply, s.members = rawjson.ParseWith(reply.Body, a.BodyPath, scan); s.Reply == "" {
		return nil, upstream.ErrNotJSON
	}
	s.Body, s.Size = a.valueAt(s, a.BodyPath), len(s.Reply)+memberSize*cap(s.members)
	if rawjson.IsString(s.Body) {
		s.Body, _ = rawjson.ParseWith([]byte(rawjson.Text(s.Body)), nil, scan)
		s.Size += len(s.Body)
	}
	if !rawjson.IsContainer(s.Body) {
		return nil, fmt.Errorf("The product's reply holds no %s at %q. The operator should check the profile.", a.name, a.BodyPath)
	}
	if rawjson.MoreValuesThan(s.Body, maxValues) {
		return nil, fmt.Errorf("This %s holds more than %d values, which is the limit.", a.name, maxValues)
	}
	if s.Full = s.Body; len(a.Ignored) > 0 {
		s.Body = without(a.Ignored, nil, s.Full)
		s.Size += len(s.Body)
	}
	if a.spec.Version == config.ETag {
		s.Guard = reply.Header.Get("Etag")
		s.Version = bareTag(s.Guard)
	} else if a.versionPath != nil {
		s.Guard = a.valueAt(s, a.versionPath)
		s.Version = strings.Clone(rawjson.Text(s.Guard))
	}
	if s.Version == "" {
		s.Version, s.Guard = rawjson.Digest(s.Body), ""
	}
	return s, nil
}

// valueAt returns a part of a snapshot's reply, or "".
func (a *API) valueAt(s *Snapshot, path rawjson.Pointer) string {
	if len(path) == 0 || !rawjson.IsObject(s.Reply) {
		return patch.Locate(s.Reply, path, a.IDKey).Value()
	}
	i := slices.IndexFunc(s.members, func(m rawjson.Member) bool { return m.Name == path[0] })
	if i < 0 {
		return ""
	}
	return patch.Locate(s.members[i].Value, path[1:], a.IDKey).Value()
}

// AppendFields appends the profile's fields: the parts of a reply, such as a
// title, that a result shows beside the document.
func (a *API) AppendFields(members []rawjson.Member, s *Snapshot) []rawjson.Member {
	for i, field := range a.spec.Fields {
		members = append(members, rawjson.Member{Name: field.Name, Value: a.valueAt(s, a.fieldPaths[i])})
	}
	return members
}

// Locked reports whether the reply says that the document is locked against writes.
func (a *API) Locked(s *Snapshot) bool {
	return a.lockedPath != nil && a.valueAt(s, a.lockedPath) == "true"
}

// IsVersion reports whether a path inside the document is that of its version.
func (a *API) IsVersion(path rawjson.Pointer) bool {
	return a.versionPath != nil && slices.Equal(slices.Concat(a.BodyPath, path), a.versionPath)
}
