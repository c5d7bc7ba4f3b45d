package upstream

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/openapi"
)

// MaxPages bounds how many pages one listing follows.
const MaxPages = 100

// ErrLongList ends a listing that has more pages or bytes than the limits allow.
var ErrLongList = fmt.Errorf("The product's list goes on past the limit of %d pages or %d MiB.", MaxPages, MaxReply>>20)

// Pages calls an operation, and again for as long as next, which may be nil,
// turns a reply into other arguments. Each reply goes to visit.
func (do Doer) Pages(ctx context.Context, operation *openapi.Operation, args map[string]json.RawMessage, next *expr.Expr, visit func(page json.RawMessage) error) error {
	return do.FollowPages(ctx, operation.Request, args, next, visit)
}

// FollowPages is Pages for a caller who builds each request from its arguments.
func (do Doer) FollowPages(ctx context.Context, build func(args map[string]json.RawMessage) (openapi.Request, error), args map[string]json.RawMessage, next *expr.Expr, visit func(page json.RawMessage) error) error {
	for page, size := 0, 0; page < MaxPages && size <= MaxReply; page++ {
		request, err := build(args)
		if err != nil {
			return err
		}
		reply, err := do(ctx, request)
		if err != nil {
			return err
		}
		if reply.Status == http.StatusNoContent {
			return nil // Some APIs say so of an empty page.
		}
		if size += len(reply.Body); reply.Kind() != JSON {
			return ErrNotJSON
		}
		if err := visit(reply.Body); err != nil || next == nil {
			return err
		}
		following, err := inflight.OnReplies(ctx, len(reply.Body), func() (map[string]json.RawMessage, error) {
			return next.Arguments(ctx, expr.Decode(reply.Body), expr.Vars{Request: expr.DecodeArguments(args)})
		})
		if err != nil || !advances(args, following) {
			return err
		}
		args = following
	}
	return ErrLongList
}

// advances reports whether the next page's arguments hold a new value. A cursor
// that has turned null is none: it would ask for the first page again.
func advances(args, following map[string]json.RawMessage) bool {
	for name, value := range following {
		if string(value) != "null" && !slices.Equal(value, args[name]) {
			return true
		}
	}
	return false
}
