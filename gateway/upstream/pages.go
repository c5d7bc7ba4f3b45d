package upstream

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/openapi"
)

// MaxPages bounds how many pages one listing follows.
const MaxPages = 100

// Pages calls an operation, and again for as long as next, which may be nil,
// turns a reply into further arguments. Each decoded reply goes to visit. A
// list that does not end is an error, never a part passed off as the whole.
func (do Doer) Pages(ctx context.Context, operation *openapi.Operation, args map[string]json.RawMessage, next *config.Expr, visit func(page any) error) error {
	size := 0
	for range MaxPages {
		request, err := operation.Request(args)
		if err != nil {
			return err
		}
		reply, err := do(ctx, request)
		if err != nil {
			return err
		}
		if size += len(reply.Body); size > MaxReply {
			return fmt.Errorf("The product's list is larger than the limit of %d MiB.", MaxReply>>20)
		}
		if reply.Kind() != JSON {
			return ErrNotJSON
		}
		page := config.Decode(reply.Body)
		if err := visit(page); err != nil || next == nil {
			return err
		}
		if args, err = next.Arguments(ctx, page, config.Vars{Request: config.DecodeArguments(args)}); err != nil || args == nil {
			return err
		}
	}
	return fmt.Errorf("The product's list goes on past the limit of %d pages.", MaxPages)
}
