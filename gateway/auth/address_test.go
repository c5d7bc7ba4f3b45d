package auth_test

import (
	"net/http"
	"testing"

	"github.com/resumegate/resumegate/gateway/auth"
)

func TestAddress(t *testing.T) {
	for _, test := range []struct{ remote, known, want string }{
		{"192.0.2.1:4000", "", "192.0.2.1"},
		{"192.0.2.1:4000", "198.51.100.7", "198.51.100.7"},
		{"[::ffff:192.0.2.1]:4000", "", "192.0.2.1"},
		{"[2001:db8:1:2:3:4:5:6]:4000", "", "2001:db8:1:2::/64"},
		{"@", "fe80::1%eth0", "fe80::/64"},
		{"@", "", "unknown"},
	} {
		r := &http.Request{RemoteAddr: test.remote, Header: http.Header{"X-Forwarded-For": {"203.0.113.9"}}}
		if got := auth.Address(r.WithContext(auth.WithAddress(t.Context(), test.known))); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
