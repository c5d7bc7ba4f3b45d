package commands

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

var checkLine = regexp.MustCompile(`(?m)^(pass|FAIL|skip|warn)  (.{10})  `)

// with lists the names of the checks that ended so.
func (o outcome) with(status string) string {
	var names []string
	for _, line := range checkLine.FindAllStringSubmatch(o.out, -1) {
		if line[1] == status {
			names = append(names, strings.TrimSpace(line[2]))
		}
	}
	return strings.Join(names, ", ")
}

// failsOn wants exactly these checks to fail, each with a fix.
func (o outcome) failsOn(names string, parts ...string) outcome {
	o.t.Helper()
	if got := o.exits(1).with("FAIL"); got != names || strings.Count(o.out, "Fix: ") != strings.Count(o.out, "FAIL")+strings.Count(o.out, "\nwarn ") {
		o.t.Errorf("got failures of %q, want %q:\n%s", got, names, o.out)
	}
	rig.Contains(o.t, o.out, parts...)
	return o
}

func TestCheckPassesBesideARunningServer(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	d.As(0).Call("list_resumes", `{}`) // The server now holds its store.
	first, second := d.Product.Users[0].Key, d.Product.Users[1].Key

	all := mcp(t, d.Caddy, "check", "--config", "Caddyfile", "--key", first, "--other-key", second).prints("11 passed, 0 failed, 0 skipped.")
	rig.Equal(t, "passed", all.with("pass"), "upstream, operations, bad key, key, read, isolation, schema, guard, public URL, clients, context")
	rig.Equal(t, "warnings, with no way out of this host", all.with("warn"), "port, client IDs")
	rig.Contains(t, all.out, "the user "+d.REST(0, "GET", "/me", "").Get("id").Str, "and takes --key", "Claude cannot reach "+d.URL, "port 443")
	rig.Equal(t, "standard error", all.errors, "")
	rig.Lacks(t, all.out, first, second)

	rig.Equal(t, "skipped with no key", mcp(t, d.Caddy, "check").failsOn("read", "Run this with --key").with("skip"), "key, isolation, schema, guard")
	d.Env = []string{"RESUMEGATE_KEY=" + first}
	rig.Equal(t, "skipped with one key", mcp(t, d.Caddy, "check").exits(0).with("skip"), "isolation")
	d.Env = append(d.Env, "RESUMEGATE_OTHER_KEY="+second)
	rig.Equal(t, "with keys from the environment", mcp(t, d.Caddy, "check").exits(0).with("pass"), all.with("pass"))
	rig.Lacks(t, mcp(t, d.Caddy, "check", "--help").prints("RESUMEGATE_KEY").out, first, second)

	d.Configure(block(d.Product.API, "oauth server {\nclient_documents off\n}"))
	d.Reload()
	rig.Lacks(t, mcp(t, d.Caddy, "check").exits(0).out, "client IDs")
}

func TestCheckWithNoServerChangesNothing(t *testing.T) {
	t.Parallel()
	api := startFolio(t)
	var deliveries atomic.Int32
	receiver := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		deliveries.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	caddy := api.configure(t)
	caddy.Configure("log {\noutput file access.log\n}\n" + block(api.API, "profile folio.yaml\nstore bolt store.db\nwebhook "+receiver+" a-secret-of-some-length"))
	check := func() {
		mcp(t, caddy, "check", "--key", adaKey, "--other-key", bobKey).failsOn("public URL", "Start Caddy", "10 passed, 1 failed, 0 skipped.")
	}
	check()
	files, _ := os.ReadDir(caddy.Dir)
	rig.Equal(t, "the folder", fmt.Sprint(files), "[- Caddyfile - folio.yaml - sheet.schema.json]")
	api.locked(func() { rig.Equal(t, "writes", api.writes, 0) })

	// A stopped server leaves a webhook that is still to be delivered.
	caddy.Start()
	rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: adaKey}.Call("create_resume", `{"name":"New"}`)
	rig.Eventually(t, "the first attempt", func() bool { return deliveries.Load() > 0 })
	caddy.Stop()
	attempts, store := deliveries.Load(), readFile(t, filepath.Join(caddy.Dir, "store.db"))
	check()
	rig.Equal(t, "attempts", deliveries.Load(), attempts)
	rig.Equal(t, "the store is as it was", readFile(t, filepath.Join(caddy.Dir, "store.db")) == store, true)
}

