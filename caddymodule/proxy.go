package caddymodule

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/headers"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/reverseproxy"

	"github.com/resumegate/resumegate/gateway/upstream"
)

// idleConnections is raised from Caddy's 32, since calls come in bursts.
const idleConnections = 256

// proxy is Caddy's reverse_proxy handler as an http.RoundTripper, for its load
// balancing, health checks and transport.
//
// The handler logs the headers of requests and replies, and knows no API key
// for a secret. So it is shown neither credentials nor replies: a tap below it
// adds the one and takes the other.
type proxy struct {
	handler   reverseproxy.Handler
	transport reverseproxy.HTTPTransport
	// server stands in for a real one, which background calls do not have.
	server                        caddyhttp.Server
	forwardedHost, forwardedProto []string
	provisioned                   bool
	// retired is set once a newer config has taken over. Calls may still come.
	retired atomic.Bool
}

func newProxy(ctx caddy.Context, raw json.RawMessage, base, public *url.URL) (*proxy, error) {
	p := &proxy{forwardedHost: []string{public.Host}, forwardedProto: []string{public.Scheme}}
	if raw != nil {
		if err := caddy.StrictUnmarshalJSON(raw, &p.handler); err != nil {
			return nil, err
		}
	}
	if len(p.handler.HandleResponse) > 0 {
		return nil, errors.New("the gateway reads each reply itself, so handle_response and replace_status have no place here; the profile's `errors` reword a reply")
	}
	if len(p.handler.Upstreams) == 0 && p.handler.DynamicUpstreamsRaw == nil {
		port := map[string]string{"http": "80", "https": "443"}[base.Scheme]
		p.handler.Upstreams = reverseproxy.UpstreamPool{{Dial: net.JoinHostPort(base.Hostname(), cmp.Or(base.Port(), port))}}
	}
	if err := p.provisionTransport(ctx, base); err != nil {
		return nil, err
	}
	p.handler.TransportRaw, p.handler.Transport = nil, tap{&p.transport}
	if err := p.handler.Provision(ctx); err != nil {
		return p, err
	}
	p.provisioned = true
	return p, nil
}

func (p *proxy) provisionTransport(ctx caddy.Context, base *url.URL) error {
	t := &p.transport
	if raw := p.handler.TransportRaw; raw != nil {
		settings := struct {
			Protocol string `json:"protocol"`
			*reverseproxy.HTTPTransport
		}{HTTPTransport: t}
		if err := caddy.StrictUnmarshalJSON(raw, &settings); settings.Protocol != "http" {
			return fmt.Errorf("the transport must be http, not %q", settings.Protocol)
		} else if err != nil {
			return err
		}
	}
	if base.Scheme == "https" {
		t.TLS = cmp.Or(t.TLS, new(reverseproxy.TLSConfig))
		t.TLS.ServerName = cmp.Or(t.TLS.ServerName, base.Hostname())
	}
	t.Compression = cmp.Or(t.Compression, new(false))
	t.KeepAlive = cmp.Or(t.KeepAlive, new(reverseproxy.KeepAlive))
	t.KeepAlive.MaxIdleConnsPerHost = cmp.Or(t.KeepAlive.MaxIdleConnsPerHost, idleConnections)
	return t.Provision(ctx)
}

func (p *proxy) cleanup() error {
	p.retired.Store(true)
	err := p.transport.Cleanup()
	if p.provisioned {
		err = errors.Join(err, p.handler.Cleanup())
	}
	return err
}

// trip is one call through the handler. It is the response writer too, which
// is given nothing but a status and headers.
type trip struct {
	header   http.Header
	response *http.Response
	// sent is set once any attempt may have reached the upstream.
	sent    bool
	written http.Header
}

type tripKey struct{}

func (t *trip) Header() http.Header            { return t.written }
func (t *trip) WriteHeader(int)                {}
func (t *trip) Write(data []byte) (int, error) { return len(data), nil }

func (t *trip) dropResponse() {
	if t.response != nil {
		t.response.Body.Close()
		t.response = nil
	}
}

// RoundTrip implements http.RoundTripper.
func (p *proxy) RoundTrip(request *http.Request) (*http.Response, error) {
	t := &trip{header: request.Header, written: http.Header{}}
	shown := request.WithContext(context.WithValue(request.Context(), tripKey{}, t))
	shown.URL = &url.URL{Path: request.URL.Path, RawPath: request.URL.RawPath, RawQuery: request.URL.RawQuery}
	shown.Header = http.Header{"User-Agent": request.Header["User-Agent"], "X-Forwarded-Host": p.forwardedHost, "X-Forwarded-Proto": p.forwardedProto}
	address, _ := caddyhttp.GetVar(request.Context(), caddyhttp.ClientIPVarKey).(string)
	shown.RemoteAddr = net.JoinHostPort(cmp.Or(address, "127.0.0.1"), "0")
	replacer := caddy.NewReplacer()
	shown = caddyhttp.PrepareRequest(shown, replacer, t, &p.server)
	// Trust keeps the X-Forwarded headers above, which name the public URL.
	caddyhttp.SetVar(shown.Context(), caddyhttp.TrustedProxyVarKey, true)

	err := p.handler.ServeHTTP(t, shown, nil)
	if p.retired.Load() {
		// Or the transport would keep this call's connection, and with it the whole old config.
		p.transport.Transport.CloseIdleConnections()
	}
	if t.response != nil {
		if ops := p.handler.Headers; ops != nil && ops.Response != nil &&
			(ops.Response.Require == nil || ops.Response.Require.Match(t.response.StatusCode, t.response.Header)) {
			ops.Response.ApplyTo(t.response.Header, replacer)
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

func (t tap) RoundTrip(shown *http.Request) (*http.Response, error) {
	call, ours := shown.Context().Value(tripKey{}).(*trip)
	if !ours {
		return t.HTTPTransport.RoundTrip(shown) // A health check.
	}
	call.dropResponse() // The handler is trying again.
	request := *shown
	request.Header = make(http.Header, len(shown.Header)+len(call.header))
	maps.Copy(request.Header, call.header)
	maps.Copy(request.Header, shown.Header)
	response, err := t.HTTPTransport.RoundTrip(&request)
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
