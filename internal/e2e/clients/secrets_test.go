package clients

import (
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

func TestNoSecretIsStoredOrLogged(t *testing.T) {
	t.Parallel()
	for _, login := range []string{"api_key", "session"} {
		t.Run(login, func(t *testing.T) {
			t.Parallel()
			d := sampletest.Deploy(t, "store bolt gateway.db\noauth server {\nlogin "+login+"\n}")
			d.Stop()
			// With a block, calls go through Caddy's proxy handler, which logs them.
			withBlock := strings.Replace(readFile(filepath.Join(d.Dir, "Caddyfile")), d.Product.API, d.Product.API+" {\nlb_policy first\n}", 1)
			d.Write("Caddyfile", strings.Replace(withBlock, "{\n", "{\ndebug\n", 1))
			d.Start()
			var upstreamKeys sync.Map
			d.Product.Intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
				if key := r.Header.Get("x-api-key"); key != "" {
					upstreamKeys.Store(key, true)
				}
				return false
			}))

			browser := d.Product.VisitByKey(0)
			if login == "session" {
				browser = d.Product.VisitByPassword(0)
			}
			secrets := useEverything(t, d, browser)
			for key := range upstreamKeys.Range {
				secrets[fmt.Sprint("product key ", len(secrets))] = key.(string)
			}
			rig.Do(t, http.MethodGet, d.Origin+"/login", "")
			d.Stop()

			// The search would mean nothing in files that had recorded nothing.
			rig.Contains(t, d.Log(), "upstream roundtrip", `"logger":"http.log.access`, "patch_resume")
			rig.Contains(t, readFile(filepath.Join(d.Dir, "gateway.db")), "resume.updated", "/baseline/", "/undo/")
			rig.Search(t, d.Dir, secrets)
		})
	}
}

// useEverything goes through a whole flow, and returns what must stay secret, by name.
func useEverything(t *testing.T, d *sampletest.Deployment, v *rig.Visitor) map[string]string {
	user, id := d.Product.Users[0], resumeID(d)
	registered := rig.Do(t, http.MethodPost, d.URL+"/oauth/register",
		`{"client_name":"Example Assistant","redirect_uris":["`+rig.Callback+`"],"token_endpoint_auth_method":"client_secret_basic"}`)
	app := oauth2.Config{
		ClientID: registered.Get("client_id").Str, ClientSecret: registered.Get("client_secret").Str, RedirectURL: rig.Callback,
		Endpoint: oauth2.Endpoint{AuthURL: d.URL + "/oauth/authorize", TokenURL: d.URL + "/oauth/token"},
	}
	verifier, scopes := oauth2.GenerateVerifier(), []string{"resumes:read", "resumes:write"}
	code := v.Allow(app.AuthCodeURL("state", oauth2.S256ChallengeOption(verifier)), scopes...)
	first, err := app.Exchange(t.Context(), code, oauth2.VerifierOption(verifier))
	if err != nil {
		t.Fatal(err)
	}
	second, err := app.TokenSource(t.Context(), &oauth2.Token{RefreshToken: first.RefreshToken}).Token()
	if err != nil {
		t.Fatal(err)
	}
	scoped := v.NewKey(d.URL, scopes...)
	secrets := map[string]string{
		"client secret": app.ClientSecret, "verifier": verifier, "code": code, "scoped key": scoped, "password": user.Password,
		"first access token": first.AccessToken, "first refresh token": first.RefreshToken,
		"second access token": second.AccessToken, "second refresh token": second.RefreshToken,
		"stored text": "idempotent retries", "written text": "Tamer of Quokkas", "refused text": "Juggler of Narwhals",
		"resume's name": "Curriculum Axolotl", "tag": "pangolin-wrangling",
	}
	for _, cookie := range v.Cookies(d.URL + "/account") {
		secrets["cookie "+cookie.Name] = cookie.Value
	}
	for name, bearer := range map[string]string{"token": second.AccessToken, "scoped key": scoped, "product key": user.Key} {
		c := rig.Client{T: t, URL: d.URL, Bearer: bearer}
		rig.Contains(t, c.Call("get_resume", byID(id)).Raw, secrets["stored text"])
		patched := c.Call("patch_resume", setHeadline(id, secrets["written text"]+" by "+name))
		removed := c.Call("patch_resume", `{"id":%q,"base":%q,"operations":[{"op":"replace","path":"/content/experiences","value":[]}]}`, id, patched.Get("base").Str)
		secrets["undo of the "+name] = patched.Get("undo").Str
		secrets["redo of the "+name] = c.Call("undo_resume_edit", `{"id":%q,"undo":[%q]}`, id, removed.Get("undo").Str).Get("undo").Str
		c.Fail("patch_resume", `{"id":%q,"operations":[{"op":"replace","path":%q,"value":[%q]}]}`, id, headlinePath, secrets["refused text"])
		c.Call("update_resume", `{"id":%q,"name":%q,"tags":[%q]}`, id, secrets["resume's name"], secrets["tag"])
		c.Call("list_resumes", `{"tags":[%q]}`, secrets["tag"])
		link := c.Call("download_resume_pdf", byID(id)).Get("url").Str
		rig.Contains(t, rig.Do(t, http.MethodGet, link, "").Body, "%PDF")
		secrets["link of the "+name] = path.Base(link)
		rig.Contains(t, rig.Do(t, http.MethodGet, d.URL+"/events", "", "Authorization", "Bearer "+bearer).Body, "resume.updated")
	}
	secrets["wrong key"] = "sample_MISTYPEDMISTYPEDMISTYPED"
	for key, status := range map[string]int{user.Key: http.StatusOK, secrets["wrong key"]: http.StatusUnauthorized} {
		rig.Equal(t, "by x-api-key", rig.Client{T: t, URL: d.URL}.RPC("tools/list", "{}", "x-api-key", key).Status, status)
	}
	return secrets
}