// No Caddy runs here, so the public URL always fails too.
func TestCheckFindsEachFault(t *testing.T) {
	t.Parallel()
	// asAda has folio take any request below a path for the first user's.
	asAda := func(path string) func(*folio) {
		return func(f *folio) {
			f.before = func(_ http.ResponseWriter, r *http.Request) bool {
				if strings.HasPrefix(r.URL.Path, path) {
					r.Header.Set("X-Folio-Token", adaKey)
				}
				return false
			}
		}
	}
	answers := func(path, key string, status int) func(*folio) {
		return func(f *folio) {
			f.before = func(w http.ResponseWriter, r *http.Request) bool {
				return strings.HasPrefix(r.URL.Path, path) && strings.HasPrefix(r.Header.Get("X-Folio-Token"), key) && answer(w, status, "fault", "odd")
			}
		}
	}
	sheet := func(text string) func(*folio) { return func(f *folio) { f.cvs[2].Sheet = json.RawMessage(text) } }
	const onlyPerson = "{type: object, properties: {person: {type: string}}}"
	var manyArgs string
	for i := range 300 {
		manyArgs += fmt.Sprintf("a_rather_long_argument_%d: {}, ", i)
	}
	for name, c := range map[string]struct {
		product       func(*folio)
		profile, args []string
		failed, says  string
	}{
		"a proxy with nothing behind it": {product: answers("/", "", 502), failed: "upstream, public URL", says: "answered 502"},
		"any key is taken":               {product: asAda("/v2/whoami"), failed: "bad key, isolation, public URL", says: "GET whoami accepts a made-up key"},
		"only identify refuses a bad key": {product: answers("/v2/health", "", 200), profile: []string{"keys:", "keys:\n  check: GET health"},
			failed: "bad key, public URL", says: "GET health accepts a made-up key"},
		"the verifying path is wrong": {profile: []string{"GET whoami", "GET /whoami"}, failed: "bad key, key, public URL", says: "leading slash"},
		"the key is wrong":            {args: []string{"--key", "nobody"}, failed: "key, public URL", says: "answered 401"},
		"the header is wrong":         {profile: []string{"X-Folio-Token", "X-Token"}, failed: "key, public URL", says: "keys.header (now X-Token), keys.scheme, keys.prefix or keys.subject. The product got `X-Token: <key>`."},
		"the list is wrong":           {profile: []string{".result.rows | map", ".rows | map"}, failed: "read, public URL", says: "documents.resume.list, at"},
		"the body is wrong":           {profile: []string{"body: /result/sheet", "body: /sheet"}, failed: "read, public URL", says: `no resume at "/sheet"`},
		"the read's path is wrong":    {profile: []string{"read: GET cvs/", "read: GET cv/"}, failed: "read, public URL", says: "/v2/cv/1: the upstream answered 404"},
		"users can read each other":   {product: asAda("/v2/cvs/4"), failed: "isolation, public URL", says: "can read the first one's resume 4"},
		"both keys are one user's":    {args: []string{"--other-key", adaKey}, failed: "isolation, public URL", says: "Both keys belong to the user 17"},
		"the other key is dead":       {args: []string{"--other-key", "nobody"}, failed: "isolation, public URL", says: "With --other-key"},
		"the other's read is unclear": {product: answers("/v2/cvs/", bobKey, 500), failed: "isolation, public URL", says: "neither allowed nor refused"},
		"a resume breaks the schema":  {product: sheet(`{"person":"Ada","posts":[{"no":1,"firm":7}]}`), failed: "schema, public URL", says: "2, at /posts/0/firm"},
		"the body is the wrapper":     {profile: []string{"body: /result/sheet", "body: /result", "sheet.schema.json", onlyPerson}, failed: "schema, public URL", says: "Write `body: /result/sheet`"},
		"the schema lacks a field":    {profile: []string{"sheet.schema.json", onlyPerson}, failed: "public URL", says: "or to protect or ignore:\n                  /posts\n"},
		"the schema lacks an item's field": {product: sheet(`{"person":"Ada","age":3,"posts":[{"no":1,"firm":"A","pay":1},{"no":2,"firm":"B","pay":2}]}`),
			profile: []string{"ids: no", "ids: no\n    protect: [/age]"}, failed: "public URL", says: "or to protect or ignore:\n                  /posts/*/pay\npass"},
		"the profile extends nothing": {profile: []string{"extends: base", ""}, failed: "public URL", says: "No tool reads or edits the document resume"},
		"there is no guard":           {profile: []string{"version: /base_rev", ""}, failed: "guard, public URL", says: "no reverse_proxy gets"},
		"a read has no version":       {profile: []string{"/result/rev", "/result/revision"}, failed: "guard, public URL", says: "no version at /result/revision"},
		"a read has no ETag":          {profile: []string{"/result/rev", "ETag"}, failed: "guard, public URL", says: "no version at ETag"},
		"a schema is too large":       {profile: []string{"create_resume: {", "create_resume: {args: {" + manyArgs + "}, "}, failed: "public URL, clients", says: "- create_resume is too large for some"},
		"the tool list is too large": {profile: []string{"delete_resume: {", "delete_resume: {description: " + strings.Repeat("Ask. ", 9000) + ", "},
			failed: "public URL, context", says: "- delete_resume: 45."},
		"a resume is too large": {product: sheet(`{"posts":[],"person":"` + strings.Repeat("a", 120_000) + `"}`),
			failed: "public URL, context", says: "The largest read takes 120.0 KB"},
		"the user has no resume": {args: []string{"--key", bobKey}, failed: "read, public URL", says: "The list has no resume"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api := startFolio(t)
			if c.product != nil {
				api.locked(func() { c.product(api) })
			}
			mcp(t, api.configure(t, c.profile...), append([]string{"check", "--key", adaKey, "--other-key", bobKey}, c.args...)...).failsOn(c.failed, c.says)
		})
	}
}

