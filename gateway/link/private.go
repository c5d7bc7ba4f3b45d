package link

import (
	"embed"
	"errors"
	"net/http"
	"path"
	"strings"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/page"
)

const (
	// wrongKeyParameter shows the key form again, after a key that does not open the link.
	wrongKeyParameter = "wrong-key"
	maxForm           = 8 << 10
)

var (
	//go:embed *.html
	templates embed.FS
	keyPage   = page.Parse(templates, "key.html")
)

// admit reports whether a request may open a private link. If not, it has been answered.
//
// A program sends the credential that made the link. A browser cannot, so there
// the link's owner shows who they are in the way that this credential was got:
// they sign in to the built-in server, or paste a product key.
func (l *Links) admit(w http.ResponseWriter, r *http.Request, to target) bool {
	hasKeys, inBrowser := l.options.Auth.Keys != nil, page.Wanted(r)
	if to.Kind == auth.KindKey && hasKeys && r.Method == http.MethodPost {
		return l.admitByKey(w, r, to)
	}
	opener, err := l.options.Auth.Authenticate(r.Context(), r.Header, auth.Address(r))
	switch {
	case err == nil && opener.Credential == to.Opener:
		return true
	case err != nil && !errors.Is(err, auth.ErrRejected):
		l.refuse(w, err)
		return false
	case inBrowser && to.Kind == auth.KindOwn && l.options.RequireUser != nil:
		return l.options.RequireUser(w, r, to.User, "/"+Section+"/"+path.Base(r.URL.Path))
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	if to.Kind == auth.KindKey && hasKeys {
		keyPage.Write(w, http.StatusUnauthorized, l.options.Site, struct {
			Product, Action string
			Wrong           bool
		}{l.options.Site.Name, l.addressOf(path.Base(r.URL.Path)), r.URL.Query().Has(wrongKeyParameter)})
		return false
	}
	// The gateway is no client of the operator's issuer, and so cannot sign a browser in there.
	l.options.Site.WriteMessage(w, http.StatusUnauthorized, page.Message{
		Title:  "This link is private",
		Text:   "It opens only for the assistant that made it. Ask that assistant to fetch the file, or download it in " + l.options.Site.Name + " itself.",
		Button: page.Button{Label: "Go to " + l.options.Site.Name, Link: page.Origin(l.options.URL) + "/"},
	})
	return false
}

// admitByKey takes the key form. Any live product key of the link's owner will
// do, since it could fetch the file from the product itself.
func (l *Links) admitByKey(w http.ResponseWriter, r *http.Request, to target) bool {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	owner, err := l.options.Auth.Keys.Verify(r.Context(), strings.TrimSpace(r.PostFormValue("key")), auth.Address(r))
	switch {
	case err == nil && owner.User == to.User:
		return true
	case err == nil, errors.Is(err, auth.ErrRejected):
		redirect(w, r, l.addressOf(path.Base(r.URL.Path))+"?"+wrongKeyParameter)
	default:
		l.refuse(w, err)
	}
	return false
}
