package operations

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

const (
	callback = "http://localhost/callback"
	verifier = "0123456789-._~abcdefghijklmnopqrstuvwxyzABCDEFG"
)

// visitor is a user and their assistant. Each request goes to the next of its nodes.
type visitor struct {
	t       *testing.T
	nodes   []*node
	turn    int
	cookies map[string]string

	client, access, refresh string
}

func (v *visitor) do(method, url, body string, headers ...string) rig.Reply {
	v.t.Helper()
	var cookies []string
	for name, value := range v.cookies {
		cookies = append(cookies, name+"="+value)
	}
	v.turn++
	reply := rig.Do(v.t, method, v.nodes[v.turn%len(v.nodes)].local(url), body, append(headers, "Cookie", strings.Join(cookies, "; "))...)
	for _, cookie := range (&http.Response{Header: reply.Header}).Cookies() {
		v.cookies[cookie.Name] = cookie.Value
	}
	return reply
}

func (v *visitor) post(path string, form url.Values) rig.Reply {
	v.t.Helper()
	return v.do("POST", publicURL+path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

// field returns the value of a page's first input by this name.
func (v *visitor) field(page rig.Reply, name string) []string {
	v.t.Helper()
	found := regexp.MustCompile(`name="` + name + `" value="([^"]*)"`).FindStringSubmatch(page.Body)
	if found == nil {
		v.t.Fatalf("no field %q in %s", name, page)
	}
	return []string{html.UnescapeString(found[1])}
}

// signIn registers an assistant, and has the first user paste their key and allow it.
func signIn(t *testing.T, nodes ...*node) *visitor {
	t.Helper()
	v := &visitor{t: t, nodes: nodes, cookies: map[string]string{}}
	registration := `{"client_name":"Test Assistant","token_endpoint_auth_method":"none","redirect_uris":["` + callback + `"]}`
	v.client = wantStatus(t, v.do("POST", publicURL+"/oauth/register", registration), http.StatusCreated).Get("client_id").Str
	page := v.do("GET", publicURL+"/oauth/authorize?"+url.Values{
		"response_type": {"code"}, "client_id": {v.client}, "redirect_uri": {callback}, "resource": {publicURL},
		"code_challenge": {secret.Hash(verifier)}, "code_challenge_method": {"S256"},
	}.Encode(), "")
	back := v.post("/oauth/login", url.Values{"form": v.field(page, "form"), "key": {nodes[0].product.Users[0].Key}})
	page = v.do("GET", wantStatus(t, back, http.StatusSeeOther).Header.Get("Location"), "")
	back = v.post("/oauth/consent", url.Values{"form": v.field(page, "form"), "decision": {"allow"}, "scope": {"resumes:read", "resumes:write"}})
	to, err := url.Parse(wantStatus(t, back, http.StatusSeeOther).Header.Get("Location"))
	if err != nil {
		t.Fatal(err)
	}
	wantStatus(t, v.token(url.Values{
		"grant_type": {"authorization_code"}, "code": {to.Query().Get("code")}, "code_verifier": {verifier}, "redirect_uri": {callback},
	}), http.StatusOK)
	return v
}

func (v *visitor) token(form url.Values) rig.Reply {
	v.t.Helper()
	form.Set("client_id", v.client)
	reply := v.post("/oauth/token", form)
	if reply.Status == http.StatusOK {
		v.access, v.refresh = reply.Get("access_token").Str, reply.Get("refresh_token").Str
	}
	return reply
}

func (v *visitor) renew() rig.Reply {
	v.t.Helper()
	return v.token(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {v.refresh}})
}

// disconnect presses that button on the account page.
func (v *visitor) disconnect() {
	v.t.Helper()
	page := v.do("GET", publicURL+"/account", "")
	wantStatus(v.t, v.post("/account", url.Values{"form": v.field(page, "form"), "id": v.field(page, "id"), "do": {"disconnect"}}), http.StatusSeeOther)
}

func TestSigningInWorksWithKeysTurnedOff(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n := startNode(t, product, "api_keys off")
	wantStatus(t, n.as(0).Try("list_resumes", `{}`), http.StatusUnauthorized)
	user := signIn(t, n)
	n.with(user.access).Call("list_resumes", `{}`)
	wantStatus(t, rig.Do(t, "GET", n.link(user.access), ""), http.StatusOK)
}