func TestCheckReadsTheOpenAPIDocument(t *testing.T) {
	t.Parallel()
	product, caddy := sampletest.Start(t), rig.New(t)
	check := func(upstream, profile string) outcome {
		caddy.Configure(block(upstream, "profile "+caddy.Write("mine.yaml", "extends: standard\n"+profile)))
		return mcp(t, caddy, "check", "--key", product.Users[0].Key)
	}
	check(product.API, "tools: {lock_resume: {operation: setResumeLock}}").failsOn("operations, public URL", "mine.yaml:2", `did you mean "setResumeLocked"`)
	check(product.API, "documents: {resume: {write: {version: /ifVersion}}}").failsOn("guard, public URL", "gives patchResume no /ifVersion")
	check("http://"+product.Address+"/api", "").failsOn("operations, public URL", "/api/openapi.json", "base path")
	down := check("http://"+need.FreeAddress(t), "").failsOn("upstream, public URL", "refused")
	rig.Equal(t, "passed with the upstream down", down.with("pass"), "")

	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = "/api/v1/openapi.json"
		product.ServeHTTP(w, r)
	})
	check(product.API, "openapi: "+elsewhere+"/spec?v=1").failsOn("public URL", "9 passed")
}

func TestCheckSaysThatNoProfileIsNamed(t *testing.T) {
	t.Parallel()
	caddy := rig.New(t)
	caddy.Configure(block(startFolio(t).API, ""))
	mcp(t, caddy, "check", "--key", adaKey).failsOn("operations, public URL", "has no profile line")
}

func TestCheckRefusesWhatItCannotTry(t *testing.T) {
	t.Parallel()
	api, caddy := startFolio(t), rig.New(t)
	mcp(t, caddy, "check").fails("no Caddyfile in this folder")
	mcp(t, caddy, "chek").fails(`unknown command "chek"`)
	caddy.Configure("respond hello")
	mcp(t, caddy, "check").fails("has no mcp_gateway")
	caddy.Configure(block(api.API, "profile "+caddy.Write("bad.yaml", "name: x\ntols: {}")))
	mcp(t, caddy, "check").fails("bad.yaml:2", `did you mean "tools"`)

	other := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another product was asked for %s", r.URL) })
	caddy = api.configure(t)
	caddy.Configure(block(api.API, "profile folio.yaml") + "mcp_gateway {$SITE}/other {\nupstream " + other + "\n}")
	mcp(t, caddy, "check", "--key", adaKey).fails("--url", caddy.Origin+"/other")
	mcp(t, caddy, "check", "--url", caddy.Origin+"/none").fails("no gateway at")
	mcp(t, caddy, "check", "--key", adaKey, "--url", caddy.Origin+"/mcp").failsOn("public URL")
}

func TestTheSamplesBuiltInProfilesPass(t *testing.T) {
	t.Parallel()
	product, site := sampletest.Start(t), ""
	for _, name := range []string{"cvgen", "hiresweep", "cvpitch"} {
		site += fmt.Sprintf("mcp_gateway {$SITE}/%s {\nupstream %s\nprofile %[1]s\n}\n", name, product.API)
	}
	mcp(t, rig.Serve(t, site), "check", "--key", product.Users[0].Key, "--other-key", product.Users[1].Key).prints(" 0 failed, 0 skipped")
}

func TestCheckWarnsOfItemIDsUnderAnotherName(t *testing.T) {
	t.Parallel()
	const underscored = `{"posts":[{"no":1,"_id":"a"},{"no":2,"_id":"b"}],"layout":[{"id":"posts"}]}`
	for name, c := range map[string]struct {
		ids, sheet string
		warns      bool
	}{
		"most items have _id":         {"", underscored, true},
		"the profile names its ids":   {"ids: no", underscored, false},
		"as many items have id":       {"", `{"posts":[{"no":1,"id":"a"}],"files":[{"uuid":"b"}]}`, false},
		"the member tells none apart": {"", `{"posts":[{"no":1,"ID":0,"uuid":null},{"no":2,"ID":0,"uuid":null}]}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api := startFolio(t)
			api.locked(func() { api.cvs[2].Sheet = json.RawMessage(c.sheet) })
			result := mcp(t, api.configure(t, "ids: no", c.ids), "check", "--key", adaKey)
			rig.Equal(t, "whether the read warns", strings.Contains(result.with("warn"), "read"), c.warns)
			rig.Equal(t, "whether it gives the line", strings.Contains(result.out, "write `ids: _id`"), c.warns)
			rig.Contains(t, result.with("pass"), "guard")
		})
	}
}
