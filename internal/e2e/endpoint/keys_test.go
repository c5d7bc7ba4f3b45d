package endpoint

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

func TestEveryRejectedCredentialGetsTheSame401(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	key := d.Product.Users[0].Key
	challenge := `Bearer resource_metadata="` + d.Origin + `/.well-known/oauth-protected-resource/mcp", scope="resumes:read resumes:write"`
	for _, headers := range [][]string{
		nil,
		{"Authorization", "Bearer sample_wrong"},
		{"Authorization", "Bearer rg_wrong"},
		{"Authorization", "Bearer eyJhbGciOiJub25lIn0.e30."},
		{"Authorization", "Basic " + key},
		{"x-api-key", "sample_wrong"},
		{"Cookie", "x-api-key=" + key},
	} {
		reply := rig.Do(t, http.MethodPost, d.URL, ping, headers...)
		rig.Equal(t, fmt.Sprint(headers), fmt.Sprint(reply, reply.Header["Www-Authenticate"]), "401 "+unauthorized+" ["+challenge+"]")
	}
	rig.Equal(t, "a bad bearer beside a good key", rig.Do(t, http.MethodPost, d.URL, ping, "Authorization", "Bearer sample_wrong", "x-api-key", key).Status, http.StatusOK)
	rig.Contains(t, d.Log(), `"outcome":"unauthorized","reason":`)
	rig.Lacks(t, d.Log(), key, "sample_wrong")

	metadata := rig.Do(t, http.MethodGet, d.Origin+"/.well-known/oauth-protected-resource/mcp", "")
	rig.Equal(t, "resource", metadata.Get("resource").Str, d.URL)
	rig.Equal(t, "root form", rig.Do(t, http.MethodGet, d.Origin+"/.well-known/oauth-protected-resource", "").Body, metadata.Body)
}

func TestADeletedKeyFailsOnTheVeryNextRequest(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	var deleted sync.Map
	d.Product.Intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if _, gone := deleted.Load(r.Header.Get("x-api-key")); gone {
			r.Header.Set("x-api-key", "sample_deleted")
		}
		return false
	}))
	call := func(tool, arguments string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments + `}}`
	}
	for i, body := range []string{
		ping,
		"[" + ping + "]",
		"not JSON",
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`,
		`{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"resume://_meta/schema"}}`,
		call("list_resumes", "{}"),
		call("get_resume_schema", "{}"),
		call("get_resume", `{"wrong":1}`),
		call("download_resume_pdf", `{"id":"x"}`),
		call("no_such_tool", "{}"),
	} {
		user, err := d.Product.AddUser(fmt.Sprintf("user%d@example.com", i))
		if err != nil {
			t.Fatal(err)
		}
		client := rig.Client{T: t, URL: d.URL, Bearer: user.Key}
		rig.Equal(t, "before", client.Post(ping).Status, http.StatusOK)
		deleted.Store(user.Key, true)
		rig.Equal(t, body, client.Post(body).String(), "401 "+unauthorized)
	}
}

func TestAToolCallCostsOneUpstreamRequest(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	client, id := d.As(0), d.Product.FirstResume()
	client.Post(ping)
	d.Product.Intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		rig.Equal(t, "cookie", r.Header.Get("Cookie"), "")
		return false
	}))
	for _, params := range []string{
		`{"name":"get_resume","arguments":{"id":%q}}`,
		`{"name":"patch_resume","arguments":{"id":%q,"operations":[{"op":"remove","path":"/content/skills/0"}]}}`,
		`{"name":"list_resume_versions","arguments":{"id":%q}}`,
	} {
		before := d.Product.Requests.Load()
		reply := client.RPC("tools/call", fmt.Sprintf(params, id), "Cookie", "session=1")
		rig.Equal(t, reply.String(), reply.Succeeded(), true)
		rig.Equal(t, "requests for "+params, d.Product.Requests.Load()-before, 1)
	}
}

func TestAnotherUsersIDReadsAsMissing(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	id := d.Product.FirstResume()
	d.As(0).Call("get_resume", `{"id":%q}`, id)
	for tool, arguments := range map[string]string{
		"get_resume":    `{"id":%q}`,
		"delete_resume": `{"id":%q}`,
		"patch_resume":  `{"id":%q,"operations":[{"op":"replace","path":"/coverLetter","value":"x"}]}`,
	} {
		rig.Equal(t, tool, d.As(1).Fail(tool, arguments, id), strings.ReplaceAll(d.As(1).Fail(tool, arguments, "absent"), "absent", id))
	}
}

func TestAnOutageIsNever401(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	d.As(0).Post(ping)
	d.Product.Intercept.Store(new(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusBadGateway)
		return true
	}))
	rig.Equal(t, "a known key", d.As(0).Post(ping).Status, http.StatusServiceUnavailable)
	rig.Equal(t, "a new key", d.As(1).Post(ping).Status, http.StatusServiceUnavailable)
	d.Product.Intercept.Store(nil)
	rig.Equal(t, "afterwards", d.As(1).Post(ping).Status, http.StatusOK)
}

func TestFiftyConcurrentAppendsAllSurvive(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	id := d.As(0).Call("create_resume", `{"name":"Busy"}`).Get("id").Str
	var writers sync.WaitGroup
	for i := range 50 {
		writers.Go(func() {
			reply := d.As(0).Try("patch_resume", `{"id":%q,"operations":[{"op":"add","path":"/content/skills/-","value":{"name":"skill %d"}}]}`, id, i)
			rig.Equal(t, reply.String(), reply.Succeeded(), true)
		})
	}
	writers.Wait()
	stored := d.REST(0, http.MethodGet, "/resumes/"+id, "").Get("data.content.skills.#.name")
	rig.Equal(t, "skills", len(stored.Array()), 50)
	for i := range 50 {
		rig.Contains(t, stored.Raw, fmt.Sprintf(`"skill %d"`, i))
	}
}

func TestAnIndexIsNotTrustedAfterAReorderOrARestart(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	client, id := d.As(0), d.Product.FirstResume()
	const remove = `{"id":%q,"operations":[{"op":"remove","path":"/content/skills/%s"}]}`
	meant := client.Call("get_resume", `{"id":%q}`, id).Get("data.content.skills.2.id").Str
	d.REST(0, http.MethodPatch, "/resumes/"+id, `{"operations":[{"op":"move","from":"/content/skills/2","path":"/content/skills/0"}]}`)
	rig.Contains(t, client.Fail("patch_resume", remove, id, "2"), meant)
	d.Stop()
	d.Start()
	rig.Contains(t, client.Fail("patch_resume", remove, id, "2"), meant)
	client.Call("patch_resume", remove, id, "@"+meant)
	stored := d.REST(0, http.MethodGet, "/resumes/"+id, "").Get("data.content.skills")
	rig.Equal(t, "skills", len(stored.Array()), 2)
	rig.Lacks(t, stored.Raw, meant)
}
