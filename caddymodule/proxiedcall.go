package caddymodule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/headers"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/reverseproxy"

	"github.com/resumegate/resumegate/gateway/upstream"
)

// proxiedCall is one upstream call on its way through the reverse_proxy handler.
// It is also the context and the response writer that the handler gets. Nothing
// written to it is kept, since innerTransport has already stored the response.
type proxiedCall struct {
	context.Context
	proxy    *proxy
	request  *http.Request
	response *http.Response
	// sent is set once any attempt may have reached the upstream.
	sent bool
	// failure is the error of the last attempt.
	failure  error
	written  http.Header
	replacer *caddy.Replacer
}

type proxiedCallKey struct{}

// Value supplies what the handler expects Caddy's server to have put in the context.
func (c *proxiedCall) Value(key any) any {
	switch key {
	case proxiedCallKey{}:
		return c
	case caddy.ReplacerCtxKey:
		return c.replacer
	case caddyhttp.ServerCtxKey:
		return &c.proxy.server
	}
	return c.Context.Value(key)
}

func (c *proxiedCall) Header() http.Header            { return c.written }
func (c *proxiedCall) WriteHeader(int)                {}
func (c *proxiedCall) Write(data []byte) (int, error) { return len(data), nil }

// requestForHandler returns the request without its credentials.
func (c *proxiedCall) requestForHandler() *http.Request {
	p, request := c.proxy, c.request
	stripped := request.WithContext(c)
	stripped.URL = &url.URL{Path: request.URL.Path, RawPath: request.URL.RawPath, RawQuery: request.URL.RawQuery}
	stripped.Header = http.Header{"User-Agent": request.Header["User-Agent"], "X-Forwarded-Host": p.forwardedHost, "X-Forwarded-Proto": p.forwardedProto}
	stripped.RemoteAddr = net.JoinHostPort(clientAddress(request), "0")
	stripped = caddyhttp.PrepareRequest(stripped, c.replacer, c, &p.server)
	// The handler keeps a trusted proxy's X-Forwarded headers, and ours name the public URL.
	caddyhttp.SetVar(stripped.Context(), caddyhttp.TrustedProxyVarKey, true)
	return stripped
}

// requestForUpstream puts what requestForHandler left out back into the request
// that the handler has routed. Headers that the handler set win.
func (c *proxiedCall) requestForUpstream(routed *http.Request) *http.Request {
	whole := *routed
	whole.Header = make(http.Header, len(routed.Header)+len(c.request.Header))
	maps.Copy(whole.Header, c.request.Header)
	maps.Copy(whole.Header, routed.Header)
	upstream.PreventReplay(whole.Header) // header_up may have set an Idempotency-Key.
	return &whole
}

// sendThroughHandler lets the handler choose an upstream, and try again as its settings say.
func (p *proxy) sendThroughHandler(request *http.Request) (*http.Response, error) {
	c := &proxiedCall{Context: request.Context(), proxy: p, request: request, written: http.Header{}, replacer: caddy.NewReplacer()}
	err := p.handler.ServeHTTP(c, c.requestForHandler(), nil)
	if c.response != nil {
		// The handler saw no response headers, so apply its header_down here.
		if ops := p.handler.Headers; ops != nil && ops.Response != nil &&
			(ops.Response.Require == nil || ops.Response.Require.Match(c.response.StatusCode, c.response.Header)) {
			ops.Response.ApplyTo(c.response.Header, c.replacer)
		}
		return c.response, nil
	}
	if failure, ok := errors.AsType[caddyhttp.HandlerError](err); ok {
		err = failure.Err
	}
	if err = cmp.Or(err, c.failure, context.Canceled); !c.sent {
		return nil, fmt.Errorf("%w: %w", upstream.ErrNotSent, err)
	}
	return nil, err
}

// innerTransport is the transport that the handler sends through. It sends the
// whole request, stores the response, and gives the handler only the status.
type innerTransport struct{ *reverseproxy.HTTPTransport }

// RequestHeaderOps keeps the Host of the base URL, whatever address is dialled.
func (innerTransport) RequestHeaderOps() *headers.HeaderOps { return nil }

func (t innerTransport) RoundTrip(routed *http.Request) (*http.Response, error) {
	call, ours := routed.Context().Value(proxiedCallKey{}).(*proxiedCall)
	if !ours {
		return t.HTTPTransport.RoundTrip(routed) // A health check.
	}
	if method := call.request.Method; call.sent && method != http.MethodGet && method != http.MethodHead {
		// A write is never sent twice, whatever lb_retry_match says. This error ends
		// the handler's tries without counting against the upstream that it chose.
		return nil, context.Canceled
	}
	if call.response != nil {
		// The handler is trying again.
		call.response.Body.Close()
		call.response = nil
	}
	response, err := send(t.HTTPTransport, call.requestForUpstream(routed))
	if call.sent = call.sent || wasSent(err); err != nil {
		call.failure = err
		return nil, err
	}
	call.response = response
	empty := *response
	empty.Header, empty.Body, empty.ContentLength, empty.Trailer = http.Header{}, http.NoBody, 0, nil
	return &empty, nil
}
