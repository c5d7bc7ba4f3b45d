package endpoint

import (
	"context"
	"errors"
	"net/http"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/gateway/link"
	"github.com/resumegate/resumegate/gateway/photo"
	"github.com/resumegate/resumegate/gateway/tool"
)

// ReceivePhoto gives a photo from an upload link to the tool that made the link, and
// writes the audit line. The caller answers the request. A browser that leaves does not stop it.
func (e *Endpoint) ReceivePhoto(w http.ResponseWriter, r *http.Request, caller *auth.Caller, to link.Upload, file photo.Photo) error {
	c := newCall(w, r)
	defer c.arena.Release()
	c.ctx, c.caller, c.name, c.message.Method = context.WithoutCancel(c.ctx), caller, to.Tool, "upload"
	surface, err := e.Surface(c.ctx)
	if err != nil {
		return err
	}
	c.result = surface.Tool(to.Tool).Receive(c.ctx, tool.Request{Caller: caller, ID: c.id}, to.DocumentID, file)
	// As for any tool, a failure shows in the line's outcome and not in its status.
	e.audit(c, reply{status: http.StatusOK})
	if refusal, ok := errors.AsType[*document.PatchError](c.result.Err); ok {
		return link.Refused(refusal.Problems[0].Message)
	}
	return c.result.Err
}
