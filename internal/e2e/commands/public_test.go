package commands

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestCheckSeesWhoAnswersEachPublicURL(t *testing.T) {
	t.Parallel()
	api := startFolio(t)
	caddy := api.configure(t)
	origin, _ := url.Parse(caddy.Origin)
	// The public URL is that of another proxy in front of Caddy, with one fault at a time.
	var fault atomic.Pointer[func(w http.ResponseWriter, r *http.Request) (answered bool)]
	front := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !(*fault.Load())(w, r) {
			httputil.NewSingleHostReverseProxy(origin).ServeHTTP(w, r)
		}
	})
	check := func(with func(http.ResponseWriter, *http.Request) bool) outcome {
		fault.Store(&with)
		return mcp(t, caddy, "check", "--key", adaKey)
	}
	takes := func(prefix string) func(http.ResponseWriter, *http.Request) bool {
		return func(w http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization") != "" {
				t.Error("the key was sent to a site that is not known to be the gateway's")
			}
			return strings.HasPrefix(r.URL.Path, prefix) && answer(w, http.StatusOK, "resource", "the product's own")
		}
	}
	sound := func(http.ResponseWriter, *http.Request) bool { return false }
	configure := func(settings string) {
		caddy.Configure(fmt.Sprintf("mcp_gateway %s/mcp {\nupstream %s\nprofile folio.yaml\n%s\n}", front, api.API, settings))
	}
	configure("")
	caddy.Start()

	check(sound).prints("and 7 related URLs, and takes --key")
	check(takes("/")).failsOn("public URL", "- "+front+"/mcp: 200")
	check(takes("/mcp/")).failsOn("public URL", "- "+front+"/mcp/connect: 200")
	check(takes("/.well-known/oauth-a")).failsOn("public URL", "oauth-authorization-server/mcp: 200", "oauth-authorization-server: 200")
	check(func(_ http.ResponseWriter, r *http.Request) bool {
		r.Header.Del("Authorization")
		return false
	}).failsOn("public URL", "a call gets 401", "Authorization header")
	check(func(w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, caddy.Origin+r.URL.Path, http.StatusTemporaryRedirect)
		return true
	}).failsOn("public URL", "a redirect to "+caddy.Origin+"/mcp")

	configure("operations \"GET whoami\"")
	check(sound).failsOn("public URL", "server-card.json", "Reload Caddy")
	caddy.Reload()
	check(sound).exits(0)
}

func TestCheckKnowsWhatEachGatewayServes(t *testing.T) {
	t.Parallel()
	api := startFolio(t)
	caddy := api.configure(t)
	gateway := func(path, settings string) string {
		return fmt.Sprintf("mcp_gateway {$SITE}%s {\nupstream %s\nprofile folio.yaml\n%s\n}\n", path, api.API, settings)
	}
	caddy.Configure(gateway("/keys", "oauth off") + "handle /signin* {\n" + gateway("/signin", "api_keys off") + "}\n" +
		gateway("/issuer", "oauth issuer "+serve(t, http.NotFound)+"\ncredential header X-Service secret"))
	caddy.Start()
	// The handle block takes only its own paths, which leaves out its gateway's well-known documents.
	mcp(t, caddy, "check", "--key", adaKey).failsOn("public URL", "oauth-protected-resource/signin: 200")

	for _, site := range []string{gateway("/signin", "api_keys off"), gateway("", "oauth off")} {
		caddy.Configure(site)
		caddy.Reload()
		rig.Equal(t, "skipped", mcp(t, caddy, "check", "--key", adaKey).exits(0).with("skip"), "isolation")
	}
}
