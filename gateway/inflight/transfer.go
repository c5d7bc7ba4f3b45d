package inflight

import (
	"context"
	"io"
	"net/http"
	"time"
)

// A client has startTime to send a body or take a reply, and a second more for each
// minRate bytes. Caddy's own time-outs by default end only a transfer that has stopped.
const (
	startTime = 10 * time.Second
	minRate   = 32 << 10
)

func deadline(size int64) time.Time {
	return time.Now().Add(startTime + time.Duration(size/minRate)*time.Second)
}

// TimeBody limits how long the client may take to send a request's body, from now.
// limit is the size of the largest body that will be read.
func TimeBody(w http.ResponseWriter, r *http.Request, limit int64) {
	if r.ContentLength == 0 {
		return // net/http is now reading only to see a hang-up, and would take the deadline for one.
	} else if r.ContentLength > 0 {
		limit = min(limit, r.ContentLength)
	}
	_ = http.NewResponseController(w).SetReadDeadline(deadline(limit)) // Only a test's writer has no deadlines.
}

// TimeReply limits how long the client may take over this many more bytes of the reply.
func TimeReply(w http.ResponseWriter, size int) {
	_ = http.NewResponseController(w).SetWriteDeadline(deadline(int64(size))) // As above.
}

// Copy streams a reply of any size, and fails once the client takes it too slowly.
func Copy(w http.ResponseWriter, from io.Reader) error {
	const piece = 1 << 20
	for {
		TimeReply(w, piece)
		if n, err := io.Copy(w, io.LimitReader(from, piece)); err != nil || n < piece {
			return err
		}
	}
}

// SkipBody lets a refusal be sent at once. Over HTTP/1.1 net/http would first
// wait for the request's body, in order to keep the connection.
func SkipBody(w http.ResponseWriter, r *http.Request) {
	if r.ProtoMajor == 1 && r.ContentLength != 0 {
		w.Header().Set("Connection", "close")
		TimeBody(w, r, 0)
	}
}

// ReadAll appends all of a stream of unknown length to buffer, but at most limit+1
// bytes, so that the caller can tell one that is too long. It waits for room as
// Wait does. It asks in two large steps and gives back the rest, since streams
// that each took room by the byte would all run out together.
func (h *Hold) ReadAll(ctx context.Context, buffer []byte, from io.Reader, limit int) ([]byte, error) {
	const firstStep = 256 << 10
	taken, free := 0, min(cap(buffer), limit+1)
	for {
		if len(buffer) == max(taken, free) && len(buffer) <= limit {
			step := limit + 1
			if len(buffer) < firstStep {
				step = min(step, firstStep)
			}
			if err := h.Wait(ctx, step-taken); err != nil {
				return nil, err
			}
			taken = step
		}
		room := max(taken, free)
		if len(buffer) == cap(buffer) {
			buffer = append(make([]byte, 0, min(max(2*len(buffer), 4<<10), room)), buffer...)
		}
		n, err := from.Read(buffer[len(buffer):min(cap(buffer), room)])
		if buffer = buffer[:len(buffer)+n]; err == nil && len(buffer) <= limit {
			continue
		}
		if taken > 0 {
			h.Return(taken - len(buffer))
		} else {
			_, _ = h.take(len(buffer), true) // It cannot fail.
		}
		if err == io.EOF { //nolint:errorlint // A reader returns it unwrapped.
			err = nil
		}
		return buffer, err
	}
}
