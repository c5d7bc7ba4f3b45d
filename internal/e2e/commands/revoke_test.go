package commands

import (
	"net/http"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

func TestRevokeEndsAllThatOneUserHolds(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	// holdings gives a user one of each, and returns a function that counts those that still work.
	holdings := func(user int) func() int {
		own, browser := d.As(user), d.Product.VisitByKey(user)
		token := browser.Register(d.URL, "Test Assistant").SignIn("resumes:read").Access
		key := browser.NewKey(d.URL, "resumes:read")
		link := own.Call("download_resume_pdf", `{"id":%s}`, own.Call("list_resumes", `{}`).Get("resumes.0.id").Raw).Get("url").Str
		// A label of this length is not legal in DNS, so no query is made for it.
		hook := `{"event":"resume.deleted","target_url":"https://` + strings.Repeat("a", 64) + `.invalid/"}`
		rig.Do(t, "POST", d.URL+"/hooks", hook, "X-Api-Key", own.Bearer)
		return func() (working int) {
			for _, works := range []bool{
				rig.Client{T: t, URL: d.URL, Bearer: token}.Try("list_resumes", `{}`).Succeeded(),
				rig.Client{T: t, URL: d.URL, Bearer: key}.Try("list_resumes", `{}`).Succeeded(),
				rig.Do(t, "GET", link, "").Status == http.StatusOK,
				strings.Contains(rig.Do(t, "GET", d.URL+"/hooks", "", "X-Api-Key", own.Bearer).Body, "hook_"),
			} {
				if works {
					working++
				}
			}
			return working
		}
	}
	first, second := holdings(0), holdings(1)
	rig.Equal(t, "what works at first", first(), 4)
	user := d.REST(0, "GET", "/me", "").Get("id").Str

	d.Reload()
	d.Env = []string{"CADDY_ADMIN=" + need.FreeAddress(t)}
	mcp(t, d.Caddy, "revoke", "--user", user).fails("admin API at", "--address")
	ended := mcp(t, d.Caddy, "revoke", "--user", user, "--config", "Caddyfile").prints("Ended at " + d.URL + ": grants 1, keys 1, links 1, hooks 1.")
	rig.Equal(t, "standard error", ended.errors, "")
	rig.Equal(t, "what the user has left", first(), 0)
	rig.Equal(t, "what another user has left", second(), 4)
	mcp(t, d.Caddy, "revoke", "--user", user, "--address", d.Admin).prints(`The user "` + user + `" held no grant, key, link or hook.`)
}

func TestRevokeSaysWhenItCannot(t *testing.T) {
	t.Parallel()
	caddy := rig.Serve(t, "respond hello")
	mcp(t, caddy, "revoke").fails("give --user")
	mcp(t, caddy, "revoke", "--user", "u").fails("the running config has no mcp_gateway")
	route := "http://" + caddy.Admin + "/mcp_gateway/revoke"
	rig.Equal(t, "a GET", rig.Do(t, "GET", route, "").Status, http.StatusMethodNotAllowed)
	rig.Equal(t, "no user", rig.Do(t, "POST", route, `{"id":"u"}`).Status, http.StatusBadRequest)

	caddy.Configure(block(serve(t, http.NotFound), "store bolt "+caddy.Write("notes.txt", "This is no store.")))
	caddy.Reload()
	mcp(t, caddy, "revoke", "--user", "u").fails("some may be left", "notes.txt")
}
