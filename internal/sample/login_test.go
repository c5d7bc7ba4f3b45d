package sample

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
)

func (c client) credentials() string {
	return url.Values{"email": {c.Email}, "password": {c.Password}}.Encode()
}

// signIn returns the same user in a browser: with a session, and no key.
func (c client) signIn() client {
	c.t.Helper()
	browser := c.with(keyHeader, "")
	cookie, _, _ := strings.Cut(browser.post(303, "/login", c.credentials()).header.Get("Set-Cookie"), ";")
	return browser.with("Cookie", cookie)
}

func TestLoginReturnsOnlyToThisSite(t *testing.T) {
	alex, _ := seeded(t)
	for next, want := range map[string]string{
		"/connect?redirect_uri=https%3A%2F%2Fexample.org%2F&state=a//b": "/connect?redirect_uri=https%3A%2F%2Fexample.org%2F&state=a//b",
		"": "/", "https://example.org/": "/", "//example.org": "/", `/\example.org`: "/", "/\t/example.org": "/", `/a/../\example.org`: "/",
		"/.//example.org": "/example.org", "javascript:alert(1)": "/",
	} {
		if got := alex.post(303, "/login", alex.credentials()+"&next="+url.QueryEscape(next)).header.Get("Location"); got != want {
			t.Errorf("next=%q led to %q, want %q", next, got, want)
		}
	}
	stranger := alex.with(keyHeader, "")
	if got := stranger.do("GET", "/keys?a=1", nil).header.Get("Location"); got != "/login?next=%2Fkeys%3Fa%3D1" {
		t.Errorf("a stranger is sent to %q", got)
	}
	stranger.shows("/login?next=/keys", `name="next" value="/keys"`)
}

func TestOnlyThePasswordSignsIn(t *testing.T) {
	alex, sam := seeded(t)
	for _, password := range []string{"", "wrong", alex.Key, sam.Password} {
		guess := alex
		guess.Password = password
		if got := guess.post(401, "/login", guess.credentials()); got.header.Get("Set-Cookie") != "" {
			t.Errorf("the password %q got a session", password)
		}
	}
	alex.with("Sec-Fetch-Site", "cross-site").post(403, "/login", alex.credentials())
	browser := alex.signIn()
	browser.post(303, "/logout", "")
	browser.post(303, "/logout", "")
	browser.refused("401 UNAUTHORIZED", "getMe")
}

func TestKeysPageShowsAKeyOnce(t *testing.T) {
	alex, _ := seeded(t)
	browser := alex.signIn()
	page := browser.post(200, "/keys", "name=<i>CI").body
	key := regexp.MustCompile(keyPrefix + `\w+`).FindString(page)
	alex.with(keyHeader, key).ok("getMe")
	if strings.Contains(browser.shows("/keys", "&lt;i&gt;CI", "last used"), key) {
		t.Error("the key is shown again")
	}
	browser.post(303, keyDeletion.FindString(page), "")
	alex.with(keyHeader, key).refused("401 UNAUTHORIZED", "getMe")
}

var keyDeletion = regexp.MustCompile(`/keys/\w+/delete`)

func TestOneFormMakesOneKey(t *testing.T) {
	alex, _ := seeded(t)
	browser := alex.signIn()
	newForm := func() string {
		return "name=CI&form=" + regexp.MustCompile(`name="form" value="(\w+)"`).FindStringSubmatch(browser.shows("/keys"))[1]
	}
	form, shown := newForm(), regexp.MustCompile(keyPrefix+`\w+`).FindString
	key, reloaded := shown(browser.post(200, "/keys", form).body), browser.post(200, "/keys", form).body
	if shown(reloaded) != key || len(keyDeletion.FindAllString(reloaded, -1)) != 2 {
		t.Errorf("a reload must show %s again, beside the starter key only:\n%s", key, reloaded)
	}
	browser.post(303, keyDeletion.FindString(reloaded), "")
	browser.post(303, keyDeletion.FindString(reloaded), "")
	browser.post(303, "/keys", form)
	alex.with(keyHeader, key).refused("401 UNAUTHORIZED", "getMe")
	alex.with(keyHeader, shown(browser.post(200, "/keys", newForm()).body)).ok("getMe")
}
