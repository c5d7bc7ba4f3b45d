package signin

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

var hiddenForm = regexp.MustCompile(`name="form" value="([^"]*)"`)

// guess signs in on the account page, and returns the page that follows, whatever its status.
func (s *site) guess(v *rig.Visitor, name, password string) rig.Reply {
	s.t.Helper()
	form := hiddenForm.FindStringSubmatch(v.Do(http.MethodGet, s.url+"/account", "").Body)[1]
	values := url.Values{"form": {form}, "username": {name}, "password": {password}}
	posted := v.Do(http.MethodPost, s.url+"/oauth/login", values.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	return v.Do(http.MethodGet, posted.Want(s.t, http.StatusSeeOther).Header.Get("Location"), "")
}

func from(t *testing.T, address int) *rig.Visitor {
	v := rig.Visit(t)
	v.Headers = []string{"X-Forwarded-For", fmt.Sprint("192.0.2.", address)}
	return v
}

func TestAPasswordServesAssistantsKeysLinksAndEvents(t *testing.T) {
	t.Parallel()
	p := startProduct(t)
	s := startSite(t, p, plainLogin)
	ada := s.visitor("ada")
	client := s.with(s.connect(ada).Access)
	client.Call("patch_resume", addSkill, "Go")
	rig.Equal(t, "the second user's list", s.with(s.connect(s.visitor("bob")).Access).Call("list_resumes", `{}`).Get("resumes.#.id").Raw, `["bob"]`)

	key := ada.NewKey(s.url)
	rig.Contains(t, s.with(key).Call("get_resume", `{"id":"ada"}`).Raw, `["Go"]`)
	rig.Equal(t, "passwords sent", p.count("login 200"), 2)

	link := client.Call("download_resume", `{"id":"ada"}`).Get("url").Str
	rig.Contains(t, rig.Do(t, http.MethodGet, link, "").Want(t, http.StatusOK).Body, `["Go"]`)
	private := client.Call("private_link", `{"id":"ada"}`).Get("url").Str
	rig.Contains(t, ada.Do(http.MethodGet, private, "", "Accept", "text/html").Body, `["Go"]`)
	rig.Contains(t, rig.Do(t, http.MethodGet, private, "", "Accept", "text/html").Body, `name="password"`)

	feed := rig.Do(t, http.MethodGet, s.url+"/events", "", "X-Api-Key", key).Want(t, http.StatusOK)
	rig.Equal(t, "the event's user", feed.Get("items.0.user").Str, "ada")

	// The product has no keys, so nothing but the gateway's own gets in.
	s.with(p.issued[0]).RPC("tools/list", "{}").Want(t, http.StatusUnauthorized)
	page := rig.Do(t, http.MethodGet, s.url+"/connect", "").Body
	rig.Contains(t, page, `a key from <a href="/mcp/account">`)
	rig.Lacks(t, page, "API key")
}

func TestAHookRenewsItsLoginAndEndsWithIt(t *testing.T) {
	t.Parallel()
	p := startProduct(t)
	s := startSite(t, p, renewingLogin+"  identify: GET me\n")
	key := s.visitor("ada").NewKey(s.url)
	rig.Do(t, http.MethodPost, s.url+"/hooks", `{"event":"resume.updated","target_url":"https://hooks.test/"}`, "X-Api-Key", key).Want(t, http.StatusCreated)

	// A second login makes the event, so only the hook's delivery uses the first.
	p.expire()
	s.with(s.connect(s.visitor("ada")).Access).Call("patch_resume", addSkill, "Go")
	rig.Eventually(t, "the hook's login to be renewed", func() bool { return p.count("refresh 200") == 1 })

	p.change(func() { clear(p.refreshTokens) })
	p.expire()
	rig.Eventually(t, "the hook to end", func() bool { return strings.Contains(s.Log(), "a hook ended with its credential") })
}

func TestARefusalIsShownInTheProductsWords(t *testing.T) {
	t.Parallel()
	p := startProduct(t)
	s := startSite(t, p, plainLogin)
	page := s.guess(rig.Visit(t), `"ada"`, "wrong").Want(t, http.StatusBadRequest)
	rig.Contains(t, page.Body, html.EscapeString(refusal), `value="&#34;ada&#34;"`, `autocomplete="username"`, `autocomplete="current-password"`, ">Email<")

	p.intercept("/api/login", func(w http.ResponseWriter, _ *http.Request) bool {
		http.Error(w, "panic at db.go:12", http.StatusInternalServerError)
		return true
	})
	rig.Lacks(t, s.guess(rig.Visit(t), "ada", password).Want(t, http.StatusServiceUnavailable).Body, "panic")
}

func TestAFormLoginWithFixedHeadersThatFailsInsideA200(t *testing.T) {
	t.Parallel()
	p := startProduct(t)
	p.before = func(_ http.ResponseWriter, r *http.Request) bool {
		rig.Equal(t, "the fixed headers of "+r.URL.Path, r.Header.Get("Apikey")+r.Header.Get("X-Tenant")+r.Header.Get("X-Forwarded-User"), "anon7")
		return false
	}
	s := newSite(t, p, `login: {operation: POST form, form: true, username: account, token: .token, subject: $claims.sub, headers: {apikey: "{env.ANON}"}}`,
		"credential header X-Tenant 7")
	output, loads := s.run("validate", "--config", "Caddyfile")
	rig.Equal(t, "it loads without the variable", loads, false)
	rig.Contains(t, output, "vitae.yaml:1", "apikey")
	s.Env = []string{"ANON=anon"}
	s.Start()

	page := s.guess(rig.Visit(t), "ada", "not my password").Want(t, http.StatusBadRequest)
	rig.Contains(t, page.Body, "… is not it", ">Username<")
	s.with(s.connect(s.visitor("ada")).Access).Call("patch_resume", addSkill, "Go")
	rig.Lacks(t, s.Log(), `"anon"`, "not my password")
}

func TestGuessingIsLimited(t *testing.T) {
	t.Parallel()
	p := startProduct(t)
	s := startSite(t, p, plainLogin)
	useUp := func(address int, name string) {
		v := from(t, address)
		for range 10 {
			s.guess(v, name, "wrong").Want(t, http.StatusBadRequest)
		}
	}
	useUp(1, "ada")
	limited := s.guess(from(t, 1), " ADA", password).Want(t, http.StatusTooManyRequests)
	rig.Contains(t, limited.Body, "too many attempts", "Try again in 5 minutes")
	rig.Equal(t, "passwords that reached the product", p.count("login 400")+p.count("login 200"), 10)

	// One address cannot lock the owner out, and right passwords do not count.
	owner := from(t, 2)
	for range 11 {
		s.guess(owner, "ada", password).Want(t, http.StatusOK)
		owner.Submit(owner.Open(s.url+"/account"), "/oauth/logout", url.Values{})
	}
	// Several can use up the account's limit, but not for a browser that has signed in before.
	useUp(3, "ada")
	s.guess(from(t, 4), "ada", password).Want(t, http.StatusTooManyRequests)
	s.guess(owner, "ada", password).Want(t, http.StatusOK)

	// Nor can strangers who share its address.
	owner.Submit(owner.Open(s.url+"/account"), "/oauth/logout", url.Values{})
	owner.Headers = from(t, 1).Headers
	s.guess(owner, "ada", password).Want(t, http.StatusOK)

	for i := range 9 {
		useUp(1, fmt.Sprint("user", i))
	}
	s.guess(from(t, 1), "di", password).Want(t, http.StatusTooManyRequests)
	s.guess(from(t, 4), "di", password).Want(t, http.StatusOK)
}

func TestOtherSpellingsOfANameShareItsLimit(t *testing.T) {
	t.Parallel()
	s := startSite(t, startProduct(t), plainLogin)
	// To this product it is another account, so signing in to it earns no more guesses at "ross".
	stranger := from(t, 3)
	s.guess(stranger, "ROSS", password).Want(t, http.StatusOK)
	stranger.Submit(stranger.Open(s.url+"/account"), "/oauth/logout", url.Values{})
	for i := range 20 {
		s.guess(from(t, i%2), "ross", "wrong").Want(t, http.StatusBadRequest)
	}
	for _, name := range []string{"róss", "roß", "ｒoss", "ro\u200bss", "ross\x00", "ro ss"} {
		rig.Equal(t, fmt.Sprintf("the status for %q", name), s.guess(from(t, 2), name, "wrong").Status, http.StatusTooManyRequests)
	}
	s.guess(stranger, "ross", "wrong").Want(t, http.StatusTooManyRequests)
}

func TestSecretsThatTheProductQuotesAreHidden(t *testing.T) {
	t.Parallel()
	p := startProduct(t)
	const fixed = "a-service-key-of-the-operator"
	s := startSite(t, p, `login: {operation: POST form, form: true, username: account, token: .token, subject: $claims.sub}`, "credential header X-Service "+fixed)
	rig.Contains(t, s.guess(rig.Visit(t), "ada", "hunter2").Body, "… is not it")
	rig.Contains(t, s.guess(rig.Visit(t), "ada", "t").Body, "… is not it")

	client := s.with(s.connect(s.visitor("ada")).Access)
	p.intercept("/api/resumes", func(w http.ResponseWriter, r *http.Request) bool {
		http.Error(w, fmt.Sprintf(`{"message":"%s and %s may not list"}`, r.Header.Get("Authorization"), r.Header.Get("X-Service")), http.StatusForbidden)
		return true
	})
	rig.Contains(t, client.Try("list_resumes", `{}`).Text(), "Bearer … and … may not list")
}

func TestAReplyWithNoIDSignsNobodyIn(t *testing.T) {
	t.Parallel()
	p := startProduct(t)
	for _, subject := range []string{".account.id", ".account.id | tostring"} {
		s := startSite(t, p, strings.Replace(plainLogin, ".user.id", subject, 1))
		rig.Equal(t, "the status with "+subject, s.guess(rig.Visit(t), "ada", password).Status, http.StatusBadRequest)
		rig.Contains(t, s.Log(), "login.subject finds no user")
	}
}

func TestALoginIsSignedOutWithItsLastHolder(t *testing.T) {
	t.Parallel()
	p := startProduct(t)
	s := startSite(t, p, renewingLogin)
	ada := s.visitor("ada")
	first, second := s.connect(ada), ada.Register(s.url, "Another").SignIn("")
	disconnect := func() rig.Page {
		return ada.Submit(ada.Open(s.url+"/account"), `value="disconnect"`, url.Values{"do": {"disconnect"}})
	}
	disconnect()
	rig.Equal(t, "sign-outs while another assistant holds the login", p.count("logout 200"), 0)
	p.expire() // It is renewed to be signed out.
	rig.Contains(t, disconnect().Body, "Disconnected.")
	rig.Equal(t, "sign-outs", p.count("logout 200"), 1)
	s.mustSignInAgain(first)
	s.mustSignInAgain(second)

	again := s.connect(ada)
	rig.Equal(t, "passwords sent", p.count("login 200"), 2)
	revocation := url.Values{"client_id": {again.ID}, "token": {again.Refresh}}.Encode()
	rig.Do(t, http.MethodPost, s.url+"/oauth/revoke", revocation, "Content-Type", "application/x-www-form-urlencoded").Want(t, http.StatusOK)
	rig.Equal(t, "sign-outs after a token's revocation", p.count("logout 200"), 2)

	last := s.connect(ada)
	output, _ := s.run("mcp", "revoke", "--user", "ada")
	rig.Contains(t, output, "grants 1")
	rig.Equal(t, "sign-outs after mcp revoke", p.count("logout 200"), 3)
	s.mustSignInAgain(last)
}

func TestCheckSignsInWithAPassword(t *testing.T) {
	t.Parallel()
	p := startProduct(t)
	s := startSite(t, p, renewingLogin)
	output, _ := s.run("mcp", "check", "--login", "ada:"+password, "--other-login", "bob:"+password)
	rig.Contains(t, output, "--login works, and belongs to the user ada", "Listed 1 resume, and read 1", "A second user can read none", "pass  public URL")
	rig.Lacks(t, output, "--key", password)

	output, _ = s.run("mcp", "check", "--login", "ada:wrong")
	rig.Contains(t, output, "FAIL  login", refusal)
}

func TestAProductsOwnJWTAsAKey(t *testing.T) {
	t.Parallel()
	p := startProduct(t)
	token := rig.Do(t, http.MethodPost, p.url+"/api/login", fmt.Sprintf(`{"email":"ada","password":%q}`, password)).Get("token").Str
	const keys = "keys:\n  identify: GET me\n  subject: .user.id\n  header: Authorization\n"

	s := startSite(t, p, keys)
	s.with(token).Try("list_resumes", `{}`).Want(t, http.StatusUnauthorized)
	v := rig.Visit(t)
	form := hiddenForm.FindStringSubmatch(v.Open(s.url + "/account").Body)[1]
	posted := v.Do(http.MethodPost, s.url+"/oauth/login", url.Values{"form": {form}, "key": {token}}.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	rig.Contains(t, v.Do(http.MethodGet, posted.Header.Get("Location"), "").Body, "That is a JWT", "did not ask Vitae")
	output, _ := s.run("mcp", "check", "--key", token)
	rig.Contains(t, output, "--key is a JWT", "jwt: true")
	rig.Contains(t, s.Log(), "keys: {jwt: true}")
	rig.Equal(t, "times that the product saw it", p.count("me 200"), 0)

	s = startSite(t, p, keys+"  jwt: true\n")
	s.with(token).Call("list_resumes", `{}`)
	s.with("").RPC("tools/list", "{}", "X-Api-Key", token).Want(t, http.StatusOK)
	v = rig.Visit(t)
	v.Key = token
	s.with(s.connect(v).Access).Call("list_resumes", `{}`)
}
