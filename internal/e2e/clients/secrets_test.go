package clients

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// visitor goes through pages without a browser. It stops at a redirect to the app.
type visitor struct {
	t *testing.T
	*http.Client
	page string
	// location is where it was last sent.
	location *url.URL
}

const appCallback = "http://127.0.0.1/callback"

func newVisitor(t *testing.T) *visitor {
	jar, _ := cookiejar.New(nil) // It cannot fail.
	v := &visitor{t: t}
	v.Client = &http.Client{Jar: jar, CheckRedirect: func(r *http.Request, _ []*http.Request) error {
		if v.location = r.URL; strings.HasPrefix(r.URL.String(), appCallback) {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	return v
}

func (v *visitor) show(response *http.Response, err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if v.page, v.location = string(body), cmp.Or(v.location, response.Request.URL); err != nil || response.StatusCode >= http.StatusBadRequest {
		v.t.Fatalf("%s: %d %v %s", response.Request.URL, response.StatusCode, err, body)
	}
}

func (v *visitor) open(address string) {
	v.t.Helper()
	v.location = nil
	v.show(v.Get(address)) //nolint:bodyclose // show does.
}

var (
	formAction  = regexp.MustCompile(`<form [^>]*action="([^"]*)"`)
	hiddenField = regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`)
	newKey      = regexp.MustCompile(`id="new-key">([^<]+)`)
)

// submit posts the form that holds the marker, with these fields beside its hidden ones.
func (v *visitor) submit(marker string, fields url.Values) {
	v.t.Helper()
	for form := range strings.SplitSeq(v.page, "</form>") {
		if action := formAction.FindStringSubmatch(form); action != nil && strings.Contains(form, marker) {
			for _, hidden := range hiddenField.FindAllStringSubmatch(form, -1) {
				fields.Set(hidden[1], html.UnescapeString(hidden[2]))
			}
			target, err := v.location.Parse(html.UnescapeString(action[1]))
			if err != nil {
				v.t.Fatal(err)
			}
			v.show(v.PostForm(target.String(), fields)) //nolint:bodyclose // show does.
			return
		}
	}
	v.t.Fatalf("no form has %s:\n%s", marker, v.page)
}

func TestNoSecretIsStoredOrLogged(t *testing.T) {
	t.Parallel()
	for _, login := range []string{"api_key", "session"} {
		t.Run(login, func(t *testing.T) {
			t.Parallel()
			d := sampletest.Deploy(t, "store bolt gateway.db\noauth server {\nlogin "+login+"\n}")
			d.Stop()
			d.Write("Caddyfile", strings.Replace(readFile(filepath.Join(d.Dir, "Caddyfile")), "{\n", "{\ndebug\n", 1))
			d.Start()
			var upstreamKeys sync.Map
			d.Product.Intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
				if key := r.Header.Get("x-api-key"); key != "" {
					upstreamKeys.Store(key, true)
				}
				return false
			}))

			secrets := useEverything(t, d, login)
			for key := range upstreamKeys.Range {
				secrets[fmt.Sprint("product key ", len(secrets))] = key.(string)
			}
			rig.Do(t, http.MethodGet, d.Origin+"/login", "")
			d.Stop()

			// The search would mean nothing in files that had recorded nothing.
			rig.Contains(t, d.Log(), `"level":"debug"`, `"logger":"http.log.access`, "patch_resume")
			rig.Contains(t, readFile(filepath.Join(d.Dir, "gateway.db")), "resume.updated")
			search(t, d.Dir, secrets)
		})
	}
}

// useEverything goes through a whole flow, and returns what must stay secret, by name.
func useEverything(t *testing.T, d *sampletest.Deployment, login string) map[string]string {
	user, v, id := d.Product.Users[0], newVisitor(t), resumeID(d)
	registered := rig.Do(t, http.MethodPost, d.URL+"/oauth/register",
		`{"client_name":"Example Assistant","redirect_uris":["`+appCallback+`"],"token_endpoint_auth_method":"client_secret_basic"}`)
	app := oauth2.Config{
		ClientID: registered.Get("client_id").Str, ClientSecret: registered.Get("client_secret").Str, RedirectURL: appCallback,
		Endpoint: oauth2.Endpoint{AuthURL: d.URL + "/oauth/authorize", TokenURL: d.URL + "/oauth/token"},
	}
	verifier, scopes := oauth2.GenerateVerifier(), []string{"resumes:read", "resumes:write"}
	v.open(app.AuthCodeURL("state", oauth2.S256ChallengeOption(verifier)))
	if login == "session" {
		v.submit(`name="password"`, url.Values{"email": {user.Email}, "password": {user.Password}})
	} else {
		v.submit(`name="key"`, url.Values{"key": {user.Key}})
	}
	v.submit(`value="allow"`, url.Values{"decision": {"allow"}, "scope": scopes})
	code := v.location.Query().Get("code")
	first, err := app.Exchange(t.Context(), code, oauth2.VerifierOption(verifier))
	if err != nil {
		t.Fatal(err)
	}
	second, err := app.TokenSource(t.Context(), &oauth2.Token{RefreshToken: first.RefreshToken}).Token()
	if err != nil {
		t.Fatal(err)
	}
	v.open(d.URL + "/account")
	v.submit(`value="create-key"`, url.Values{"do": {"create-key"}, "name": {"A script"}, "scope": scopes})
	scoped := newKey.FindStringSubmatch(v.page)
	if scoped == nil {
		t.Fatalf("no new key is shown:\n%s", v.page)
	}
	secrets := map[string]string{
		"client secret": app.ClientSecret, "verifier": verifier, "code": code, "scoped key": scoped[1], "password": user.Password,
		"first access token": first.AccessToken, "first refresh token": first.RefreshToken,
		"second access token": second.AccessToken, "second refresh token": second.RefreshToken,
		"stored text": "idempotent retries", "written text": "Tamer of Quokkas", "refused text": "Juggler of Narwhals",
		"resume's name": "Curriculum Axolotl", "tag": "pangolin-wrangling",
	}
	for _, cookie := range v.Jar.Cookies(v.location) {
		secrets["cookie "+cookie.Name] = cookie.Value
	}
	for name, bearer := range map[string]string{"token": second.AccessToken, "scoped key": scoped[1], "product key": user.Key} {
		c := rig.Client{T: t, URL: d.URL, Bearer: bearer}
		rig.Contains(t, c.Call("get_resume", byID(id)).Raw, secrets["stored text"])
		c.Call("patch_resume", setHeadline(id, secrets["written text"]+" by "+name))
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

// search looks through all that Caddy wrote, for each secret as it is and as JSON, URLs and dumps encode it.
func search(t *testing.T, folder string, secrets map[string]string) {
	t.Helper()
	err := filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content := readFile(file)
		for name, secret := range secrets {
			if len(secret) < 12 {
				t.Fatalf("the %s is too short to search for: %q", name, secret)
			}
			// A token starts with what finds its record. Its end is the secret.
			tail := secret[max(0, len(secret)-24):]
			forms := []string{tail, url.QueryEscape(tail), url.PathEscape(tail), hex.EncodeToString([]byte(tail))}
			for shift := range 3 {
				part := tail[shift:]
				forms = append(forms, base64.StdEncoding.EncodeToString([]byte(part[:len(part)/3*3])))
			}
			for _, form := range forms {
				if i := strings.Index(content, form); i >= 0 {
					t.Errorf("%s holds the %s: %q", entry.Name(), name, content[max(0, i-400):i+len(form)])
					break
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
