package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

const (
	// maxReads bounds the requests for one document's children, and parallelReads those at one time.
	maxReads      = 1000
	parallelReads = 8
	// nodeSize is about how many bytes a node takes, besides its text.
	nodeSize = 256
)

var errTooManyReads = fmt.Errorf("Reading its parts from the product goes past the limit of %d requests or %d MiB.", maxReads, upstream.MaxReply>>20)

// tree is a Document that is made of child resources.
type tree struct {
	// Document is the parent: the resource that has the document's own fields.
	Document
	api *API
	do  upstream.Doer
	id  string
}

// withChildren returns the document whose own fields are in parent.
func (a *API) withChildren(parent Document, do upstream.Doer, id string) Document {
	if a.children == nil {
		return parent
	}
	return &tree{Document: parent, api: a, do: do, id: id}
}

// parts is what a tree's snapshot was put together from.
type parts struct {
	parent *Snapshot
	root   *node
}

// The parent's version does not cover its children, so nothing guards a tree.
func (t *tree) Guards(*Snapshot) bool      { return false }
func (t *tree) CanSaveFrom(*Snapshot) bool { return false }

// Load reads the parent, and then each level of children in turn.
func (t *tree) Load(ctx context.Context, _ *Snapshot, _ rawjson.Scan) (*Snapshot, error) {
	parent, err := t.Document.Load(ctx, nil, nil)
	if err != nil {
		return nil, err
	} else if !rawjson.IsObject(parent.Body) {
		return nil, fmt.Errorf("A %s with children must be an object. The operator should check the profile's body.", t.api.name)
	}
	root, r := newNode(t.api.children, nil, parent.Full, t.api.IDKey), &reader{tree: t}
	if root.id, err = t.api.typedID(t.api.read, t.id, parent); err != nil {
		return nil, err
	}
	count := 0
	for level := []*node{root}; len(level) > 0; count += len(level) {
		if level, err = r.readLevel(ctx, level); err != nil {
			return nil, err
		}
	}
	s := *parent
	s.Full, s.Guard, s.parts = root.json(), "", &parts{parent, root}
	s.Body = without(t.api.Ignored, nil, s.Full)
	s.Version = rawjson.Digest(rawjson.Array([]string{rawjson.Quote(parent.Version), s.Body}))
	s.Size += 3*len(s.Body) + count*nodeSize
	return &s, nil
}

// reader reads children, within the limits of one document.
type reader struct {
	*tree
	requests, bytes atomic.Int64
}

// readLevel fills in the children of these nodes, and returns them.
func (r *reader) readLevel(ctx context.Context, level []*node) (next []*node, err error) {
	type list struct {
		parent *node
		kind   *child
		items  []*node
	}
	var lists []*list
	planned := r.requests.Load()
	for _, parent := range level {
		for _, kind := range parent.kind.children {
			if lists = append(lists, &list{parent: parent, kind: kind}); kind.read != nil {
				planned++
			}
		}
	}
	if planned > maxReads {
		return nil, errTooManyReads
	}
	err = InParallel(ctx, len(lists), parallelReads, func(ctx context.Context, i int) (err error) {
		lists[i].items, err = r.readList(ctx, lists[i].parent, lists[i].kind)
		return err
	})
	for _, l := range lists {
		l.parent.lists[l.kind], next = l.items, append(next, l.items...)
	}
	return next, err
}

// readList returns one list of a node: from the upstream, unless it is embedded.
func (r *reader) readList(ctx context.Context, parent *node, kind *child) (list []*node, err error) {
	idKey := r.api.IDKey
	add := func(value string) error {
		items, err := parent.parseList(kind, value, idKey)
		if list = append(list, items...); err != nil || value == "" && kind.read != nil {
			return fmt.Errorf("The product's reply does not hold %s as the profile says. The operator should check the profile.", kind.Name)
		}
		return nil
	}
	if kind.read == nil {
		err = add(rawjson.Lookup(parent.object, kind.place...))
	} else {
		ids := kind.read.arguments(parent.ids(), "")
		request := func(page map[string]json.RawMessage) (openapi.Request, error) {
			args := maps.Clone(ids)
			maps.Copy(args, page)
			return kind.read.Request(args)
		}
		err = upstream.Doer(r.get).FollowPages(ctx, request, ids, kind.Next, func(page json.RawMessage) error {
			return add(rawjson.Lookup(rawjson.Compact(page), kind.bodyPath...))
		})
	}
	if fault, ok := errors.AsType[*upstream.Error](err); ok && fault.Status == http.StatusNotFound {
		// The cause is not wrapped, since a 404 would say that the document itself is gone.
		return nil, fmt.Errorf("The %s could not be read whole, since the product did not find %s (HTTP 404). Try again.", r.api.name, parent.pathOf(kind))
	} else if ok {
		return nil, fmt.Errorf("The %s could not be read whole, since reading %s failed. %w", r.api.name, parent.pathOf(kind), err)
	} else if err != nil {
		return nil, err
	}
	slices.SortStableFunc(list, byRank)
	return list, checkIDs(kind, list, idKey)
}

// get makes a request that counts toward the limits.
func (r *reader) get(ctx context.Context, request openapi.Request) (*upstream.Reply, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	} else if r.requests.Add(1) > maxReads {
		return nil, errTooManyReads
	}
	reply, err := r.do(ctx, request)
	if err == nil && r.bytes.Add(int64(len(reply.Body))) > upstream.MaxReply {
		return nil, errTooManyReads
	}
	return reply, err
}
