package tool

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/document"
)

// anyString is the schema of a text that package document checks.
var anyString = json.RawMessage(`{"type":"string"}`)

// searchTool finds a phrase in all of the caller's documents.
func (s *Surface) searchTool(spec config.Tool, kind *document.Type) *Tool {
	query := spec.Argument("query")
	t := &Tool{ReadOnly: true, Idempotent: true}
	t.Description = fmt.Sprintf("Find a phrase in all %ss.", spec.Search)
	t.declared.add(query, anyString, true)
	t.run = func(ctx context.Context, request Request, args arguments) (result Result) {
		result.Text, result.Err = kind.Search(ctx, s.session(request.Caller), text(args[query]))
		return result
	}
	return t
}

// diffTool compares two documents.
func (s *Surface) diffTool(spec config.Tool, kind *document.Type) *Tool {
	id, other := spec.Argument("id"), spec.Argument("otherId")
	t := &Tool{ReadOnly: true, Idempotent: true}
	t.Description = fmt.Sprintf("Compare two %ss.", spec.Diff)
	t.declared.add(id, anyString, true)
	t.declared.add(other, anyString, true)
	t.run = func(ctx context.Context, request Request, args arguments) (result Result) {
		result.DocumentID = text(args[id])
		result.Text, result.Err = kind.Diff(ctx, s.session(request.Caller), result.DocumentID, text(args[other]))
		return result
	}
	return t
}
