package endpoint

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/resumegate/resumegate/gateway/respond"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	codeInvalid      = "invalid_request"
	codeMissingScope = "insufficient_scope"
	// rpcRefused is the JSON-RPC code of an error that the HTTP status explains.
	rpcRefused = -32000
)

var (
	errOrigin   = respond.Refuse(http.StatusForbidden, "origin", "This origin is not allowed.")
	errTooLarge = respond.Refuse(http.StatusRequestEntityTooLarge, "too_large", "The request is larger than the limit of %d MiB.", maxRequest>>20)
	errTooSlow  = respond.Refuse(http.StatusRequestTimeout, "too_slow", "The request's body came too slowly.")

	// These three are JSON-RPC's parse error.
	errCutShort = invalid("The request's body is empty or cut short.")
	errNotUTF8  = invalid("The request's body is not UTF-8.")
	errNotJSON  = invalid("The request's body is not JSON.")
)

func invalid(format string, args ...any) *respond.Refusal {
	return respond.Refuse(http.StatusBadRequest, codeInvalid, format, args...)
}

// refusalOf turns any step's error into a refusal.
func (e *Endpoint) refusalOf(err error) *respond.Refusal {
	if refusal, ok := errors.AsType[*respond.Refusal](err); ok {
		return refusal
	}
	return e.options.Resource.Refusal(err)
}

// refuse returns the reply for a call that a step has refused.
func (e *Endpoint) refuse(c *call, err error) reply {
	refusal := e.refusalOf(err)
	id, failure := c.message.ID, &jsonrpc.Error{Code: rpcRefused, Message: refusal.Message}
	switch {
	case refusal == errCutShort || refusal == errNotUTF8 || refusal == errNotJSON:
		id, failure.Code = nil, jsonrpc.CodeParseError
	case refusal.Code == codeInvalid:
		failure.Code = jsonrpc.CodeInvalidRequest
	case refusal.Code == codeMissingScope:
		return e.refuseScope(c, refusal)
	case refusal.Status == http.StatusUnauthorized:
		id = nil // So that every 401 is the same, whichever step found the credential dead.
	}
	return reply{status: refusal.Status, body: errorBody(id, failure), refusal: refusal}
}

// errorBody is a JSON-RPC error reply. Without an id, it has null.
func errorBody(id json.RawMessage, failure *jsonrpc.Error) []byte {
	if len(id) == 0 {
		id = json.RawMessage("null")
	}
	return rawjson.Marshal(struct {
		Version string          `json:"jsonrpc"`
		Error   *jsonrpc.Error  `json:"error"`
		ID      json.RawMessage `json:"id"`
	}{"2.0", failure, id})
}
