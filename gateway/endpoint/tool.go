package endpoint

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// errPanic answers a request whose handling panicked.
var errPanic = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "The gateway failed on this request. Its log has the details."}

// callTool runs a tool into c.result. The tool's own failure is part of the reply.
func (s *server) callTool(c *call, p *params) []byte {
	t := s.surface.Tool(p.Name)
	c.name = t.Name
	request := tool.Request{Caller: c.caller, ID: c.id, IdempotencyKey: c.request.Header.Get("Idempotency-Key"), NoApps: c.message.showsNoApps()}
	c.result = t.Run(rawjson.WithArena(c.ctx, c.arena), request, p.Arguments)
	return s.toolReply(c, &c.result)
}

func (s *server) unknownTool(c *call, name string) error {
	name = clip.Text(name, maxLogged)
	var names []string
	for _, t := range s.surface.Tools {
		if c.caller.Has(t.Scope) {
			names = append(names, t.Name)
		}
	}
	message := fmt.Sprintf("Unknown tool %q.", name)
	if nearest := schema.Nearest(name, names); nearest != "" {
		message += " Did you mean " + nearest + "?"
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}
}

// upstreamWait returns how long the upstream asked this call's caller to wait, or 0.
func (c *call) upstreamWait() time.Duration {
	if fault, ok := errors.AsType[*upstream.Error](c.result.Err); ok {
		return fault.Wait
	}
	return 0
}

// recoverPanic makes a panic cost only its own request. The SDK runs handlers on
// a goroutine of its own, where a panic would end the process.
func (s *server) recoverPanic(c *call, err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	// Any value but the runtime's own could hold a user's text.
	description := fmt.Sprintf("%T", cause)
	if fault, ok := cause.(runtime.Error); ok {
		description = fault.Error()
	}
	s.options.Logger.Error("panic", "request_id", c.id, "cause", description, "stack", string(debug.Stack()))
	c.result.Err, *err = errPanic, errPanic
}
