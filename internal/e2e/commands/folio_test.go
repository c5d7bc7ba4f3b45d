package commands

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

const (
	adaKey, bobKey = "ada-0123456789", "bob-0123456789"
	folioPage      = 2
)

// folio is the API of the example in docs/profiles.md.
type folio struct {
	API string

	mu sync.Mutex
	// cvs holds each CV at its number, and nil where there is none.
	cvs []*cv
	// writes counts the requests that were not GETs, and stale those that the guard refused.
	writes, stale int
	// before, if set, may answer a request in folio's place. It runs under the lock.
	before func(w http.ResponseWriter, r *http.Request) (answered bool)
}

type cv struct {
	No    int             `json:"cv_no"`
	Label string          `json:"label"`
	Rev   int             `json:"rev,omitempty"`
	Sheet json.RawMessage `json:"sheet,omitempty"`
	owner int
}

// startFolio gives the first user five CVs, on three pages.
func startFolio(t *testing.T) *folio {
	f := &folio{cvs: []*cv{nil}}
	for _, label := range []string{"One", "Two", "Three", "Four", "Main"} {
		f.add(17, label)
	}
	f.API = serve(t, f.ServeHTTP) + "/v2"
	return f
}

func (f *folio) add(owner int, label string) *cv {
	made := &cv{len(f.cvs), label, 1, json.RawMessage(`{"person":"Ada","posts":[{"no":1,"firm":"Mill"}]}`), owner}
	f.cvs = append(f.cvs, made)
	return made
}

// locked looks at or changes the state between requests.
func (f *folio) locked(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}

func answer(w http.ResponseWriter, status int, member string, value any) bool {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{member: value})
	return true
}

func (f *folio) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if r.Method != http.MethodGet {
		f.writes++
	}
	if f.before != nil && f.before(w, r) {
		return
	}
	account := map[string]int{adaKey: 17, bobKey: 18}[r.Header.Get("X-Folio-Token")]
	no, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/v2/cvs/"))
	var sent struct {
		CV      cv  `json:"cv"`
		BaseRev int `json:"base_rev"`
	}
	_ = json.NewDecoder(r.Body).Decode(&sent)
	switch route := r.Method + " " + r.URL.Path; {
	case !strings.HasPrefix(r.URL.Path, "/v2/cvs") && r.URL.Path != "/v2/whoami":
		answer(w, http.StatusNotFound, "fault", "no_route")
	case account == 0:
		answer(w, http.StatusUnauthorized, "fault", "who")
	case route == "GET /v2/whoami":
		answer(w, http.StatusOK, "result", map[string]any{"account_no": account, "login": "someone"})
	case route == "GET /v2/cvs":
		after, _ := strconv.Atoi(r.FormValue("after"))
		answer(w, http.StatusOK, "result", f.page(account, after))
	case route == "POST /v2/cvs":
		answer(w, http.StatusCreated, "result", f.add(account, sent.CV.Label))
	case no >= len(f.cvs) || f.cvs[no] == nil || f.cvs[no].owner != account:
		answer(w, http.StatusNotFound, "fault", "no_cv")
	case r.Method == http.MethodPut && sent.BaseRev != f.cvs[no].Rev:
		f.stale++
		answer(w, http.StatusBadRequest, "fault", "stale_rev")
	default:
		switch r.Method {
		case http.MethodPut:
			f.cvs[no] = &cv{no, sent.CV.Label, sent.BaseRev + 1, sent.CV.Sheet, account}
		case http.MethodDelete:
			f.cvs[no] = nil
		}
		answer(w, http.StatusOK, "result", f.cvs[no])
	}
}

func (f *folio) page(account, after int) map[string]any {
	rows := []cv{}
	for _, each := range f.cvs {
		if each == nil || each.owner != account || each.No <= after {
			continue
		}
		if len(rows) == folioPage {
			return map[string]any{"rows": rows, "next_after": rows[folioPage-1].No}
		}
		rows = append(rows, cv{No: each.No, Label: each.Label})
	}
	return map[string]any{"rows": rows, "next_after": nil}
}

// fenced returns the code blocks of a text that are in one language.
func fenced(text, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\r?\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func profilesPage(t *testing.T) string { return readFile(t, "../../../docs/profiles.md") }

// configure prepares a Caddy with the example's files, after these replacements in the profile.
func (f *folio) configure(t *testing.T, oldNew ...string) *rig.Caddy {
	t.Helper()
	caddy, page := rig.New(t), profilesPage(t)
	profile := fenced(page, "yaml")[0]
	for i := 0; i < len(oldNew); i += 2 {
		rig.Contains(t, profile, oldNew[i])
	}
	caddy.Write("folio.yaml", strings.NewReplacer(oldNew...).Replace(profile))
	caddy.Write("sheet.schema.json", fenced(page, "json")[0])
	caddy.Configure(block(f.API, "profile folio.yaml"))
	return caddy
}
