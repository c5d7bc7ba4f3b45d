package signin

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// identityServer is a provider in the shape of IdentityServer, and the sample as
// an API that takes its access tokens. It signs in whoever comes, as the first user.
type identityServer struct {
	*sampletest.Deployment
	t      *testing.T
	issuer string
	key    *ecdsa.PrivateKey

	mu sync.Mutex
	// asked is the last authorization request.
	asked url.Values
	// access and refresh say whether each token works. A refresh token works once.
	access, refresh map[string]bool
	life, renewals  int
	// fault, if set, is the status and error code of the token endpoint's answers.
	fault string
}

var providerExample = regexp.MustCompile("(?s)## The product's own provider.*?```caddyfile\n(.*?)```")

// startIdentityServer runs the example of docs/signing-in.md, with these lines added to its login block.
func startIdentityServer(t *testing.T, login, lines string) *identityServer {
	p := &identityServer{t: t, access: map[string]bool{}, refresh: map[string]bool{}, life: 3600}
	p.key, _ = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	caddy, api := rig.New(t), sampletest.Start(t)
	p.issuer, p.Deployment = server.URL, &sampletest.Deployment{Caddy: caddy, Product: api, URL: caddy.Origin + "/mcp"}
	api.Intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		p.change(func() {
			if p.access[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")] {
				r.Header = http.Header{"X-Api-Key": {api.Users[0].Key}, "Content-Type": r.Header["Content-Type"]}
			}
		})
		return false
	}))
	docs, err := os.ReadFile("../../../docs/signing-in.md")
	if err != nil {
		t.Fatal(err)
	}
	caddy.Global, caddy.Env = "debug", []string{"OIDC_SECRET=client-secret"}
	caddy.Write("product.yaml", "extends: standard\nkeys: null\nsession: null\nlogin: "+login)
	example := strings.Replace(providerExample.FindStringSubmatch(string(docs))[1], "https://id.example.com {", p.issuer+" {\n"+lines, 1)
	caddy.Configure(fmt.Sprintf("log\nmcp_gateway %s {\nupstream %s\n%s}", p.URL, api.API, example))
	caddy.Start()
	return p
}

func (p *identityServer) change(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func end(tokens map[string]bool) {
	for token := range tokens {
		tokens[token] = false
	}
}

func (p *identityServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch reply := json.NewEncoder(w); {
	case r.URL.Path == "/.well-known/openid-configuration":
		fmt.Fprintf(w, `{"issuer":"%[1]s","jwks_uri":"%[1]s/jwks","authorization_endpoint":"%[1]s/connect/authorize","token_endpoint":"%[1]s/connect/token",`+
			`"revocation_endpoint":"%[1]s/connect/revocation","scopes_supported":["openid","offline_access"],"id_token_signing_alg_values_supported":["ES256"]}`, p.issuer)
	case r.URL.Path == "/jwks":
		_ = reply.Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: p.key.Public()}}})
	case r.URL.Path == "/connect/authorize":
		p.asked = r.URL.Query()
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=1&state="+r.FormValue("state"), http.StatusFound)
	case r.PostFormValue("client_secret") != "client-secret": // This client is registered to send it in the form.
		http.Error(w, `{"error":"invalid_client"}`, http.StatusBadRequest)
	case r.URL.Path == "/connect/revocation":
		if p.refresh[r.FormValue("token")] {
			p.refresh[r.FormValue("token")] = false
			end(p.access)
		}
	case p.fault == "temporarily_unavailable":
		http.Error(w, "", http.StatusServiceUnavailable)
	case p.fault != "":
		http.Error(w, fmt.Sprintf(`{"error":%q}`, p.fault), http.StatusBadRequest)
	case r.FormValue("grant_type") == "refresh_token" && !p.refresh[r.FormValue("refresh_token")]:
		http.Error(w, `{"error":"invalid_grant"}`, http.StatusBadRequest)
	default:
		p.issue(w, r)
	}
}

func (p *identityServer) issue(w http.ResponseWriter, r *http.Request) {
	if spent := r.FormValue("refresh_token"); spent != "" {
		p.refresh[spent] = false
		p.renewals++
	}
	access, refresh, scopes := rand.Text(), "", p.asked.Get("scope")
	p.access[access] = strings.Contains(scopes, "resumes_api") && r.FormValue("resource") == p.asked.Get("resource") && p.asked.Get("audience") != "another-api"
	if strings.Contains(scopes, "offline_access") {
		refresh = rand.Text()
		p.refresh[refresh] = true
	}
	signer, _ := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: p.key}, nil) // The key suits the algorithm.
	id, _ := jwt.Signed(signer).Claims(map[string]any{
		"iss": p.issuer, "aud": p.asked.Get("client_id"), "sub": "7", "email": "robin@example.com", "nonce": p.asked.Get("nonce"), "exp": time.Now().Unix() + 3600,
	}).Serialize()
	fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","expires_in":%d,"refresh_token":%q,"id_token":%q}`, access, p.life, refresh, id)
}

