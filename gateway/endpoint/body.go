package endpoint

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"unicode/utf8"

	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	maxRequest = 4 << 20
	maxNesting = 128
	// bodyCopies is how many times a body is counted. Its message and its arguments are copies of it.
	bodyCopies = 3
	// usualRequest is the room made for a body that does not give its length.
	usualRequest = 4 << 10
)

// readBody returns the request's body, without a byte-order mark or space around it.
func (c *call) readBody(w http.ResponseWriter) (body []byte, err error) {
	r := c.request
	inflight.TimeBody(w, r, maxRequest)
	if r.ContentLength <= 0 {
		body, err = c.hold.ReadAll(c.ctx, make([]byte, 0, usualRequest), r.Body, maxRequest)
		if err == nil && len(body) <= maxRequest {
			err = c.hold.Take((bodyCopies - 1) * len(body))
		}
	} else if err = c.hold.Take(bodyCopies * int(r.ContentLength)); err == nil {
		body = make([]byte, r.ContentLength)
		_, err = io.ReadFull(r.Body, body)
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err) // Caddy's request_body may set a lower limit.
	tooLarge = tooLarge || len(body) > maxRequest
	switch body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))); {
	case tooLarge:
		return nil, errTooLarge
	case inflight.Refusal(err) != nil:
		return nil, err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, errTooSlow
	case err != nil || len(body) == 0:
		return nil, errCutShort
	case !utf8.Valid(body):
		// A decoder would store U+FFFD for each such byte (RFC 8259, section 8.1).
		return nil, errNotUTF8
	case len(body) > maxNesting && rawjson.DeeperThan(string(body), maxNesting):
		return nil, invalid("The request nests deeper than the limit of %d levels.", maxNesting)
	}
	return body, nil
}
