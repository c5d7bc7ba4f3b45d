package endpoint

import (
	"net/http"
	"time"

	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/respond"
	"github.com/resumegate/resumegate/gateway/tool"
)

// reply is a response that has not been sent yet.
type reply struct {
	status int
	body   []byte
	// contentType is nil for JSON.
	contentType []string
	// wait is how long the upstream asked the caller to wait, if it did.
	wait time.Duration
	// refusal is set if the call was turned away.
	refusal *respond.Refusal
}

// keep counts a call's answer in place of all else that the call had in memory.
// It returns a refusal if there is no room for that, or was none for the call's work.
func (c *call) keep(answer reply) error {
	if refusal := inflight.Refusal(c.result.Err); refusal != nil {
		return refusal
	}
	return c.hold.Keep(cap(answer.body))
}

// send writes the reply. A client can be slow to take a large one, so the call
// first lets go of all else, which is no longer counted.
func (c *call) send(w http.ResponseWriter, answer reply) {
	c.message, c.result = message{}, tool.Result{}
	c.arena.ReleaseAllBut(answer.body)
	if len(answer.body) > inflight.Small {
		inflight.TimeReply(w, len(answer.body))
	}
	answer.write(w)
}

func (r reply) write(w http.ResponseWriter) {
	header := w.Header()
	respond.NoStore(header)
	if r.refusal != nil {
		r.refusal.SetHeaders(header)
	} else if r.wait > 0 {
		respond.RetryAfter(header, r.wait)
	}
	if r.contentType == nil {
		respond.JSON(w, r.status, r.body)
		return
	}
	header["Content-Type"] = r.contentType
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // It fails only if the client has left.
}
