package products

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/internal/rig"
)

func TestLiveReactiveResumeSession(t *testing.T) {
	origin, email, password := os.Getenv("RESUMEGATE_LIVE_URL"), os.Getenv("RESUMEGATE_LIVE_EMAIL"), os.Getenv("RESUMEGATE_LIVE_PASSWORD")
	if origin == "" || email == "" || password == "" {
		t.Skip("opt-in: set RESUMEGATE_LIVE_URL to a Reactive Resume of your own, and RESUMEGATE_LIVE_EMAIL and RESUMEGATE_LIVE_PASSWORD to a test user's")
	}
	// The public URL is on the product's origin, the only one that may mint a key.
	caddy := rig.Serve(t, "mcp_gateway "+origin+"/mcp {\nupstream "+origin+"/api/openapi\nprofile reactive-resume\noauth server {\nlogin session\n}\n}")
	gateway := caddy.Origin + "/mcp"

	var cookies []string
	browse := func(method, address, body string, headers ...string) rig.Reply {
		reply := rig.Do(t, method, address, body, append(headers, "Origin", origin, "Cookie", strings.Join(cookies, "; "))...)
		for _, cookie := range (&http.Response{Header: reply.Header}).Cookies() {
			cookies = append(cookies, cookie.Name+"="+cookie.Value)
		}
		return reply
	}
	post := func(path string, form url.Values) rig.Reply {
		return browse(http.MethodPost, gateway+path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	}
	field := func(page rig.Reply, name string) []string {
		found := regexp.MustCompile(`name="` + name + `" value="([^"]*)"`).FindStringSubmatch(page.Body)
		if found == nil {
			t.Fatalf("no field %q in %s", name, page)
		}
		return []string{html.UnescapeString(found[1])}
	}
	productKeys := func() string {
		return browse(http.MethodGet, origin+"/api/auth/api-key/list", "").Get("apiKeys.#.name").Raw
	}

	name, verifier := secret.ID("Live "), secret.Token("")
	registration := fmt.Sprintf(`{"client_name":%q,"token_endpoint_auth_method":"none","redirect_uris":["http://localhost/callback"]}`, name)
	client := rig.Do(t, http.MethodPost, gateway+"/oauth/register", registration).Get("client_id").Str
	authorize := gateway + "/oauth/authorize?" + url.Values{
		"response_type": {"code"}, "client_id": {client}, "code_challenge": {secret.Hash(verifier)}, "code_challenge_method": {"S256"},
	}.Encode()
	rig.Contains(t, browse(http.MethodGet, authorize, "").Body, `href="/auth/login"`)
	login := browse(http.MethodPost, origin+"/api/auth/sign-in/email", fmt.Sprintf(`{"email":%q,"password":%q}`, email, password))
	rig.Equal(t, "the product's login", login.Status, http.StatusOK)
	defer browse(http.MethodPost, origin+"/api/auth/sign-out", "{}")

	consent := browse(http.MethodGet, authorize, "")
	allowed := post("/oauth/consent", url.Values{"form": field(consent, "form"), "decision": {"allow"}, "scope": {"resumes:read", "resumes:write"}})
	back, err := url.Parse(allowed.Header.Get("Location"))
	if err != nil || !back.Query().Has("code") {
		t.Fatalf("consent gave %s", allowed)
	}
	token := post("/oauth/token", url.Values{"grant_type": {"authorization_code"}, "client_id": {client}, "code": back.Query()["code"], "code_verifier": {verifier}})
	assistant := rig.Client{T: t, URL: gateway, Bearer: token.Get("access_token").Str}
	rig.Contains(t, productKeys(), name+" (MCP)")

	id := assistant.Call("create_resume", `{"name":%q}`, name).Get("id").Str
	defer browse(http.MethodDelete, origin+"/api/openapi/resumes/"+id, "")
	assistant.Call("apply_resume_patch", operation(id, "replace", "/basics/name", `"Signed in"`))
	rig.Equal(t, "the stored name", browse(http.MethodGet, origin+"/api/openapi/resumes/"+id, "").Get("data.basics.name").Str, "Signed in")

	account := browse(http.MethodGet, gateway+"/account", "")
	rig.Contains(t, account.Body, "apply_resume_patch", id)
	post("/account", url.Values{"form": field(account, "form"), "id": field(account, "id"), "do": {"disconnect"}})
	rig.Equal(t, "after Disconnect", assistant.Try("list_resumes", "{}").Status, http.StatusUnauthorized)
	rig.Contains(t, productKeys(), "[")
	rig.Lacks(t, productKeys(), name)
}
