package gateway

import (
	"net/http"
	"slices"
	"strings"
)

// allowOrigin reports whether a request may come from where it does, and lets
// an allowed browser read the reply. A client that is no browser sends no Origin.
func (g *Gateway) allowOrigin(w http.ResponseWriter, r *http.Request) bool {
	origins := r.Header["Origin"]
	if len(origins) == 0 {
		return true
	}
	header := w.Header()
	header.Add("Vary", "Origin")
	matches := func(allowed string) bool { return allowed == "*" || strings.EqualFold(allowed, origins[0]) }
	if !matches(g.origin) && !slices.ContainsFunc(g.options.Origins, matches) {
		return false
	}
	header.Set("Access-Control-Allow-Origin", origins[0])
	header.Set("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After, X-Request-Id")
	return true
}

// preflight allows whatever headers were asked for: Mcp-Param-* has no fixed
// names, and no header but a credential gives any access.
func preflight(w http.ResponseWriter, r *http.Request, methods string) {
	header := w.Header()
	header.Set("Access-Control-Allow-Methods", methods)
	header["Access-Control-Allow-Headers"] = r.Header["Access-Control-Request-Headers"]
	header.Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
}