// callback returns where the provider sends a browser that wants the account page.
func (p *identityServer) callback(v *rig.Visitor) string {
	return v.Open(v.Open(p.URL + "/account").URL.String()).URL.String()
}

func (p *identityServer) connect() (*rig.Visitor, *rig.Assistant, rig.Client) {
	v := rig.Visit(p.t)
	v.Open(p.callback(v))
	assistant := v.Register(p.URL, "Assistant").SignIn("")
	return v, assistant, rig.Client{T: p.t, URL: p.URL, Bearer: assistant.Access}
}

func TestAGrantActsWithTheProvidersToken(t *testing.T) {
	t.Parallel()
	p := startIdentityServer(t, "{type: provider}", "resource urn:resumes")
	browser, _, client := p.connect()
	byKey := rig.Client{T: t, URL: p.URL, Bearer: browser.NewKey(p.URL)}
	link := client.Call("download_resume_pdf", `{"id":%q}`, p.Product.FirstResume()).Get("url").Str
	for round := range 2 {
		p.change(func() { end(p.access) })
		var calls sync.WaitGroup
		for i := range 8 {
			calls.Go(func() {
				reply := []rig.Client{client, byKey}[i%2].Try("create_folder", `{"name":"Folder %d.%d"}`, round, i)
				rig.Equal(t, reply.String(), reply.Succeeded(), true)
			})
		}
		calls.Wait()
		p.change(func() { rig.Equal(t, "renewals", p.renewals, round+1) })
	}
	rig.Equal(t, "folders", strings.Count(p.Product.REST(0, http.MethodGet, "/folders", "").Body, `"Folder `), 16)
	p.change(func() { end(p.access) })
	rig.Contains(t, rig.Do(t, http.MethodGet, link, "").Body, "%PDF")
	useHooks(t, client, p.issuer+"#7")

	secrets := map[string]string{}
	p.change(func() {
		for _, tokens := range []map[string]bool{p.access, p.refresh} {
			for token := range tokens {
				secrets[fmt.Sprint("token ", len(secrets))] = token
			}
		}
	})
	for _, token := range secrets {
		rig.Client{T: t, URL: p.URL, Bearer: token}.RPC("tools/list", "{}").Want(t, http.StatusUnauthorized)
	}
	rig.Search(t, p.Dir, secrets)
}

func TestDisconnectRevokesAtTheProvider(t *testing.T) {
	t.Parallel()
	p := startIdentityServer(t, "{type: provider, identify: GET me, subject: .id}", "")
	browser, _, client := p.connect()
	client.Call("create_folder", `{"name":"Applications"}`)
	useHooks(t, client, p.Product.Users[0].ID)
	browser.Disconnect(p.URL)
	p.change(func() { rig.Lacks(t, fmt.Sprint(p.access, p.refresh), "true") })
	client.Try("list_resumes", `{}`).Want(t, http.StatusUnauthorized)
}

func TestOnlyTheProvidersRefusalEndsAGrant(t *testing.T) {
	t.Parallel()
	p := startIdentityServer(t, "{type: provider}", "")
	_, assistant, client := p.connect()
	for _, fault := range []string{"temporarily_unavailable", "invalid_client"} {
		p.change(func() { p.fault = fault; end(p.access) })
		client.Try("list_resumes", `{}`).Want(t, http.StatusServiceUnavailable)
		p.change(func() { p.fault = "" })
		client.Call("list_resumes", `{}`)
	}
	p.change(func() { end(p.access); end(p.refresh) })
	client.Try("list_resumes", `{}`).Want(t, http.StatusUnauthorized)
	rig.Equal(t, "a refresh", assistant.Renew().Get("error").Str, "invalid_grant")
}

func TestTheProvidersTokenIsRenewedBeforeItExpires(t *testing.T) {
	t.Parallel()
	p := startIdentityServer(t, "{type: provider}", "")
	p.change(func() { p.life = 2 })
	_, _, client := p.connect()
	// The API goes on taking the first token, so only its life can cause this.
	rig.Eventually(t, "a renewal", func() (renewed bool) {
		client.Call("list_resumes", `{}`)
		p.change(func() { renewed = p.renewals > 0 })
		return renewed
	})
}

func TestATokenForAnotherAPIFailsTheSignIn(t *testing.T) {
	t.Parallel()
	p, v := startIdentityServer(t, "{type: provider, identify: GET me, subject: .id}", "audience another-api"), rig.Visit(t)
	v.Do(http.MethodGet, p.callback(v), "").Want(t, http.StatusForbidden)
	rig.Contains(t, p.Log(), "check scopes, audience and resource")
}
