package caddymodule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/reverseproxy"

	"github.com/resumegate/resumegate/gateway/upstream"
)

// RoundTrip implements http.RoundTripper, except that it adds to the request's headers.
func (p *proxy) RoundTrip(request *http.Request) (response *http.Response, err error) {
	if p.usesHandler {
		response, err = p.sendThroughHandler(request)
	} else {
		response, err = p.sendDirectly(request)
	}
	if p.retired.Load() {
		// Otherwise the transport would keep this call's connection, and with it the whole old config.
		p.transport.Transport.CloseIdleConnections()
	}
	return response, err
}

// sendDirectly sends what a handler with no settings would.
func (p *proxy) sendDirectly(request *http.Request) (*http.Response, error) {
	request.Header["X-Forwarded-For"] = []string{clientAddress(request)}
	request.Header["X-Forwarded-Host"], request.Header["X-Forwarded-Proto"] = p.forwardedHost, p.forwardedProto
	// Under HTTP_PROXY the transport writes to the variables of the client's request, which calls made in parallel share.
	response, err := send(&p.transport, request.WithContext(context.WithValue(request.Context(), caddyhttp.VarsCtxKey, nil)))
	if !wasSent(err) {
		return nil, fmt.Errorf("%w: %w", upstream.ErrNotSent, err)
	}
	return response, err
}

// clientAddress returns the IP address of the client for whom a call is made, or loopback for a call of the gateway's own.
func clientAddress(request *http.Request) string {
	address, _ := caddyhttp.GetVar(request.Context(), caddyhttp.ClientIPVarKey).(string)
	return cmp.Or(address, "127.0.0.1")
}

// send makes one attempt at a request.
func send(transport *reverseproxy.HTTPTransport, request *http.Request) (*http.Response, error) {
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, withoutReply(err)
	}
	if response.StatusCode == http.StatusSwitchingProtocols {
		response.Body.Close()
		return nil, errors.New("the upstream switched protocols")
	}
	return response, nil
}

// wasSent reports whether an attempt that ended so may have reached the upstream.
func wasSent(err error) bool {
	_, dialling := errors.AsType[reverseproxy.DialError](err)
	return !dialling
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
