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

// problemOf words any error for the caller. A fault's details go only to the log.
func problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &problem{"PAYLOAD_TOO_LARGE", http.StatusRequestEntityTooLarge, fmt.Sprintf("A request may be %d bytes at most.", large.Limit)}
	}
	slog.Error("the sample product failed", "error", err)
	return &problem{"INTERNAL_SERVER_ERROR", http.StatusInternalServerError, "Something went wrong on our side."}
}

func isMissing(err error) bool {
	p, ok := errors.AsType[*problem](err)
	return ok && p.Status == http.StatusNotFound
}
