package endpoint

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

var anyOrigin = regexp.MustCompile(`https?://[^/\s]+`)

func TestEachProvidersCaddyfileWorks(t *testing.T) {
	t.Parallel()
	tested := map[string]bool{}
	files, _ := filepath.Glob("../../../examples/providers/*.caddyfile")
	for _, file := range files {
		lines, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		name, kind, _ := strings.Cut(filepath.Base(file), "-")
		tested[name] = true
		use := useIssuer
		if kind == "login.caddyfile" {
			use = useLogin
		}
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			provider := startProvider(t, providerShapes[name])
			use(t, provider, deployExample(t, provider, string(lines)))
		})
	}
	rig.Equal(t, "providers with a Caddyfile", len(tested), len(providerShapes))
}

// deployExample runs a gateway with an example's lines. Every origin in them is
// replaced by one on loopback, so nothing can reach the real provider.
func deployExample(t *testing.T, provider *mockProvider, lines string) *sampletest.Deployment {
	caddy, product := rig.New(t), sampletest.Start(t)
	lines = anyOrigin.ReplaceAllStringFunc(lines, func(origin string) string {
		if origin == "https://resumes.example.com" {
			return caddy.Origin
		}
		return provider.origin
	})
	caddy.Configure(fmt.Sprintf("mcp_gateway %s/mcp {\nupstream %s\n%s}", caddy.Origin, product.API, lines))
	caddy.Env = []string{"SERVICE_KEY=service-secret", "OIDC_SECRET=client-secret"}
	// The sample is made to trust the service key, and to know its first user by the provider's id.
	product.Intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("X-Service-Key") == "service-secret" && r.Header.Get("X-Forwarded-User") == provider.user {
			r.Header.Set("x-api-key", product.Users[0].Key)
		}
		return false
	}))
	caddy.Start()
	return &sampletest.Deployment{Caddy: caddy, Product: product, URL: caddy.Origin + "/mcp"}
}

// useLogin signs an assistant in through the provider, and reads a resume.
func useLogin(t *testing.T, provider *mockProvider, d *sampletest.Deployment) {
	user := rig.Visit(t)
	assistant := user.Register(d.URL, "Assistant")
	atProvider := user.Open(assistant.AuthorizeURL("")).URL.String()
	rig.Contains(t, atProvider, provider.origin+"/authorize")
	rig.Contains(t, user.Open(user.Open(atProvider).URL.String()).Body, "robin@example.com")
	client, id := rig.Client{T: t, URL: d.URL, Bearer: assistant.SignIn("").Access}, d.Product.FirstResume()
	rig.Equal(t, "the resume", client.Call("get_resume", `{"id":%q}`, id).Get("id").Str, id)
}

func TestALoginWithoutTheSubjectClaimFails(t *testing.T) {
	t.Parallel()
	provider := startProvider(t, providerShapes["supabase"])
	d := sampletest.Deploy(t, "oauth server {\nlogin oidc "+provider.issuer+" {\nclient_id CLIENT_ID\nsubject_claim oid\n}\n}\ncredential header X-Service-Key secret")
	user := rig.Visit(t)
	callback := user.Open(user.Open(d.URL + "/account").URL.String()).URL.String()
	user.Do(http.MethodGet, callback, "").Want(t, http.StatusForbidden)
	rig.Contains(t, d.Log(), "no `oid`")
}

// useIssuer does as an assistant does: it asks the provider for what each challenge names.
func useIssuer(t *testing.T, provider *mockProvider, d *sampletest.Deployment) {
	request := func(scopes []string) claimSet {
		claims := provider.accessToken(d.URL, scopes)
		if claims == nil {
			t.Fatalf("the provider refuses a request for %q", scopes)
		}
		return claims
	}
	challenged := func(reply rig.Reply) claimSet {
		challenges, err := oauthex.ParseWWWAuthenticate(reply.Header.Values("WWW-Authenticate"))
		if err != nil || len(challenges) != 1 {
			t.Fatalf("no challenge in %s: %v", reply, err)
		}
		return request(strings.Fields(challenges[0].Params["scope"]))
	}
	holding := func(claims claimSet) rig.Client { return rig.Client{T: t, URL: d.URL, Bearer: provider.sign(claims)} }

	metadata := rig.Do(t, http.MethodGet, d.Origin+"/.well-known/oauth-protected-resource/mcp", "")
	rig.Equal(t, "the authorization server", metadata.Get("authorization_servers.0").Str, provider.issuer)
	claims := challenged(rig.Do(t, http.MethodPost, d.URL, ping))
	client, id := holding(claims), d.Product.FirstResume()
	byID := fmt.Sprintf(`{"id":%q}`, id)
	rig.Equal(t, "the resume", client.Call("get_resume", byID).Get("id").Str, id)
	client.Call("create_folder", `{"name":"Applications"}`)
	for name, changes := range provider.accepted {
		rig.Equal(t, name, holding(claims.with(changes)).Try("get_resume", byID).Succeeded(), true)
	}
	for name, changes := range provider.rejected {
		rig.Equal(t, name, holding(claims.with(changes)).Post(ping).Status, http.StatusUnauthorized)
	}

	// Deleting is not among the defaults. The tool is listed, and says what to ask for.
	listed := client.RPC("tools/list", "{}").Get(`result.tools.#(name=="delete_resume").securitySchemes.0.scopes`)
	rig.Equal(t, "delete_resume is listed", listed.Exists(), true)
	for _, scope := range append(listed.Array(), metadata.Get("scopes_supported").Array()...) {
		request([]string{scope.Str})
	}
	if hasScopes := claims["scope"] != nil || claims["scp"] != nil; hasScopes {
		client = holding(challenged(client.Try("delete_resume", byID).Want(t, http.StatusForbidden)))
		client.Call("create_folder", `{"name":"Still allowed"}`)
	}
	client.Call("delete_resume", byID)
}
