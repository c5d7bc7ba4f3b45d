package products

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// jsonResume has every section of JSON Resume, and the oddities of real files.
func jsonResume(t *testing.T) string {
	t.Helper()
	file, err := os.ReadFile("testdata/jsonresume.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

// holds checks the JSON at some gjson paths.
func holds(t *testing.T, value gjson.Result, want map[string]string) {
	t.Helper()
	for path, want := range want {
		rig.Equal(t, path, fmt.Sprint(value.Get(path).Value()), fmt.Sprint(gjson.Parse(want).Value()))
	}
}

const (
	importedSummary = `"<p>Builds &lt;b&gt;small&lt;/b&gt; things &amp; keeps them running.</p><p>Likes a &lt; b.<br>And tests.</p>"`
	importedJobs    = `["<p><em>Anvils</em></p><p>Ran the forge.</p><ul><li><p>Cut costs by 20%</p></li><li><p>&lt;script&gt;alert(1)&lt;/script&gt;</p></li></ul>","<ul><li><p>One bullet</p></li></ul>",""]`
)

func TestImportOfJSONResume(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	user := d.As(0)
	stored := func(result gjson.Result) gjson.Result {
		return d.REST(0, http.MethodGet, "/resumes/"+result.Get("id").Str, "").Get("@this")
	}
	result := user.Call("import_resume", `{"name":"For the forge","jsonResume":%s}`, jsonResume(t))
	holds(t, result, map[string]string{"note": `"Dates show as month and year."`, "notImported": `["/$schema","/awards","/basics/image","/basics/profiles",
		"/certificates/0/url","/interests","/meta","/publications","/references","/skills/2/level","/volunteer",
		"/work/4","/work/3/summary","/work/{0,1}/team~1size","/work/{0,3}/url","/work/1/website"]`})
	resume := stored(result)
	rig.Equal(t, "the name", resume.Get("name").Str, "For the forge")
	holds(t, resume.Get("data.content"), map[string]string{
		"basics.[name,headline,location,website]": `["Jörg Müller","Engineer <R&D>","Beispielweg 1, Berlin, 10115, DE","https://example.com/joerg"]`,
		"summary": importedSummary, "experiences.#.description": importedJobs,
		"experiences.#.[company,position,startDate,endDate]": `[["Acme","Lead","Mar 2021","Present"],["Initech","Developer","2017","Dec 2020"],["–","Freelancer","Summer 2016","Summer 2016"]]`,
		"education.0.[school,degree,description]":            `["Example University","BSc, Physics","<p>Score: 1.7</p><ul><li><p>Optics</p></li></ul>"]`,
		"skills.#.[name,level,keywords]":                     `[["Go",5,["pprof","3"]],["Rust",0,[]],["SQL",0,[]]]`,
		"projects.0.[url,description]":                       `["https://example.com/bellows","<p>Feb 2020</p><p><em>Author · Acme · tool</em></p><p>An air pump.</p><ul><li><p>Quiet</p></li></ul><p>C, Zig</p>"]`,
		"[certifications.0.date,languages.0.name]":           `["Nov 2019","German"]`,
	})

	inAString := user.Call("import_resume", `{"data":{},"name":"","jsonResume":%q}`, `{"basics":{"name":"Ada","location":"London"},"work":null}`)
	holds(t, inAString, map[string]string{"@keys": `["id","url"]`})
	holds(t, stored(inAString), map[string]string{"[name,data.content.basics.location]": `["Ada","London"]`})

	exported := stored(user.Call("import_resume", `{"name":"Again","data":%s}`, resume.Get("data").Raw))
	rig.Equal(t, "an exported document", exported.Get("[name,data]").Raw, `["Again",`+resume.Get("data").Raw+`]`)

	long := fmt.Sprintf(`{"work":[%s{}]}`, strings.Repeat(gjson.Get(jsonResume(t), "work.0").Raw+",", 50))
	rig.Equal(t, "jobs", stored(user.Call("import_resume", `{"jsonResume":%s}`, long)).Get("data.content.experiences.#").Int(), 50)

	before := d.REST(0, http.MethodGet, "/resumes", "").Body
	for arguments, want := range map[string]string{
		`{"name":"Nothing"}`:                                                     "exactly one",
		`{"data":{"content":{}},"jsonResume":{"a":1}}`:                           "exactly one",
		`{"jsonResume":{"content":{"summary":"Hello"}}}`:                         "Nothing in jsonResume",
		`{"jsonResume":{"basics":[true],"work":false}}`:                          "Nothing in jsonResume",
		`{"jsonResume":"{\"basics\":"}`:                                          "jsonResume",
		`{"jsonResume":{"skills":[` + strings.Repeat(`"Go",`, 10_000) + `"C"]}}`: "more than 10000 values",
		`{"jsonResume":[1]}`:                                                     "jsonResume",
		`{"jsonResume":{"basics":{"name":"A","label":"\u0000a"}}}`:               "not a character that can be stored",
	} {
		rig.Contains(t, user.Fail("import_resume", arguments), want)
	}
	rig.Equal(t, "the resumes after bad input", d.REST(0, http.MethodGet, "/resumes", "").Body, before)
}

func TestLiveReactiveResumeImportsJSONResume(t *testing.T) {
	l := startLive(t)
	result := l.Call("import_resume", `{"name":"Für die Schmiede","jsonResume":%s}`, jsonResume(t))
	id := l.keep(result)
	holds(t, result, map[string]string{
		"@keys":       `["id","name","notImported","note","url"]`,
		"notImported": `["/$schema","/basics/image","/meta","/work/4","/work/3/summary","/work/{0,1}/team~1size","/work/3/url"]`,
	})
	resume := l.stored(id)
	holds(t, resume, map[string]string{"[name,slug]": `["Für die Schmiede","für-die-schmiede"]`, "data.summary.content": importedSummary})
	holds(t, resume.Get("data.sections"), map[string]string{
		"@values.#.items.#":                                 `[1,3,1,1,3,1,1,1,1,1,1,1]`,
		"experience.items.#.description":                    importedJobs,
		"experience.items.#.[company,period,website.url]":   `[["Acme","Mar 2021 – Present","https://example.com/acme"],["Initech","2017 – Dec 2020","https://example.com/initech"],["–","Summer 2016",""]]`,
		"[education.items.0.grade,profiles.items.0.icon]":   `["1.7","github-logo"]`,
		"volunteer.items.0.[period,description]":            `["Jan 2015 – Present","<p><strong>Driver</strong></p><p>Saturdays.</p>"]`,
		"[experience.title,volunteer.title,profiles.title]": `["Experience","Volunteer","Profiles"]`,
	})
	holds(t, l.Call("view_resume", `{"id":%q}`, id), map[string]string{"warnings": "null"})
}

func TestAReactiveResumeImportThatFailsHalfwayNamesTheResume(t *testing.T) {
	t.Parallel()
	api := &reactiveMock{spec: need.Shared(t, "reactive-resume/openapi.json")}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch r.Method + " " + path.Base(r.URL.Path) {
		case "GET resumes":
			_, _ = io.WriteString(w, "[]")
		case "POST import":
			body, _ := io.ReadAll(r.Body)
			api.with(func() { api.data = []byte(gjson.GetBytes(body, "data").Raw) })
			_, _ = io.WriteString(w, `"resume-1"`)
		case "PATCH resume-1":
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			api.ServeHTTP(w, r)
		}
	}))
	defer server.Close()
	caddy := rig.Serve(t, "mcp_gateway {$SITE}/mcp {\nupstream "+server.URL+"/api/openapi\nprofile reactive-resume\n}")
	client := rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: "good"}
	rig.Contains(t, client.Fail("import_resume", `{"jsonResume":%s}`, jsonResume(t)), "made or changed resume-1")
	// What was sent has passed the product's own schema.
	api.with(func() {
		holds(t, gjson.GetBytes(api.data, "sections"), map[string]string{"experience.items.#.description": importedJobs, "@values.#.items.#": `[1,1,1,3,1,1,1,1,1,1,3,1]`})
	})
}
