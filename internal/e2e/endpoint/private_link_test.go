package endpoint

import (
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// deployPrivateLinks starts a deployment whose download links are private.
func deployPrivateLinks(t *testing.T, settings string) *sampletest.Deployment {
	profile := filepath.Join(t.TempDir(), "private.yaml")
	if err := os.WriteFile(profile, []byte("extends: standard\ntools:\n  download_resume_pdf: {private: true}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return sampletest.Deploy(t, "profile "+profile+"\n"+settings)
}

func privateLink(t *testing.T, d *sampletest.Deployment, bearer string) string {
	return rig.Client{T: t, URL: d.URL, Bearer: bearer}.Call("download_resume_pdf", `{"id":%q}`, d.Product.FirstResume()).Get("url").Str
}

func inBrowser(v *rig.Visitor) *rig.Visitor {
	v.Headers = []string{"Accept", "text/html"}
	return v
}

func isPDF(reply rig.Reply) bool { return strings.HasPrefix(reply.Body, "%PDF-") }

var notYou = regexp.MustCompile(`href="([^"]*)">Not you`)

func TestOnlyItsOwnerSignsInToAPrivateLink(t *testing.T) {
	t.Parallel()
	for login, visit := range map[string]func(*sampletest.Product, int) *rig.Visitor{
		"api_key": (*sampletest.Product).VisitByKey, "session": (*sampletest.Product).VisitByPassword,
	} {
		t.Run(login, func(t *testing.T) {
			t.Parallel()
			d := deployPrivateLinks(t, "oauth server {\nlogin "+login+"\n}")
			link := privateLink(t, d, visit(d.Product, 0).Register(d.URL, "Assistant").SignIn("").Access)
			rig.Equal(t, "a program with no credential", rig.Do(t, http.MethodGet, link, "").Status, http.StatusUnauthorized)
			rig.Equal(t, "a posted key", rig.Do(t, http.MethodPost, link, "key="+d.Product.Users[0].Key).Status, http.StatusUnauthorized)
			rig.Contains(t, inBrowser(rig.Visit(t)).Open(link).Body, "Sign in")

			other := inBrowser(visit(d.Product, 1))
			other.Open(d.URL + "/account")
			refused := other.Do(http.MethodGet, link, "").Want(t, http.StatusForbidden)
			rig.Contains(t, refused.Body, d.Product.Users[1].Email, "another")
			rig.Lacks(t, refused.Body, d.Product.Users[0].Email)
			if login == "session" {
				switching := other.Open(d.Origin + html.UnescapeString(notYou.FindStringSubmatch(refused.Body)[1]))
				rig.Contains(t, switching.Body, "Use another", strings.TrimPrefix(link, d.Origin))
			}

			rig.Equal(t, "the owner gets the file", isPDF(inBrowser(visit(d.Product, 0)).Open(link).Reply), true)
		})
	}
}

func TestAProductKeysPrivateLinkAsksForAKey(t *testing.T) {
	t.Parallel()
	d := deployPrivateLinks(t, "oauth off")
	link := privateLink(t, d, d.Product.Users[0].Key)
	rig.Contains(t, inBrowser(rig.Visit(t)).Do(http.MethodGet, link, "").Want(t, http.StatusUnauthorized).Body, `name="key"`, `action="`+link+`"`)
	paste := func(key string) rig.Reply {
		return rig.Do(t, http.MethodPost, link, url.Values{"key": {key}}.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	}
	for _, wrong := range []string{"", "sample_wrong", d.Product.Users[1].Key, strings.Repeat("k", 1<<14)} {
		again := paste(wrong).Want(t, http.StatusSeeOther).Header.Get("Location")
		rig.Contains(t, rig.Do(t, http.MethodGet, again, "").Body, "not a working key", `name="key"`)
	}
	rig.Equal(t, "the owner gets the file", isPDF(paste(" "+d.Product.Users[0].Key+"\n")), true)
}

func TestAnIssuersPrivateLinkLeadsToTheProduct(t *testing.T) {
	t.Parallel()
	provider := startProvider(t, providerShapes["keycloak"])
	d := deployPrivateLinks(t, "oauth issuer "+provider.issuer+"\ncredential header X-Service-Key secret")
	d.Product.Intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		r.Header.Set("x-api-key", d.Product.Users[0].Key)
		return false
	}))
	token := provider.sign(provider.accessToken(d.URL, []string{"resumes:read"}))
	link := privateLink(t, d, token)
	shown := inBrowser(rig.Visit(t)).Do(http.MethodGet, link, "").Want(t, http.StatusUnauthorized)
	rig.Contains(t, shown.Body, "Ask that assistant", `href="`+d.Origin+`/"`)
	rig.Equal(t, "the token gets the file", isPDF(rig.Do(t, http.MethodGet, link, "", "Authorization", "Bearer "+token)), true)
}
