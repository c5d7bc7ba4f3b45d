package endpoint

import (
	"net/http"
	"strings"

	"github.com/resumegate/resumegate/gateway/event"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/respond"
)

// ServeEvents admits a caller to its own events and hooks, by the same steps as
// an MCP call. path is the part of the request's path below the endpoint's URL.
func (e *Endpoint) ServeEvents(w http.ResponseWriter, r *http.Request, path string) {
	if e.answerPreflight(w, r, "GET, POST, DELETE") {
		return
	}
	c := newCall(w, r)
	defer c.release()
	section, _, _ := strings.Cut(path[1:], "/")
	c.message.Method = r.Method + " /" + section
	err := error(errOrigin)
	if e.allowOrigin(w, r) {
		c.caller, err = e.authenticate(c)
	}
	if err == nil {
		err = e.admit(c)
	}
	if err == nil {
		err = e.options.Auth.Confirm(c.ctx, c.caller)
	}
	if err != nil {
		refusal := e.refusalOf(err)
		inflight.SkipBody(w, r)
		event.WriteError(w, refusal, c.id)
		e.audit(c, reply{status: refusal.Status, refusal: refusal})
		return
	}
	inflight.TimeBody(w, r, inflight.Small)
	recorder := respond.Record(w)
	e.options.Events.Serve(recorder, r, path, c.caller, c.id)
	e.audit(c, reply{status: recorder.Status})
}
