package commands

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

const writeChecks = "patch, stale, undo, delete"

func TestCheckWritesOnlyToAResumeOfItsOwn(t *testing.T) {
	t.Parallel()
	for _, profile := range []string{"standard", "cvgen", "hiresweep"} {
		d := sampletest.Deploy(t, "profile "+profile)
		state := func() string {
			return d.REST(0, "GET", "/resumes", "").Body + d.REST(0, "GET", "/resumes/"+d.Product.FirstResume(), "").Body
		}
		before := state()
		got := mcp(t, d.Caddy, "check", "--write", "--key", d.Product.Users[0].Key).prints("the product refuses an old version, with 409")
		rig.Contains(t, got.with("pass"), "create, read", "patch, stale", "delete")
		rig.Equal(t, "an undo with "+profile, strings.Contains(got.with("pass"), "undo"), profile == "standard")
		rig.Equal(t, "the resumes", state(), before)
	}
}

// state is all that folio holds.
func (f *folio) state() (text string) {
	f.locked(func() {
		for _, each := range f.cvs {
			if each != nil {
				text += string(rawjson.Marshal(each))
			}
		}
	})
	return text
}

// onWrite has folio show each PUT's body to a function, which may change it.
func onWrite(change func(f *folio, body []byte) []byte) func(*folio) {
	return func(f *folio) {
		f.before = func(_ http.ResponseWriter, r *http.Request) bool {
			if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPut {
				r.Body = io.NopCloser(bytes.NewReader(change(f, body)))
			} else {
				r.Body = io.NopCloser(bytes.NewReader(body))
			}
			return false
		}
	}
}

// No Caddy runs here, so the public URL always fails too.
func TestCheckWithWriteLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	newSheet := func(sheet string) func(*folio) {
		return func(f *folio) {
			f.before = func(w http.ResponseWriter, r *http.Request) bool {
				if r.Method != http.MethodPost {
					return false
				}
				made := f.add(17, "Untitled")
				made.Sheet = json.RawMessage(sheet)
				return answer(w, http.StatusCreated, "result", made)
			}
		}
	}
	noSchema := []string{"schema: sheet.schema.json", ""}
	for name, c := range map[string]struct {
		product              func(*folio)
		profile, args        []string
		failed, passed, says string
	}{
		"all is well":            {passed: writeChecks, says: "the product refuses an old version, with 409"},
		"the user has no resume": {args: []string{"--key", bobKey}, passed: "create, read", says: "Listed 1 resume"},
		"there is no schema":     {profile: noSchema, passed: writeChecks, says: "A patch of /person"},
		"the text is protected":  {profile: []string{"ids: no", "ids: no\n    protect: [/person]"}, passed: writeChecks, says: "A patch of /posts/0/firm"},
		"only a list can be changed": {product: newSheet(`{"person":"Ada","posts":[]}`), profile: []string{"ids: no", "ids: no\n    protect: [/person]"},
			passed: writeChecks, says: "A patch of /posts/0/firm"},
		"no value is safe": {product: newSheet(`{"ownerId":"u 1","public":false,"mail":"a@example.com"}`), profile: noSchema, passed: "delete", says: "has no text that a patch may change"},
		"the guard is ignored": {product: onWrite(func(f *folio, body []byte) []byte {
			return regexp.MustCompile(`"base_rev":\d+`).ReplaceAll(body, fmt.Appendf(nil, `"base_rev":%d`, f.cvs[6].Rev))
		}), failed: "stale, ", says: "stored a write with an old version in /base_rev"},
		"a conflict is not recognised": {profile: []string{"status: 409", "status: 400"}, failed: "stale, ", says: "write.conflict"},
		"every write is refused":       {product: onWrite(func(*folio, []byte) []byte { return nil }), failed: "patch, ", passed: "delete", says: "No patch was stored"},
		"the result is an old resume":  {product: newSheet(`{"person":"Ada","posts":[]}`), profile: []string{"{id: .result.cv_no}", "{id: 2}", "POST cvs", "GET cvs"}, failed: "create, ", says: "not the id of a new resume"},
		"the result has a wrong id":    {profile: []string{"{id: .result.cv_no}", "{id: 2}"}, failed: "create, ", passed: "delete", says: "Deleted the resume 6"},
		"the result has no id":         {profile: []string{"{id: .result.cv_no}", "{id: .id}"}, failed: "create, ", passed: "delete", says: "would not learn the new id"},
		"the name is not taken":        {product: newSheet(`{"person":"Ada","posts":[]}`), passed: writeChecks, says: "warn  create      Created the resume 6, but it does not show the name"},
		"the write's path is wrong":    {profile: []string{"PUT cvs/", "PUT cv/"}, failed: "patch, ", passed: "delete", says: "/v2/cv/6: the upstream answered 404"},
		"the result fails":             {profile: []string{"{id: .result.cv_no}", "error"}, failed: "create, ", passed: "delete", says: "Deleted the resume 6"},
		"nothing creates":              {profile: []string{"create_resume:", "# "}, says: "no tool create_resume"},
		"nothing deletes":              {profile: []string{"delete_resume:", "# "}, says: "no tool delete_resume"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			api := startFolio(t)
			if c.product != nil {
				api.locked(func() { c.product(api) })
			}
			before := api.state()
			got := mcp(t, api.configure(t, c.profile...), append([]string{"check", "--write", "--key", adaKey}, c.args...)...).failsOn(c.failed+"public URL", c.says)
			rig.Contains(t, got.with("pass"), c.passed)
			rig.Equal(t, "the CVs", api.state(), before)
		})
	}
}

