package commands

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// account is a user's browser, signed in at a gateway, and the token of the assistant that they allowed.
type account struct {
	t          *testing.T
	url, token string
	cookies    []string
}

func (a *account) do(method, url, form string) rig.Reply {
	reply := rig.Do(a.t, method, url, form, "Cookie", strings.Join(a.cookies, "; "), "Content-Type", "application/x-www-form-urlencoded")
	for _, cookie := range (&http.Response{Header: reply.Header}).Cookies() {
		a.cookies = append([]string{cookie.Name + "=" + cookie.Value}, a.cookies...)
	}
	return reply
}

func (a *account) find(text, pattern string) string {
	a.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		a.t.Fatalf("no %s in %s", pattern, text)
	}
	return html.UnescapeString(found[1])
}

// submit opens a page, and posts its form to a path below the gateway.
func (a *account) submit(page, path, fields string) rig.Reply {
	a.t.Helper()
	form := a.find(a.do("GET", page, "").Body, `name="form" value="([^"]*)"`)
	return a.do("POST", a.url+path, fields+"&form="+url.QueryEscape(form))
}

// signIn pastes a key, and allows an assistant to read.
func signIn(t *testing.T, gateway, key string) *account {
	t.Helper()
	const callback = "http://localhost/callback"
	a, verifier := &account{t: t, url: gateway}, strings.Repeat("v", 43)
	registered := rig.Do(t, "POST", gateway+"/oauth/register", `{"token_endpoint_auth_method":"none","redirect_uris":["`+callback+`"]}`)
	client := "client_id=" + url.QueryEscape(registered.Get("client_id").Str) + "&redirect_uri=" + callback
	next := a.submit(gateway+"/oauth/authorize?response_type=code&code_challenge_method=S256&code_challenge="+secret.Hash(verifier)+"&"+client, "/oauth/login", "key="+key)
	next = a.submit(next.Header.Get("Location"), "/oauth/consent", "decision=allow&scope=resumes:read")
	code := a.find(next.Header.Get("Location"), `code=([^&]+)`)
	a.token = a.do("POST", gateway+"/oauth/token", "grant_type=authorization_code&code="+code+"&code_verifier="+verifier+"&"+client).Get("access_token").Str
	return a
}

// newKey makes a key that can only read, on the account page.
func (a *account) newKey() string {
	a.t.Helper()
	return a.find(a.submit(a.url+"/account", "/account", "do=create-key&name=Script&scope=resumes:read").Body, `[>"](rg_[\w.~-]+)[<"]`)
}

func TestRevokeEndsAllThatOneUserHolds(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	// holdings gives a user one of each, and returns a function that counts those that still work.
	holdings := func(user int) func() int {
		own, signedIn := d.As(user), signIn(t, d.URL, d.Product.Users[user].Key)
		key := signedIn.newKey()
		link := own.Call("download_resume_pdf", `{"id":%s}`, own.Call("list_resumes", `{}`).Get("resumes.0.id").Raw).Get("url").Str
		// A label of this length is not legal in DNS, so no query is made for it.
		hook := `{"event":"resume.deleted","target_url":"https://` + strings.Repeat("a", 64) + `.invalid/"}`
		rig.Do(t, "POST", d.URL+"/hooks", hook, "X-Api-Key", own.Bearer)
		return func() (working int) {
			for _, works := range []bool{
				rig.Client{T: t, URL: d.URL, Bearer: signedIn.token}.Try("list_resumes", `{}`).Succeeded(),
				rig.Client{T: t, URL: d.URL, Bearer: key}.Try("list_resumes", `{}`).Succeeded(),
				rig.Do(t, "GET", link, "").Status == http.StatusOK,
				strings.Contains(rig.Do(t, "GET", d.URL+"/hooks", "", "X-Api-Key", own.Bearer).Body, "hook_"),
			} {
				if works {
					working++
				}
			}
			return working
		}
	}
	first, second := holdings(0), holdings(1)
	rig.Equal(t, "what works at first", first(), 4)
	user := d.REST(0, "GET", "/me", "").Get("id").Str

	d.Reload()
	d.Env = []string{"CADDY_ADMIN=" + rig.FreeAddress(t)}
	mcp(t, d.Caddy, "revoke", "--user", user).fails("admin API at", "--address")
	ended := mcp(t, d.Caddy, "revoke", "--user", user, "--config", "Caddyfile").prints("Ended at " + d.URL + ": grants 1, keys 1, links 1, hooks 1.")
	rig.Equal(t, "standard error", ended.errors, "")
	rig.Equal(t, "what the user has left", first(), 0)
	rig.Equal(t, "what another user has left", second(), 4)
	mcp(t, d.Caddy, "revoke", "--user", user, "--address", d.Admin).prints(`The user "` + user + `" held no grant, key, link or hook.`)
}

func TestRevokeSaysWhenItCannot(t *testing.T) {
	t.Parallel()
	caddy := rig.Serve(t, "respond hello")
	mcp(t, caddy, "revoke").fails("give --user")
	mcp(t, caddy, "revoke", "--user", "u").fails("the running config has no mcp_gateway")
	route := "http://" + caddy.Admin + "/mcp_gateway/revoke"
	rig.Equal(t, "a GET", rig.Do(t, "GET", route, "").Status, http.StatusMethodNotAllowed)
	rig.Equal(t, "no user", rig.Do(t, "POST", route, `{"id":"u"}`).Status, http.StatusBadRequest)

	caddy.Configure(block(serve(t, http.NotFound), "store bolt "+caddy.Write("notes.txt", "This is no store.")))
	caddy.Reload()
	mcp(t, caddy, "revoke", "--user", "u").fails("some may be left", "notes.txt")
}
