package auth

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	maxKey   = 1 << 10
	maxToken = 16 << 10
)

// bearerOf returns the token of an Authorization header, whose scheme has no
// case (RFC 9110, section 11.1).
func bearerOf(h http.Header) string {
	scheme, token, _ := strings.Cut(h.Get(authorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// visible reports whether text is only visible ASCII, and so stays itself in any header.
func visible(text string) bool {
	for i := range len(text) {
		if text[i] <= ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// isJWT reports whether text has the form of a signed or an encrypted JWT (RFC
// 7516, section 9). Dots alone do not tell: some products' keys have two.
func isJWT(text string) bool {
	if dots := strings.Count(text, "."); dots != 2 && dots != 4 {
		return false
	}
	encoded, _, _ := strings.Cut(text, ".")
	header, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(encoded, "="))
	return err == nil && gjson.GetBytes(header, "alg").Exists()
}

// headerValue is how a header carries a key or token: after its scheme, if it
// has one. Authorization needs one.
func headerValue(name, scheme, credential string) []string {
	if scheme == "" && name != authorization {
		return []string{credential}
	}
	return []string{cmp.Or(scheme, "Bearer") + " " + credential}
}