func TestCheckSaysWhatItCouldNotDelete(t *testing.T) {
	t.Parallel()
	api := startFolio(t)
	api.locked(func() {
		api.before = func(w http.ResponseWriter, r *http.Request) bool {
			return r.Method == http.MethodDelete && answer(w, http.StatusOK, "result", nil)
		}
	})
	mcp(t, api.configure(t), "check", "--write", "--key", adaKey).failsOn("delete, public URL", "still there", "Delete the resume 6 (mcp-check-")
}

func TestAnInterruptedCheckDeletesItsResume(t *testing.T) {
	t.Parallel()
	for _, during := range []string{http.MethodPost, http.MethodPut} {
		api := startFolio(t)
		command, before := api.configure(t).Command("mcp", "check", "--write", "--key", adaKey), api.state()
		var output strings.Builder
		command.Stdout, command.Stderr = &output, &output
		interrupt := sync.OnceFunc(func() { _ = command.Process.Signal(os.Interrupt) })
		api.locked(func() {
			api.before = func(_ http.ResponseWriter, r *http.Request) bool {
				if r.Method == during {
					interrupt()
				}
				return false
			}
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
		})
		rig.Equal(t, "it succeeds", command.Wait() == nil, false)
		rig.Contains(t, output.String(), "Deleted the resume 6", "the check was interrupted")
		rig.Lacks(t, output.String(), "FAIL  patch", "FAIL  stale")
		rig.Equal(t, "the CVs after an interrupt during "+during, api.state(), before)
	}
}

func TestCheckReadsByIDWhereThereIsNoList(t *testing.T) {
	t.Parallel()
	product, caddy := sampletest.Start(t), rig.New(t)
	caddy.Configure(block(product.API, "profile "+caddy.Write("mine.yaml", "extends: standard\nprompts: !replace {}\ndocuments: {resume: {list: null}}")))
	caddy.Env = []string{"RESUMEGATE_KEY=" + product.Users[0].Key}
	mcp(t, caddy, "check").failsOn("read, public URL", "--id")
	mcp(t, caddy, "check", "--id", product.FirstResume()).failsOn("public URL", "Read 1.")
	rig.Contains(t, mcp(t, caddy, "check", "--write").failsOn("public URL").with("pass"), writeChecks)
}
