package oauth

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/resumegate/resumegate/gateway/secret"
)

// seal returns a value as text that only this key opens, for this purpose.
func seal[T any](key secret.Key, purpose string, value T) string {
	plain, _ := json.Marshal(value) // Only our own plain structs are sealed.
	return base64.RawURLEncoding.EncodeToString(key.Seal(purpose, plain))
}

func unseal[T any](key secret.Key, purpose, text string) (value T, ok bool) {
	sealed, err := base64.RawURLEncoding.Strict().DecodeString(text)
	if err != nil || !urlSafe(text) {
		return value, false
	}
	plain, err := key.Open(purpose, sealed)
	if err != nil {
		return value, false
	}
	ok = json.Unmarshal(plain, &value) == nil
	return value, ok
}

// cookieMark is in the name of each of our cookies.
const cookieMark = "resumegate_"

// cookieName differs between gateways, whose paths may nest and whose ports
// cookies ignore.
func (s *Server) cookieName(name string) string {
	name = cookieMark + name + "_" + secret.Hash(s.issuer)[:8]
	if s.o.URL.Scheme == "https" {
		return "__Secure-" + name
	}
	return name
}

func (s *Server) cookie(r *http.Request, name string) string {
	if cookie, err := r.Cookie(s.cookieName(name)); err == nil {
		return cookie.Value
	}
	return ""
}

// setCookie sets a cookie for the gateway's path, or deletes it if value is "".
// A life of zero is until the browser closes.
func (s *Server) setCookie(w http.ResponseWriter, name, value string, life time.Duration) {
	// Lax, since users arrive here from the client's site.
	cookie := &http.Cookie{
		Name: s.cookieName(name), Value: value, Path: s.base + "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: s.o.URL.Scheme == "https", SameSite: http.SameSiteLaxMode,
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(w, cookie)
}

// foreignCookies returns a request's cookies without any gateway's own. The
// rest keep their bytes, which net/http's parser would not always do.
func foreignCookies(r *http.Request) string {
	var kept []string
	for pair := range strings.SplitSeq(strings.Join(r.Header.Values("Cookie"), ";"), ";") {
		pair = strings.TrimSpace(pair)
		if pair != "" && !strings.HasPrefix(strings.TrimPrefix(pair, "__Secure-"), cookieMark) {
			kept = append(kept, pair)
		}
	}
	return strings.Join(kept, "; ")
}

const formCookie = "form"

// form is the hidden field of each of our forms. It opens only beside the
// cookie of the browser that was shown the page, which defeats forged posts.
type form struct {
	// User is whom the page was shown to, if anyone.
	User string `json:"u,omitempty"`
	// Page is the page's path below the gateway's URL, with its query.
	Page    string    `json:"p"`
	Expires time.Time `json:"e"`
}

// newForm returns the hidden field for a page.
func (s *Server) newForm(w http.ResponseWriter, r *http.Request, user, page string) string {
	browser := s.cookie(r, formCookie)
	if len(browser) != secretLength {
		browser = secret.Token("")
		s.setCookie(w, formCookie, browser, 0)
	}
	return seal(s.o.Secret, s.issuer+" form "+browser, form{user, page, s.now().Add(formLife)})
}

// readForm checks that a post came from a page of ours, in this browser.
func (s *Server) readForm(r *http.Request) (form, error) {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	if origin != "" && origin != s.origin || site == "cross-site" || site == "same-site" {
		return form{}, refuse(http.StatusForbidden, "invalid_request", "This form was not sent from %s, so nothing was changed.", s.origin)
	}
	values, err := postedForm(r)
	if err != nil {
		return form{}, err
	}
	f, ok := unseal[form](s.o.Secret, s.issuer+" form "+s.cookie(r, formCookie), values.Get("form"))
	if !ok {
		return f, refuse(http.StatusForbidden, "invalid_request",
			"This form was not made for this browser, so nothing was changed. Allow cookies for this site, then go back and reload the page.")
	}
	if expired(f.Expires, s.now()) {
		return f, s.stale(f, "This page was open for too long, so nothing was changed.")
	}
	return f, nil
}

// stale refuses a form that only needs to be shown afresh.
func (s *Server) stale(f form, why string) error {
	return refuse(http.StatusForbidden, "invalid_request", "%s", why).titled("Please try again").offering("Start again", s.url(f.Page))
}

// url returns the public URL of a path below the gateway's.
func (s *Server) url(path string) string { return s.origin + s.base + path }
