package endpoint

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/respond"
	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// challengeMeta is the member of a tool result's _meta in which ChatGPT looks for a challenge.
	challengeMeta = "mcp/www_authenticate"
	// chatGPTAgent starts the User-Agent of ChatGPT's calls.
	chatGPTAgent = "openai-mcp/"
)

// missingScope is the 403 for a caller who lacks a scope. It says how this kind of caller can get it.
func (e *Endpoint) missingScope(caller *auth.Caller, scope string) *respond.Refusal {
	refusal := respond.Refuse(http.StatusForbidden, codeMissingScope, "insufficient_scope: this needs the permission %s.", scope)
	switch page := e.options.AccountPage; {
	case caller.FixedScopes:
		refusal.Message += " A key's permissions cannot be changed. The user can make a new key that has it at " + page + "."
	case page != "":
		refusal.Message += " The user can grant it at " + page + "."
	default:
		refusal.Message += " The user can sign in again to allow it."
	}
	refusal.Header = http.Header{"Www-Authenticate": {e.options.Resource.ScopeChallenge(caller, scope)}}
	return refusal
}

// refuseScope returns the reply for a refusal of missingScope.
//
// MCP has clients ask for the scope after a 403 with a challenge in its header.
// ChatGPT does so only after a tool's error result with the challenge in _meta.
// A result comes with 200, which would not move other clients, so only ChatGPT gets it.
func (e *Endpoint) refuseScope(c *call, refusal *respond.Refusal) reply {
	m := &c.message
	meta := map[string]json.RawMessage{challengeMeta: rawjson.Marshal(refusal.Header["Www-Authenticate"])}
	if m.Method == "tools/call" && strings.HasPrefix(c.request.UserAgent(), chatGPTAgent) {
		body := e.server.Load().toolReply(c, &tool.Result{Err: refusal, Meta: meta})
		return reply{status: http.StatusOK, body: body, refusal: refusal}
	}
	missing, _ := errors.AsType[*tool.MissingScope](c.result.Err)
	data := rawjson.Marshal(struct {
		Error string                     `json:"error"`
		Scope string                     `json:"scope"`
		Meta  map[string]json.RawMessage `json:"_meta"`
	}{codeMissingScope, missing.Scope, meta})
	body := errorBody(m.ID, &jsonrpc.Error{Code: rpcRefused, Message: refusal.Message, Data: data})
	return reply{status: refusal.Status, body: body, refusal: refusal}
}
