package event

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"strings"

	"github.com/resumegate/resumegate/gateway/auth"
)

// refusal is an error that the caller can put right.
type refusal struct {
	status        int
	code, message string
	// header goes with the reply.
	header http.Header
}

func (r *refusal) Error() string { return r.message }

func invalid(code, message string) error {
	return &refusal{status: http.StatusBadRequest, code: code, message: message}
}

func notFound(message string) error {
	return &refusal{status: http.StatusNotFound, code: "not_found", message: message}
}

func wrongMethod(allowed string) error {
	return &refusal{http.StatusMethodNotAllowed, "method_not_allowed", "This path takes " + allowed + " only.", http.Header{"Allow": {allowed}}}
}

type list[T any] struct {
	Items []T `json:"items"`
}

// Serve answers a request for /events, /event-types, /hooks or /hooks/ID, given
// as path. The caller must be confirmed.
func (l *Log) Serve(w http.ResponseWriter, r *http.Request, path string, c *auth.Caller, requestID string) {
	err := l.route(w, r, path, c)
	if refused, ok := errors.AsType[*refusal](err); ok {
		maps.Copy(w.Header(), refused.header)
		WriteError(w, refused.status, refused.code, refused.message, requestID)
	} else if err != nil {
		l.options.Logger.Error("events are unavailable", "request_id", requestID, "error", err)
		auth.SetRetryAfter(w.Header(), auth.OutageWait)
		WriteError(w, http.StatusServiceUnavailable, "unavailable", "Events are unavailable at the moment. Try again shortly.", requestID)
	}
}

// route answers the request, unless it returns an error.
func (l *Log) route(w http.ResponseWriter, r *http.Request, path string, c *auth.Caller) error {
	id, oneHook := strings.CutPrefix(path, "/hooks/")
	switch get := r.Method == http.MethodGet; {
	case path == "/events" && get:
		events, err := l.listEvents(r, c)
		return answer(w, http.StatusOK, events, err)
	case path == "/event-types" && get:
		return answer(w, http.StatusOK, list[Type]{l.typesFor(c)}, nil)
	case path == "/events" || path == "/event-types":
		return wrongMethod("GET")
	case path == "/hooks" && get:
		hooks, err := l.listHooks(r.Context(), c)
		return answer(w, http.StatusOK, hooks, err)
	case path == "/hooks" && r.Method == http.MethodPost:
		made, err := l.createHook(r, c)
		return answer(w, http.StatusCreated, made, err)
	case path == "/hooks":
		return wrongMethod("GET, POST")
	case oneHook && r.Method == http.MethodDelete:
		err := l.deleteHook(r.Context(), c, id)
		if err == nil {
			w.Header().Set("Cache-Control", "no-store")
			w.WriteHeader(http.StatusNoContent)
		}
		return err
	case oneHook:
		return wrongMethod("DELETE")
	}
	return notFound("There is no such path. Events are at /events, /event-types and /hooks.")
}

// answer writes the reply if err is nil, and returns err.
func answer[T any](w http.ResponseWriter, status int, reply T, err error) error {
	if err == nil {
		writeJSON(w, status, reply)
	}
	return err
}

func (l *Log) typesFor(c *auth.Caller) []Type {
	types := []Type{}
	for _, t := range l.options.Types {
		if c.Has(t.Scope) {
			types = append(types, t)
		}
	}
	return types
}

// WriteError writes {"error": {"code", "message", "request_id"}}.
func WriteError(w http.ResponseWriter, status int, code, message, requestID string) {
	type detail struct {
		Code      string `json:"code"`
		Message   string `json:"message"`
		RequestID string `json:"request_id"`
	}
	writeJSON(w, status, map[string]detail{"error": {code, message, requestID}})
}

func writeJSON[T any](w http.ResponseWriter, status int, reply T) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // It fails only if the caller has gone.
}
