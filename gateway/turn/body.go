package turn

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/inflight"
)

// maxBody bounds the part of one save that is read into memory.
const maxBody = 4 << 20

var errNoRoom = errors.New("the body does not fit in memory")

// heldBody is the start of a request's body, or all of it.
type heldBody struct {
	source io.Reader
	read   []byte
	// hold counts it among the requests in flight. full is set once there is no room for more.
	hold *inflight.Hold
	size int
	full bool
}

// readBody reads a request's body into memory, as far as there is room, and leaves
// the request with one that gives the same bytes and the same error. It reads none
// from a client that sends only when asked, since that is for the product to do.
func readBody(r *http.Request) (_ *heldBody, whole bool) {
	b := &heldBody{source: r.Body}
	if r.Body == nil || r.Body == http.NoBody || r.ContentLength == 0 {
		return b, true
	} else if r.Header["Expect"] != nil || r.ContentLength > maxBody {
		return b, false
	}
	// A save is the product's request, so past a limit it streams and is not refused.
	var err error
	if b.hold, err = inflight.Anonymous.Admit(auth.Address(r)); err != nil {
		return b, false
	}
	b.read, err = io.ReadAll(b)
	var rest io.Reader = failedReader{cmp.Or(err, io.EOF)}
	if errors.Is(err, errNoRoom) {
		rest = r.Body
	}
	r.Body = readCloser{io.MultiReader(bytes.NewReader(b.read), rest), r.Body}
	return b, err == nil
}

// Read counts bytes as they arrive, so that a client cannot take room by only announcing them.
func (b *heldBody) Read(into []byte) (int, error) {
	if b.size > maxBody || b.full {
		return 0, errNoRoom
	}
	n, err := b.source.Read(into[:min(len(into), 32<<10)])
	b.size, b.full = b.size+n, b.hold.Take(n) != nil
	return n, err
}

func (b *heldBody) free() { b.hold.Release() }

type readCloser struct {
	io.Reader
	io.Closer
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// holdLastByte returns a body that streams, but calls wait before it gives its last
// byte. By then the client has sent all, and the product cannot yet have stored it.
func holdLastByte(body io.ReadCloser, wait func()) io.ReadCloser {
	return readCloser{&lastByteHolder{buffer: bufio.NewReader(body), wait: sync.OnceFunc(wait)}, body}
}

type lastByteHolder struct {
	buffer *bufio.Reader
	wait   func()
	// err is how the body ended, once it has.
	err error
}

func (h *lastByteHolder) Read(into []byte) (int, error) {
	if h.err == nil {
		_, h.err = h.buffer.Peek(2)
	}
	available := h.buffer.Buffered()
	if h.err == nil {
		available--
	} else if errors.Is(h.err, io.EOF) {
		h.wait()
	}
	if available == 0 {
		return 0, h.err
	}
	return h.buffer.Read(into[:min(len(into), available)])
}
