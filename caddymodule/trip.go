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
	"strings"
	"sync"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/headers"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/reverseproxy"

	"github.com/resumegate/resumegate/gateway/upstream"
)

// trip is one call through the handler. It is the call's context too, and its
// response writer, which is given nothing but a status.
type trip struct {
	context.Context
	proxy    *proxy
	request  *http.Request
	response *http.Response
	// sent is set once any attempt may have reached the upstream.
	sent     bool
	written  http.Header
	replacer *caddy.Replacer
	vars     map[string]any
}

type tripKey struct{}

// unreadReplacers take the placeholders that the handler sets where no setting can use one.
var unreadReplacers = sync.Pool{New: func() any { return caddy.NewEmptyReplacer() }}

// Value has what the handler needs of a request that a server has prepared.
func (t *trip) Value(key any) any {
	switch key {
	case tripKey{}:
		return t
	case caddy.ReplacerCtxKey:
		return t.replacer
	case caddyhttp.VarsCtxKey:
		return t.vars
	case caddyhttp.ServerCtxKey:
		return &t.proxy.server
	}
	return t.Context.Value(key)
}

func (t *trip) Header() http.Header            { return t.written }
func (t *trip) WriteHeader(int)                {}
func (t *trip) Write(data []byte) (int, error) { return len(data), nil }

// show returns the request that the handler gets. It encodes that for its debug
// log even when the log is off, so it is shown no more than its settings can use.
func (t *trip) show() *http.Request {
	p, request := t.proxy, t.request
	address, _ := caddyhttp.GetVar(t.Context, caddyhttp.ClientIPVarKey).(string)
	address = cmp.Or(address, "127.0.0.1")
	shown := request.WithContext(t)
	if !p.configured {
		request.Header["X-Forwarded-For"] = []string{address}
		request.Header["X-Forwarded-Host"], request.Header["X-Forwarded-Proto"] = p.forwardedHost, p.forwardedProto
		t.vars = map[string]any{caddyhttp.TrustedProxyVarKey: false, caddyhttp.ClientIPVarKey: address}
		// For a Unix socket's peer, the handler adds no headers of its own.
		shown.Header, shown.RemoteAddr, shown.Body, shown.ContentLength = http.Header{}, "@", nil, 0
		return shown
	}
	shown.URL = &url.URL{Path: request.URL.Path, RawPath: request.URL.RawPath, RawQuery: request.URL.RawQuery}
	shown.Header = http.Header{"User-Agent": request.Header["User-Agent"], "X-Forwarded-Host": p.forwardedHost, "X-Forwarded-Proto": p.forwardedProto}
	shown.RemoteAddr = net.JoinHostPort(address, "0")
	shown = caddyhttp.PrepareRequest(shown, t.replacer, t, &p.server)
	// Trust keeps the X-Forwarded headers above, which name the public URL.
	caddyhttp.SetVar(shown.Context(), caddyhttp.TrustedProxyVarKey, true)
	return shown
}

// restore returns the whole request, as the handler has directed and changed it.
func (t *trip) restore(directed *http.Request) *http.Request {
	whole := *directed
	if !t.proxy.configured {
		whole.Header, whole.Body, whole.ContentLength = t.request.Header, t.request.Body, t.request.ContentLength
		return &whole
	}
	whole.Header = make(http.Header, len(directed.Header)+len(t.request.Header))
	maps.Copy(whole.Header, t.request.Header)
	maps.Copy(whole.Header, directed.Header)
	return &whole
}

// RoundTrip implements http.RoundTripper, except that it adds to the request's headers.
func (p *proxy) RoundTrip(request *http.Request) (*http.Response, error) {
	t := &trip{Context: request.Context(), proxy: p, request: request, written: http.Header{}}
	if p.configured {
		t.replacer = caddy.NewReplacer()
	} else {
		t.replacer = unreadReplacers.Get().(*caddy.Replacer)
		defer unreadReplacers.Put(t.replacer)
	}
	err := p.handler.ServeHTTP(t, t.show(), nil)
	if p.retired.Load() {
		// Or the transport would keep this call's connection, and with it the whole old config.
		p.transport.Transport.CloseIdleConnections()
	}
	if t.response != nil {
		if ops := p.handler.Headers; ops != nil && ops.Response != nil &&
			(ops.Response.Require == nil || ops.Response.Require.Match(t.response.StatusCode, t.response.Header)) {
			ops.Response.ApplyTo(t.response.Header, t.replacer)
		}
		return t.response, nil
	}
	if failure, ok := errors.AsType[caddyhttp.HandlerError](err); ok {
		err = failure.Err
	}
	if err = cmp.Or(err, context.Canceled); !t.sent {
		return nil, fmt.Errorf("%w: %w", upstream.ErrNotSent, err)
	}
	return nil, err
}

// tap is the HTTP transport below the handler.
type tap struct{ *reverseproxy.HTTPTransport }

// RequestHeaderOps keeps the Host of the base URL, whatever address is dialled.
func (tap) RequestHeaderOps() *headers.HeaderOps { return nil }

func (t tap) RoundTrip(directed *http.Request) (*http.Response, error) {
	call, ours := directed.Context().Value(tripKey{}).(*trip)
	if !ours {
		return t.HTTPTransport.RoundTrip(directed) // A health check.
	}
	if call.response != nil {
		// The handler is trying again.
		call.response.Body.Close()
		call.response = nil
	}
	response, err := t.HTTPTransport.RoundTrip(call.restore(directed))
	if _, dialling := errors.AsType[reverseproxy.DialError](err); !dialling {
		call.sent = true
	}
	if err != nil {
		return nil, withoutReply(err)
	}
	if response.StatusCode == http.StatusSwitchingProtocols {
		response.Body.Close()
		return nil, errors.New("the upstream switched protocols")
	}
	call.response = response
	empty := *response
	empty.Header, empty.Body, empty.ContentLength, empty.Trailer = http.Header{}, http.NoBody, 0, nil
	return &empty, nil
}

// withoutReply keeps the upstream's bytes out of an error, and so out of the
// log. net/http quotes those that it cannot parse, in an error of no type.
func withoutReply(err error) error {
	_, network := errors.AsType[net.Error](err)
	if !network && strings.Contains(err.Error(), "transport connection broken") {
		return errors.New("the upstream's reply does not start with a whole HTTP status and header")
	}
	return err
}
