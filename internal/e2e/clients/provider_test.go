package clients

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// gatewayAccount is the gateway's registration in provider.mjs.
const gatewayAccount = "client_id gateway\nclient_secret gateway-secret"

// federation is a gateway that relies on oidc-provider, and a client of it.
type federation struct {
	*sampletest.Deployment
	issuer  string
	browser browser
	client  typeScript

	mu sync.Mutex
	// upstream holds the headers of each request that named a user to the sample.
	upstream []http.Header
}

// federate starts it all. In oauth, %s stands for the issuer. A second gateway
// with the same settings is at /other.
func federate(t *testing.T, clientName, tokenFormat, oauth string) *federation {
	t.Helper()
	f := &federation{issuer: "http://" + need.FreeAddress(t), browser: startBrowser(t)}
	// The sample knows no service accounts, so the first user's key plays one.
	d := sampletest.Deploy(t, "")
	settings := fmt.Sprintf("upstream %s\ncredential header x-api-key %s\n%s", d.Product.API, d.Product.Users[0].Key, fmt.Sprintf(oauth, f.issuer))
	startScript(t, "provider.mjs").do("start", f.issuer, d.URL, tokenFormat)
	d.Configure(fmt.Sprintf("mcp_gateway {$SITE}/mcp {\n%[1]s\n}\nmcp_gateway {$SITE}/other {\n%[1]s\n}", settings))
	d.Reload()
	d.Product.Intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		if r.Header.Get("X-Forwarded-User") != "" {
			f.upstream = append(f.upstream, r.Header.Clone())
		}
		return false
	}))
	f.Deployment, f.client = d, typeScript{startScript(t, "client.mjs", clientName, d.URL)}
	return f
}

// signInAtProvider takes the user through the provider's login and consent pages.
func (f *federation) signInAtProvider() {
	f.client.beginSignIn(f.browser)
	f.browser.do("fill", "login", "robin")
	f.browser.do("fill", "password", "any")
	f.browser.do("press", "Sign-in")
	f.browser.do("press", "Continue")
}

func (f *federation) tokens() gjson.Result { return f.client.do("held").Get("tokens") }

// checkUpstream checks that the sample was told the user, and was given no token.
func (f *federation) checkUpstream(t *testing.T) {
	t.Helper()
	token := f.tokens().Get("access_token").Str
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.upstream) == 0 {
		t.Error("no request named the user to the upstream")
	}
	for _, header := range f.upstream {
		rig.Equal(t, "the user", header.Get("X-Forwarded-User"), "robin")
		rig.Lacks(t, fmt.Sprint(header), token, "Authorization", "Cookie")
	}
}

func TestLoginOIDC(t *testing.T) {
	t.Parallel()
	f := federate(t, sdkPackage, "opaque", "oauth server {\nlogin oidc %s {\n"+gatewayAccount+"\n}\n}")
	f.signInAtProvider()
	f.browser.see("Allow Example Assistant", "robin@example.com")
	f.browser.do("press", "Allow")
	f.client.do("finishSignIn")
	f.browser.see("Back in the app")

	token := editAndRefresh(t, f.client, f.Deployment, f.client.do("held").Get("client.client_id").Str, f.tokens)
	f.checkUpstream(t)
	rig.Equal(t, "at another gateway", statusWith(t, f.Origin+"/other", token), http.StatusUnauthorized)
	disconnect(t, f.browser, f.Deployment, token)
}

// useIssuer signs in at the issuer, and checks what its tokens can and cannot do.
func (f *federation) useIssuer(t *testing.T) (token string) {
	t.Helper()
	f.signInAtProvider()
	f.client.do("finishSignIn")
	edit(t, f.client, f.Deployment, "Vouched For")
	f.checkUpstream(t)

	token, refresh := f.tokens().Get("access_token").Str, f.tokens().Get("refresh_token").Str
	if refresh == "" {
		t.Fatal("the issuer gave no refresh token")
	}
	deleting := rig.Client{T: t, URL: f.URL, Bearer: token}.Try("delete_resume", byID(resumeID(f.Deployment)))
	rig.Equal(t, "a scope that was not asked for", deleting.Status, http.StatusForbidden)
	rig.Equal(t, "at another gateway", statusWith(t, f.Origin+"/other", token), http.StatusUnauthorized)
	rig.Equal(t, "a token cut short", statusWith(t, f.URL, token[:len(token)-4]), http.StatusUnauthorized)
	rig.Equal(t, "a refresh token as the bearer", statusWith(t, f.URL, refresh), http.StatusUnauthorized)
	return token
}

func TestIssuerWithJWTs(t *testing.T) {
	t.Parallel()
	federate(t, clientPackage, "jwt", "oauth issuer %s").useIssuer(t)
}

func TestIssuerWithIntrospection(t *testing.T) {
	t.Parallel()
	f := federate(t, sdkPackage, "opaque", "oauth issuer %s {\nintrospection {\n"+gatewayAccount+"\n}\n}")
	token := f.useIssuer(t)
	revoke(t, f.issuer+"/token/revocation", f.client.do("held").Get("client.client_id").Str, token)
	rig.Equal(t, "a token revoked at the issuer", statusWith(t, f.URL, token), http.StatusUnauthorized)
}
