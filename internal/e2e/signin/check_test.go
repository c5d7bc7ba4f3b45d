package signin

import (
	"net/http"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// check runs `mcp check`, and wants it to pass or fail with these parts in its output.
func check(t *testing.T, caddy *rig.Caddy, passes bool, flags []string, parts ...string) string {
	t.Helper()
	output, err := caddy.Command(append([]string{"mcp", "check"}, flags...)...).CombinedOutput()
	if (err == nil) != passes {
		t.Errorf("mcp check ended with %v:\n%s", err, output)
	}
	rig.Contains(t, string(output), parts...)
	return string(output)
}

var provesWrites = []string{"pass  patch", "pass  stale", "pass  undo", "pass  delete"}

func TestCheckSignsInWithABrowsersCookie(t *testing.T) {
	t.Parallel()
	for _, habit := range []sampletest.Habit{sampletest.Rolling, sampletest.Fixed, sampletest.Reissued} {
		site := sampletest.StartCookieSite(t, habit)
		d := site.Deploy(sampletest.BrowserLogin, "")
		cookie := func(user int) (header string) {
			browser := site.VisitByPassword(user)
			browser.Register(d.URL, "Assistant").SignIn("")
			for _, each := range browser.Cookies(d.Origin) {
				header += each.String() + "; "
			}
			return "Cookie: " + header
		}
		check(t, d.Caddy, false, nil, "A made-up cookie is refused", "FAIL  read", "Run this with --cookie")
		check(t, d.Caddy, false, []string{"--cookie", "session=old"}, "FAIL  login")
		output := check(t, d.Caddy, true, []string{"--write", "--cookie", cookie(0), "--other-cookie", cookie(1)}, append(provesWrites, " 0 skipped")...)
		for _, secret := range site.Secrets() {
			rig.Lacks(t, output, secret)
		}
		rig.Equal(t, "the browsers' sessions", site.Sessions(), 2)
	}
}

func TestCheckWritesWithAPasswordAndSignsOut(t *testing.T) {
	t.Parallel()
	site := sampletest.StartCookieSite(t, sampletest.Fixed)
	d := site.Deploy(cookiePassword, "")
	check(t, d.Caddy, false, nil, "FAIL  read", "Run this with --login")
	check(t, d.Caddy, true, []string{"--write", "--login", site.Users[0].Email + ":" + site.Users[0].Password}, provesWrites...)
	rig.Equal(t, "sessions", site.Sessions(), 0)
}

func TestCheckNamesTheLoginSettingAtFault(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ right, wrong, says string }{
		{"GET /auth/session", "GET /api/v1/nothing/here", "Fix: Correct identify or subject in login"},
		{"subject: .id", "subject: .nobody", "Fix: Correct identify or subject in login"},
		{"cookies: [session, refresh]", "cookies: [sid]", "login.cookies looks"},
	} {
		site := sampletest.StartCookieSite(t, sampletest.Fixed)
		d := site.Deploy(strings.Replace(cookiePassword, c.right, c.wrong, 1), "")
		check(t, d.Caddy, false, []string{"--login", site.Users[0].Email + ":" + site.Users[0].Password}, "FAIL  login", c.says)
	}
}

func TestCheckWritesToAnUnguardedProductWithNoAccounts(t *testing.T) {
	t.Parallel()
	product, caddy := sampletest.Start(t), rig.New(t)
	caddy.Env = []string{"RESUMEGATE_PASSWORD=" + password}
	caddy.Write("mine.yaml", "extends: standard\nkeys: null\nsession: null\nlogin: {type: none, headers: {x-api-key: "+product.Users[0].Key+"}}\n"+
		"documents: {resume: {write: !replace {operation: updateResume, document: /data}}}")
	caddy.Configure("mcp_gateway {$SITE}/mcp {\nupstream " + product.API + "\nprofile mine.yaml\n}\nreverse_proxy " + product.Address)
	caddy.Start()
	check(t, caddy, true, []string{"--write"}, append(provesWrites, "pass  guard", "no guard to try")...)

	p := startProduct(t)
	s := newSite(t, p, plainLogin)
	s.configure(p, "", "reverse_proxy "+p.url)
	s.Start()
	check(t, s.Caddy, true, []string{"--write", "--login", "ada:" + password}, "pass  guard", "cannot create a resume", "Nothing is written")
	rig.Equal(t, "writes", p.count("write 200"), 0)
}

func TestCheckActsWithTheProvidersToken(t *testing.T) {
	t.Parallel()
	p := startIdentityServer(t, "{type: provider, identify: GET me, subject: .id}", "")
	p.change(func() { p.access["live-token"] = true })
	check(t, p.Caddy, false, nil, "pass  provider", "FAIL  read", "Run this with --token")
	check(t, p.Caddy, false, []string{"--token", "ended"}, "FAIL  login")
	rig.Lacks(t, check(t, p.Caddy, true, []string{"--write", "--token", "Bearer live-token"}, provesWrites...), "live-token")

	p = startIdentityServer(t, "{type: provider}", "")
	check(t, p.Caddy, false, []string{"--token", "ended"}, "FAIL  read", "does not take what the gateway sends")
}

func TestCheckTriesTheConfiguredCredential(t *testing.T) {
	t.Parallel()
	provider := startIdentityServer(t, "{type: provider}", "").issuer
	oidc := "oauth server {\nlogin oidc " + provider + " {\nclient_id gateway\n}\n}"
	for signIn, flag := range map[string]string{oidc: "--user", "oauth issuer " + provider: "--token"} {
		d := sampletest.Deploy(t, signIn+"\ncredential header X-Service-Key service-secret")
		d.Product.Intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("X-Service-Key") == "service-secret" && r.Header.Get("X-Forwarded-User") == "first" {
				r.Header.Set("x-api-key", d.Product.Users[0].Key)
			}
			return false
		}))
		check(t, d.Caddy, false, nil, "Run this with "+flag)
		check(t, d.Caddy, true, []string{"--write", "--user", "first"}, provesWrites...)
		// A key that works must not hide a credential that does not.
		check(t, d.Caddy, false, []string{"--user", "unknown", "--key", d.Product.Users[0].Key}, "FAIL  read")
		if flag == "--token" {
			check(t, d.Caddy, false, []string{"--token", "a.b.c"}, "FAIL  login")
		}
	}
	d := sampletest.Deploy(t, strings.Replace(oidc, provider, provider+"/wrong", 1)+"\ncredential header X-Service-Key service-secret")
	check(t, d.Caddy, false, nil, "FAIL  provider")
}
