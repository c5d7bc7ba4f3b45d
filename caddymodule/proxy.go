package caddymodule

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"sync/atomic"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/reverseproxy"
)

// idleConnections is raised from Caddy's 32, since calls come in bursts.
const idleConnections = 256

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// proxy is Caddy's reverse_proxy handler as an http.RoundTripper, for its load
// balancing, health checks and transport. With no settings it is just the transport.
//
// The handler logs the headers of requests and replies, and does not know that
// an API key is a secret. So it sees neither credentials nor replies: below it,
// innerTransport adds the credentials and takes the reply.
type proxy struct {
	handler   reverseproxy.Handler
	transport reverseproxy.HTTPTransport
	// server stands in for a real one, which background calls do not have.
	server                        caddyhttp.Server
	forwardedHost, forwardedProto []string
	// usesHandler is false if `upstream` has no block. The handler would then have nothing
	// to decide, and yet a 1 KB call would take a fifth more CPU (benchmark case call/1KB).
	usesHandler bool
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
		p.handler.Upstreams = reverseproxy.UpstreamPool{{Dial: net.JoinHostPort(base.Hostname(), cmp.Or(base.Port(), defaultPorts[base.Scheme]))}}
	}
	if err := p.provisionTransport(ctx, base); err != nil {
		return nil, err
	}
	if raw == nil {
		return p, nil
	}
	p.handler.TransportRaw, p.handler.Transport = nil, innerTransport{&p.transport}
	if err := p.handler.Provision(ctx); err != nil {
		return p, err
	}
	p.usesHandler = true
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
	if p.usesHandler {
		err = errors.Join(err, p.handler.Cleanup())
	}
	return err
}
