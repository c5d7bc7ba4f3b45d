package sample

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
)

// problem is a refusal, in the shape that the API sends.
type problem struct {
	Code    string `json:"code"`
	Status  int    `json:"status"`
	Message string `json:"message"`
}

func (p *problem) Error() string { return p.Message }

func refuse(status int, code, format string, args ...any) error {
	return &problem{Code: code, Status: status, Message: fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "BAD_REQUEST", format, args...)
}

func tooLarge(what string, limit int) error {
	return refuse(http.StatusRequestEntityTooLarge, "PAYLOAD_TOO_LARGE", "%s may be %d bytes at most.", what, limit)
}

// unreadable is the refusal for a failure to read the request's body.
func unreadable(err error) error {
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return tooLarge("A request", maxRequest)
	}
	return badRequest("The request's body cannot be read.")
}

// problemOf words any error for the caller. A fault's details go only to the log.
func problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	slog.Error("the sample product failed", "error", err)
	return &problem{"INTERNAL_SERVER_ERROR", http.StatusInternalServerError, "Something went wrong on our side."}
}

func isMissing(err error) bool {
	p, ok := errors.AsType[*problem](err)
	return ok && p.Status == http.StatusNotFound
}
