package sample

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const sessionLife = 7 * 24 * time.Hour

type loginForm struct {
	Next, Email string
	Failed      bool
}

// localPath returns next if it stays on this site, and else the home page.
// Browsers read a backslash as a slash, and drop the control characters that Parse refuses.
func localPath(next string) string {
	path, _, _ := strings.Cut(next, "?")
	if _, err := url.Parse(next); err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		return "/"
	}
	return next
}

func showLogin(c *call) (view, error) { //nolint:unparam // the route table sets the signature
	return view{Template: "login", Title: "Sign in", Data: loginForm{Next: localPath(c.request.FormValue("next"))}}, nil
}

func logIn(c *call) (view, error) {
	r := c.request
	form := loginForm{Next: localPath(r.FormValue("next")), Email: strings.TrimSpace(r.PostFormValue("email")), Failed: true}
	_, err := c.redeem(passwords, strings.TrimSpace(r.PostFormValue("password")))
	if errors.Is(err, errUnauthorized) || err == nil && !strings.EqualFold(c.user.Email, form.Email) {
		return view{Template: "login", Title: "Sign in", Data: form, Status: http.StatusUnauthorized}, nil
	}
	if err != nil {
		return view{}, err
	}
	secret := rand.Text()
	c.setSession(secret, int(sessionLife.Seconds()))
	return view{Location: form.Next}, sessions.put(c, "", hash(secret), credential{Expires: stampOf(time.Now().Add(sessionLife))})
}

func logOut(c *call) (view, error) {
	c.setSession("", -1)
	cookie, err := c.request.Cookie(sessionCookie)
	if err == nil {
		_, err = c.redeem(sessions, cookie.Value)
	}
	if errors.Is(err, http.ErrNoCookie) || errors.Is(err, errUnauthorized) { // Signed out already.
		return view{Location: "/login"}, nil
	}
	return view{Location: "/login"}, cmp.Or(err, sessions.remove(c, hash(cookie.Value)))
}

func (c *call) setSession(secret string, seconds int) {
	cookie := http.Cookie{
		Name: sessionCookie, Value: secret, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: c.request.TLS != nil || c.request.Header.Get("X-Forwarded-Proto") == "https",
	}
	c.header.Add("Set-Cookie", cookie.String())
}

func showKeys(c *call) (view, error) { return keysView(c, "") }

func keysView(c *call, fresh string) (view, error) {
	all, err := keys.list(c, "")
	return view{Template: "keys", Title: "API keys", Data: struct {
		Fresh, Form string
		Keys        []credential
	}{fresh, rand.Text(), all}}, err
}

// addKey derives the key from the form's random value and the session. So a reload or a
// double click shows the same key, although only its hash is stored.
func addKey(c *call) (view, error) {
	key := newKey{Name: cmp.Or(strings.TrimSpace(c.request.PostFormValue("name")), "Unnamed key")}
	if err := inputValidators()["createKey"](must(encode(object{"name": key.Name}))); err != nil {
		return view{}, err
	}
	secret := keyPrefix + hash(must(c.request.Cookie(sessionCookie)).Value, cmp.Or(c.request.PostFormValue("form"), rand.Text()), key.Name)[:32]
	if _, err := once(c, idempotent{secret}, "key", func() (string, error) {
		key, err := storeKey(c, key.Name, secret)
		return key.ID, err
	}); err != nil {
		return view{}, err
	}
	if _, err := keys.get(c, hash(secret)); isMissing(err) { // It has been deleted since.
		return view{Location: "/keys"}, nil
	}
	return keysView(c, secret)
}

func dropKey(c *call) (view, error) {
	_, err := deleteKey(c)
	if isMissing(err) { // A double click.
		err = nil
	}
	return view{Location: "/keys"}, err
}
