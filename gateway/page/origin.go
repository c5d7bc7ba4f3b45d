package page

import (
	"net/netip"
	"net/url"
	"strings"
)

// Origin returns a URL's origin as a browser writes it: in lower case, and
// without the scheme's own port.
func Origin(u *url.URL) string {
	port := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), port)
}

// Loopback reports whether a URL names the device that it is opened on.
func Loopback(u *url.URL) bool {
	address, _ := netip.ParseAddr(u.Hostname())
	return address.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}
