package oauth

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/page"
)

// notAnApp lists schemes that run in the browser, read local data, reach the
// network without TLS or start a system tool, rather than open one app.
var notAnApp = strings.Fields(`javascript vbscript data blob file filesystem about view-source jar content intent
	ftp sftp ssh telnet smb gopher ws wss mailto tel sms chrome edge microsoft-edge ms-msdt search search-ms`)

// checkRedirect says why a URI cannot be a client's callback (RFC 8252 section 7).
func checkRedirect(uri string) error {
	u, err := url.Parse(uri)
	switch {
	case err != nil || u.Scheme == "" || strings.ContainsFunc(uri, func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' }):
		return errors.New("a redirect URI must be an absolute URI in ASCII, with no spaces")
	case strings.Contains(uri, "#") || u.User != nil:
		return errors.New("a redirect URI cannot have a fragment, a user or a password")
	case u.Scheme == "https" && u.Hostname() == "":
		return errors.New("an https redirect URI needs a host")
	case u.Scheme == "http" && !page.Loopback(u), slices.Contains(notAnApp, u.Scheme):
		return errors.New("a redirect URI must be https, http on loopback, or an app's own scheme")
	}
	return nil
}

// sameRedirect compares exactly, but for the port on loopback, which an app
// picks as it starts (RFC 8252 section 7.3).
func sameRedirect(registered, given string) bool {
	return checkRedirect(given) == nil && withoutLoopbackPort(registered) == withoutLoopbackPort(given)
}

func withoutLoopbackPort(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "http" || !page.Loopback(u) {
		return uri
	}
	return strings.Replace(uri, u.Host, strings.TrimSuffix(u.Host, ":"+u.Port()), 1)
}

// destination is where a redirect URI leads, as a person needs to know it.
type destination struct {
	Name string
	// Local is an app on the user's device. Any app there can claim the same
	// URI, so it proves nothing about the client.
	Local bool
}

func destinationOf(uri string) destination {
	u, err := url.Parse(uri)
	switch {
	case err != nil:
		return destination{}
	case u.Scheme == "https" || u.Scheme == "http":
		return destination{u.Host, page.Loopback(u)}
	}
	return destination{u.Scheme + "://" + u.Host, true}
}
