package survey

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

// Each way to make a profile in docs/own-product.md must lead to a client that is signed in.
func TestOwnProductWorksAsWritten(t *testing.T) {
	t.Parallel()
	const page = "../../../docs/own-product.md"
	for name, makeProfile := range map[string]func(*testing.T, *rig.Caddy, rig.Manual, *mock){
		"by hand": func(_ *testing.T, caddy *rig.Caddy, manual rig.Manual, _ *mock) {
			caddy.Write("resumes.yaml", manual.Block("yaml", "extends: base"))
		},
		"from a recording": func(t *testing.T, caddy *rig.Caddy, manual rig.Manual, m *mock) {
			recordResumegen(t, m).save(caddy.Dir)
			succeed(t, caddy, manual.Arguments("--har"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, caddy := mockResumegen(t), rig.New(t)
			token := m.issue(ownerEmail, "1|")
			product, _ := url.Parse(m.URL) // It is the test server's own.
			values := []string{"127.0.0.1:3000", product.Host, "http://localhost:8080", caddy.Origin, "$EMAIL", ownerEmail, "$PASSWORD", userPassword}
			manual := rig.ReadManual(t, page, values...)
			caddy.Write("Caddyfile", manual.Block("caddyfile", "mcp_gateway"))
			makeProfile(t, caddy, manual, m)
			caddy.Start()
			rig.Contains(t, succeed(t, caddy, manual.Arguments("mcp check")), "pass  login", "pass  schema", "pass  patch", "pass  undo", "pass  delete")

			gateway, user := caddy.Origin+"/mcp", withPassword(t, ownerEmail)(caddy.Origin)
			scenario{
				id: "1", list: "/experience", field: "company", itemID: "id", item: `{"company":"Fabrikam"}`,
				stored: func() gjson.Result {
					return rig.Do(t, http.MethodGet, m.URL+"/api/resumes/1", "", "Authorization", "Bearer "+token).Get("experience")
				},
			}.edit(t, connect(t, gateway, user))

			manual = rig.ReadManual(t, page, append(values, "$KEY", user.NewKey(gateway, "resumes:read"))...)
			rig.Contains(t, succeed(t, caddy, manual.Arguments("mcp call")), `"title":"Main"`)
		})
	}
}

// recordResumegen takes the steps that the page lists for a recording.
func recordResumegen(t *testing.T, m *mock) *browser {
	b := newBrowser(t, m.URL)
	login := b.do("POST /api/auth/login", `{"email":%q,"password":%q}`, ownerEmail, userPassword)
	b.headers = []string{"Authorization", "Bearer " + login.Get("token").Str}
	b.do("GET /api/auth/me", "")
	b.do("GET /api/resumes", "")
	resume := b.do("GET /api/resumes/1", "").Value().(record)
	resume["summary"] = "Keeps the books."
	b.do("PUT /api/resumes/1", "%s", rawjson.Marshal(resume))
	resume["experience"] = append(resume["experience"].([]any), record{"id": "third", "company": "Litware"})
	b.do("PUT /api/resumes/1", "%s", rawjson.Marshal(resume))
	b.do("DELETE /api/resumes/"+b.do("POST /api/resumes", `{"name":"Spare"}`).Get("id").Raw, "")
	return b
}

// succeed runs a command beside a Caddy, and returns what it printed.
func succeed(t *testing.T, caddy *rig.Caddy, arguments []string) string {
	t.Helper()
	output, err := caddy.Command(arguments...).CombinedOutput()
	if t.Logf("%q:\n%s", arguments, output); err != nil {
		t.Fatal(err)
	}
	return string(output)
}
