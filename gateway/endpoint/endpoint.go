// Package endpoint serves MCP over Streamable HTTP: stateless, with JSON
// replies. Endpoint.ServeHTTP shows the steps of a call.
package endpoint

import (
	"bytes"
	"context"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/event"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// Options is what an Endpoint needs.
type Options struct {
	// Resource has the endpoint's URL, the product's name and the OAuth challenges.
	Resource *auth.Resource
	// AccountPage is where users change what a client may do. It is "" if there is no such page.
	AccountPage string
	Profile     *config.Profile
	// API is called before each request. Offer must have been called by the time it first succeeds.
	API    upstream.APISource
	Auth   *auth.Authenticator
	Events *event.Log
	Reads  *event.Reads
	// Store counts calls for the rate limits.
	Store store.Store
	// RateLimit applies to each user. The zero value is no limit.
	RateLimit RateLimit
	// Origins are the browser origins that may call. "*" is any.
	Origins []string
	// Strict refuses a request whose header and body name different protocol versions.
	Strict  bool
	Metrics Metrics
	Logger  *slog.Logger
}

// Endpoint lives as long as the config. Only its server is replaced, by Offer.
type Endpoint struct {
	options Options
	server  atomic.Pointer[server]
}

// New returns an endpoint that has no tools until Offer is called.
func New(options Options) *Endpoint { return &Endpoint{options: options} }

// Offer replaces the tools, prompts and resources. Calls in progress keep the old ones.
func (e *Endpoint) Offer(surface *tool.Surface) { e.server.Store(newServer(e.options, surface)) }

// Surface returns what was last offered, and first waits for the upstream's
// documents if they have never been read.
func (e *Endpoint) Surface(ctx context.Context) (*tool.Surface, error) {
	if _, err := e.options.API(ctx); err != nil {
		return nil, err
	}
	return e.server.Load().surface, nil
}

// call is one JSON-RPC message on its way through the endpoint. Each step fills
// in a part, and the audit log reads them all.
type call struct {
	ctx     context.Context
	request *http.Request
	id      string
	start   time.Time
	// arena lends a tool its large buffers until the reply has been sent.
	arena *rawjson.Arena
	// hold is the request's share of what is in flight, once it is admitted.
	hold *inflight.Hold

	caller  *auth.Caller
	message message
	// name and result are those of the tool, prompt or resource that ran, if one did.
	name   string
	result tool.Result
}

func newCall(w http.ResponseWriter, r *http.Request) *call {
	id := "req_" + strconv.FormatUint(rand.Uint64(), 36)
	w.Header()["X-Request-Id"] = []string{id}
	return &call{ctx: r.Context(), request: r, id: id, start: time.Now(), arena: new(rawjson.Arena)}
}

func (c *call) release() {
	c.arena.Release()
	c.hold.Release()
}

// ServeHTTP takes a request through the steps of a call. The first step that
// fails skips the rest, down to the last three, which run for every request.
func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if e.answerPreflight(w, r, "POST, DELETE") {
		return
	}
	c := newCall(w, r)
	defer c.release()

	// A DELETE has no session to end, so it gets this reply once it is admitted.
	answer := reply{status: http.StatusNoContent}
	var body []byte

	// 1. Origin, method and size.
	err := e.checkRequest(w, r)
	// 2. Who is calling.
	if err == nil {
		c.caller, err = e.authenticate(c)
	}
	// 3. Admission. It comes before the body, so that a refused caller makes us hold nothing.
	if err == nil {
		err = e.admit(c)
	}
	// 4. The message.
	if err == nil && r.Method == http.MethodPost {
		body, err = c.readBody(w)
	}
	if err != nil && (r.ContentLength < 0 || r.ContentLength > inflight.Small || e.refusalOf(err).Status >= http.StatusRequestTimeout) {
		inflight.SkipBody(w, r)
	}
	if bytes.HasPrefix(body, []byte("[")) {
		c.send(w, e.serveBatch(c, body))
		return
	}
	// 5. Scope, arguments and tool, in tool.Tool.Run. The result is encoded, but not yet sent.
	if body != nil {
		answer, err = e.dispatch(c, body)
	}
	if err == nil {
		err = c.keep(answer)
	}
	// 6. The caller's key is confirmed to be live. If it is not, a refusal replaces the result.
	if err = e.confirmKey(c, err); err != nil {
		answer = e.refuse(c, err)
	}
	// 7. The audit line, and then the reply.
	e.audit(c, answer)
	c.send(w, answer)
}

// dispatch decodes one message and answers it: a well-formed call, list of
// tools, prompt or resource on the short path, and everything else through the MCP SDK.
func (e *Endpoint) dispatch(c *call, body []byte) (reply, error) {
	if err := c.message.decode(body, c.request.Header, e.options.Strict); err != nil {
		return reply{}, err
	}
	if trace := c.message.traceContext(); trace != nil {
		c.ctx = upstream.WithHeader(c.ctx, trace)
	}
	server := e.server.Load()
	if server.isPlain(&c.message) {
		return server.shortPath(c), nil
	}
	return server.throughSDK(c, body)
}
