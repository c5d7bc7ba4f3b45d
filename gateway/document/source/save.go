package source

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

// maxReceipt is the size of the largest reply to a write that is searched for a message.
const maxReceipt = 1 << 10

// CanSaveFrom is false if a write sends back other parts of the reply, such as a
// title or an ignored field, since those may change without the version.
func (r *resource) CanSaveFrom(old *Snapshot) bool {
	a := r.api
	return a.guards(old) && len(a.keep) == 0 && a.spec.Write.Request == nil && len(a.Ignored) == 0
}

func (r *resource) Guards(base *Snapshot) bool { return r.api.guards(base) }

// guards reports whether the upstream refuses a write that is based on this snapshot once it is stale.
func (a *API) guards(base *Snapshot) bool {
	return a.spec.Write != nil && a.spec.Write.Version != "" && base.Guard != ""
}

func (r *resource) Check(context.Context, Change) error { return nil }

func (r *resource) Save(ctx context.Context, change Change) Result {
	strong := r.api.strongTags.Load()
	result := r.send(ctx, change, strong)
	// If-Match compares strongly (RFC 9110, section 13.1.1), so a tag that a
	// compressing proxy has weakened matches only without its W/. Other servers
	// want their weak tag back as it was. Either form is a guard.
	if result.Status == Conflict && strings.HasPrefix(change.Base.Guard, "W/") {
		if result = r.send(ctx, change, !strong); result.Status == Saved {
			r.api.strongTags.Store(!strong)
		}
	}
	return result
}

// send makes one write request, and says what its answer means.
func (r *resource) send(ctx context.Context, change Change, strongTag bool) Result {
	request, err := r.api.writeRequest(ctx, r.id, change, strongTag)
	if err != nil {
		return Result{Status: Failed, Err: err}
	}
	guarded := r.api.guards(change.Base)
	reply, err := r.do(ctx, request)
	switch fault, ok := errors.AsType[*upstream.Error](err); {
	case ok && fault.Uncertain():
		return Result{Status: Unknown, Err: err}
	case ok && guarded && r.api.isConflict(fault.Status):
		return Result{Status: Conflict, Err: err}
	case err != nil:
		return Result{Status: Failed, Err: err}
	}
	if r.api.hasNoRow(reply) {
		return Result{Status: Failed, Err: fmt.Errorf("The product wrote nothing: this %s is gone, or is not this user's to change.", r.api.name)}
	}
	if stored, err := r.api.parse(reply, nil); err == nil && isNewDocument(stored, change) {
		return Result{Status: Saved, Stored: stored}
	}
	// A maintenance page, or half a reply, acknowledges nothing.
	if kind := reply.Kind(); kind == upstream.Page || kind == upstream.Broken {
		return Result{Status: Unknown, Err: upstream.ErrNotJSON}
	}
	result := Result{Status: Saved, Deferred: reply.Status == http.StatusAccepted}
	if len(reply.Body) <= maxReceipt {
		result.Said = r.api.client.Words(reply)
	}
	return result
}

func (a *API) isConflict(status int) bool {
	if a.spec.Write.Conflict != 0 {
		return status == a.spec.Write.Conflict
	}
	return status == http.StatusConflict || status == http.StatusPreconditionFailed
}

// isNewDocument reports whether a write's reply is the new document as a read would give
// it: it has a new version, and just the top-level members that were sent. With no version
// it could be an echo of the request, and any difference from a read would change its hash.
func isNewDocument(reply *Snapshot, change Change) bool {
	if reply.Guard == "" || reply.Guard == change.Base.Guard || !rawjson.SameContainer(reply.Body, change.Body) {
		return false
	}
	return reply.Body == change.Body || rawjson.IsArray(change.Body) ||
		!slices.ContainsFunc(rawjson.PairMembers(change.Body, reply.Body), func(p rawjson.Pair) bool { return p.Old == "" || p.New == "" })
}

func (a *API) writeRequest(ctx context.Context, id string, change Change, strongTag bool) (openapi.Request, error) {
	body, err := a.writeBody(ctx, id, change)
	if err != nil {
		return openapi.Request{}, err
	}
	request, err := a.write.RequestWithBody(a.write.arguments(id), body)
	if err != nil || !a.guards(change.Base) || a.spec.Write.Version != config.IfMatch {
		return request, err
	}
	tag := change.Base.Guard
	if a.versionPath != nil {
		// A version from the reply's body may lack the quotes of an entity tag.
		if tag = change.Base.Version; bareTag(tag) == tag {
			tag = `"` + tag + `"`
		}
	}
	if strongTag {
		tag = strings.TrimPrefix(tag, "W/")
	}
	if request.Header == nil {
		request.Header = http.Header{}
	}
	request.Header.Set(config.IfMatch, tag)
	return request, nil
}

// writeBody returns the body of a write's request, as JSON.
func (a *API) writeBody(ctx context.Context, id string, change Change) (_ []byte, err error) {
	request := a.spec.Write.Request
	if a.write.idPath != nil || request != nil {
		if id, err = a.typedID(a.write, id, change.Base); err != nil {
			return nil, err
		}
	}
	body := []byte(a.placeParts(id, change))
	if request == nil {
		return body, nil
	}
	return request.JSON(ctx, expr.Decode(body), expr.Vars{
		Args:  map[string]any{"id": expr.Decode([]byte(id))},
		Steps: map[string]any{"read": expr.Decode([]byte(change.Base.Reply))},
	})
}

// placeParts puts the patch or document, the id, the kept parts and the version where the profile says.
func (a *API) placeParts(typedID string, change Change) (body string) {
	payload := a.payload(change)
	if a.spec.Write.AsString {
		payload = rawjson.Quote(payload)
	}
	// The rest goes inside a payload that is the whole body. Any other payload
	// is put in last, since each put is a pass over the body so far.
	if len(a.payloadPath) == 0 {
		body = payload
	}
	if a.write.idPath != nil {
		body = put(body, a.write.idPath, typedID)
	}
	for _, k := range a.keep {
		if value := a.valueAt(change.Base, k.from); value != "" {
			body = put(body, k.to, value)
		}
	}
	if guard := change.Base.Guard; a.guards(change.Base) && a.guardPath != nil {
		if a.versionPath == nil {
			guard = rawjson.Quote(guard) // An ETag is not JSON yet.
		}
		body = put(body, a.guardPath, guard)
	}
	if len(a.payloadPath) > 0 {
		body = put(body, a.payloadPath, payload)
	}
	return body
}

// put sets a value in a request's body, and makes the objects on the way to it.
func put(body string, path rawjson.Pointer, value string) string {
	if len(path) == 0 {
		return value
	}
	return rawjson.With(body, path[0], put(rawjson.Get(body, path[0]), path[1:], value))
}
