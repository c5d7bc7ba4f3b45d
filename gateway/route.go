package gateway

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/link"
	"github.com/resumegate/resumegate/gateway/page"
	"github.com/resumegate/resumegate/gateway/respond"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// The well-known documents. Each is served at its path followed by the
// gateway's own (RFC 8615, RFC 9728 and RFC 8414).
const (
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	serverMetadataPath   = "/.well-known/oauth-authorization-server"
	serverCardPath       = "/.well-known/mcp/server-card.json"
)

// maxLogged bounds a logged value that a client chose.
const maxLogged = 128

// Place is a gateway's standing among those on its site, which decides who
// serves the well-known documents at the root.
type Place struct {
	// The First gateway of a site serves the server card at the root. Only a
	// gateway that is the Only one serves the OAuth documents there, since they
	// would send another gateway's clients to the wrong place.
	First, Only bool
}

// Claims reports whether a path is the gateway's to answer: its URL, those
// below it, and its well-known documents.
func (g *Gateway) Claims(path string, place Place) bool {
	if _, below := g.below(path); below {
		return true
	}
	document, atRoot := g.wellKnown(path)
	return document != "" && (!atRoot || place.Only || place.First && document == serverCardPath)
}

// below returns the rest of a path that is the gateway's URL or below it.
func (g *Gateway) below(path string) (string, bool) {
	rest, found := strings.CutPrefix(path, g.options.URL.Path)
	return rest, found && (rest == "" || rest[0] == '/')
}

// wellKnown returns the document at a path, or "".
func (g *Gateway) wellKnown(path string) (document string, atRoot bool) {
	for _, document := range [...]string{resourceMetadataPath, serverMetadataPath, serverCardPath} {
		if document == serverMetadataPath && g.options.OAuth == nil || document == resourceMetadataPath && g.resource.Issuer == "" {
			continue
		}
		rest, found := strings.CutPrefix(path, document)
		if rest = strings.TrimSuffix(rest, "/"); found && (rest == g.options.URL.Path || rest == "") {
			return document, rest != g.options.URL.Path
		}
		// Some clients put the well-known part last, as OpenID Connect does.
		if rest, below := g.below(path); below && rest == document {
			return document, false
		}
	}
	return "", false
}

// ServeHTTP answers a request for a path that the gateway claims.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.ProtoMajor == 1 && r.Header["Expect"] != nil {
		// This client sends its body only when asked. Behind Caddy, net/http does not
		// see that, and to keep the connection it would hold back a refusal until the body came.
		w.Header().Set("Connection", "close")
	}
	rest, below := g.below(r.URL.Path)
	if below && (rest == "" || rest == "/") && !page.Wanted(r) {
		g.endpoint.ServeHTTP(w, r)
		return
	}
	section, _, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "/")
	if below && (section == "events" || section == "event-types" || section == "hooks") {
		g.endpoint.ServeEvents(w, r, rest)
		return
	}
	start, recorder := time.Now(), respond.Record(w)
	route := "refused"
	if hold, err := inflight.Anonymous.Admit(auth.Address(r)); err != nil {
		refuseBusy(recorder, r, inflight.Refusal(err))
	} else {
		defer hold.Release()
		if section != link.Section { // A link has limits of its own.
			inflight.TimeBody(w, r, inflight.Small)
		}
		route = g.serveOther(recorder, r, section)
	}
	g.options.Logger.LogAttrs(r.Context(), slog.LevelInfo, "request",
		slog.String("method", clip.Text(r.Method, maxLogged)), slog.String("route", route), slog.Int("status", recorder.Status), slog.Duration("duration", time.Since(start)))
}

// refuseBusy answers a browser with a page, and any other client as OAuth does (RFC 6749, section 5.2).
func refuseBusy(w http.ResponseWriter, r *http.Request, refusal *respond.Refusal) {
	inflight.SkipBody(w, r)
	refusal.SetHeaders(w.Header())
	if page.Wanted(r) {
		page.Error(w, refusal.Status, "Too busy right now", "Wait a moment, then reload this page.")
		return
	}
	respond.JSON(w, refusal.Status, rawjson.Marshal(map[string]string{"error": "temporarily_unavailable", "error_description": refusal.Message}))
}

// serveOther serves pages, files and documents. It returns the route's name for
// the log, which must not hold the path of a download link.
func (g *Gateway) serveOther(w http.ResponseWriter, r *http.Request, section string) string {
	document, _ := g.wellKnown(r.URL.Path)
	switch {
	case document == resourceMetadataPath:
		respond.Public(w, r, g.resource.Metadata())
	case document == serverMetadataPath:
		respond.Public(w, r, g.oauth.Metadata())
	case document == serverCardPath:
		g.endpoint.ServeCard(w, r)
	case section == "" && page.Wanted(r):
		page.SetSecurityHeaders(w)
		http.Redirect(w, r, g.options.URL.String()+"/connect", http.StatusSeeOther)
	case section == "connect":
		g.connect.ServeHTTP(w, r)
	case section == "jwks.json" && g.credential.JWKS() != nil:
		respond.Public(w, r, g.credential.JWKS())
	case section == link.Section:
		g.links.ServeHTTP(w, r)
	case (section == "oauth" || section == "account") && g.oauth != nil:
		g.oauth.ServeHTTP(w, r)
		return clip.Text(strings.TrimPrefix(r.URL.Path, g.options.URL.Path), maxLogged)
	case page.Wanted(r):
		page.Site{Name: g.resource.Name}.WriteMessage(w, http.StatusNotFound, page.Message{
			Title: "Nothing to show here", Text: "There is no page at this address.",
			Button: page.Button{Label: "How to connect an assistant", Link: g.options.URL.String() + "/connect"},
		})
		return "unknown"
	default:
		http.NotFound(w, r)
		return "unknown"
	}
	return cmp.Or(document, "/"+section)
}
