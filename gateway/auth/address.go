package auth

import (
	"context"
	"net/http"
	"net/netip"
)

type addressKey struct{}

// WithAddress records the client's IP address as the server in front knows it,
// after its trusted proxies.
func WithAddress(ctx context.Context, ip string) context.Context {
	return context.WithValue(ctx, addressKey{}, ip)
}

// Address returns what a request's sender is throttled by: its IPv4 address,
// or its IPv6 /64, since one host can use all of that. It is never empty.
func Address(r *http.Request) string {
	text, _ := r.Context().Value(addressKey{}).(string)
	if text == "" {
		text = r.RemoteAddr
	}
	ip, err := netip.ParseAddr(text)
	if err == nil && ip.Is4() {
		return text
	}
	if err != nil {
		withPort, err := netip.ParseAddrPort(text)
		if err != nil {
			return "unknown" // A Unix socket has no address.
		}
		ip = withPort.Addr()
	}
	if ip = ip.Unmap(); ip.Is4() {
		return ip.String()
	}
	return netip.PrefixFrom(ip, 64).Masked().String()
}
