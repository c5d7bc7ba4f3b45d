package outbound

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxURLBytes = 2048

// ErrPrivate means that a host is, or resolves to, an address that is not public.
var ErrPrivate = errors.New("the host must have a public address, not a private, loopback or reserved one")

var (
	// reserved is what netip does not already exclude of the special-purpose
	// registries (RFC 6890).
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),        // "this network"
		netip.MustParsePrefix("100.64.0.0/10"),    // carrier-grade NAT, RFC 6598
		netip.MustParsePrefix("168.63.129.16/32"), // Azure's host agent, public in form only
		netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),     // documentation, RFC 5737
		netip.MustParsePrefix("192.88.99.0/24"),   // 6to4 relays
		netip.MustParsePrefix("198.18.0.0/15"),    // benchmarking, RFC 2544
		netip.MustParsePrefix("198.51.100.0/24"),  // documentation
		netip.MustParsePrefix("203.0.113.0/24"),   // documentation
		netip.MustParsePrefix("240.0.0.0/4"),      // future use
		netip.MustParsePrefix("2001::/23"),        // protocol assignments, with Teredo
		netip.MustParsePrefix("2001:db8::/32"),    // documentation
		netip.MustParsePrefix("2002::/16"),        // 6to4, which wraps any IPv4 address
		netip.MustParsePrefix("3fff::/20"),        // documentation, RFC 9637
	}
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// nat64 is how an IPv6-only network reaches IPv4 hosts (RFC 6052).
	nat64 = netip.MustParsePrefix("64:ff9b::/96")

	// numericHost matches what some resolvers read as an IPv4 address: 2130706433, 0x7f.1.
	numericHost = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
)

func public(address netip.Addr) bool {
	address = address.Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	if address.Is6() && !globalIPv6.Contains(address) {
		return false
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(address) })
}

// CheckURL parses a URL that a stranger chose. It must be HTTPS, with no user,
// password or fragment, and its host must not be plainly private. The error
// does not repeat the URL, which may hold a secret.
func CheckURL(text string) (*url.URL, error) {
	if len(text) > maxURLBytes {
		return nil, fmt.Errorf("the URL must be at most %d bytes long", maxURLBytes)
	}
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Scheme != "https" || u.Hostname() == "" || strings.Contains(text, " "):
		return nil, errors.New("the URL must be a complete https:// address")
	case u.User != nil:
		return nil, errors.New("the URL must not hold a user name or password")
	case strings.Contains(text, "#"):
		return nil, errors.New("the URL must not have a #fragment")
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, errors.New("the URL's port must be from 1 to 65535")
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if address, err := netip.ParseAddr(host); err == nil {
		if !public(address) {
			return nil, ErrPrivate
		}
	} else if strings.HasSuffix("."+host, ".localhost") || numericHost.MatchString(host) {
		return nil, ErrPrivate
	}
	return u, nil
}
