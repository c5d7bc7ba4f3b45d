//go:build linux

package load

import (
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// product is the sample with any number of users, and with resumes that every user
// can read and that cost it nothing to serve.
type product struct {
	*sampletest.Product
	// usual is the sample's own reply for one of its resumes.
	usual   string
	replies sync.Map
}

const keyPrefix = "sample_load"

func keyOf(user int) string { return keyPrefix + strconv.Itoa(user) }

func startProduct(t testing.TB) *product {
	p := &product{Product: sampletest.Start(t)}
	p.usual = p.REST(0, http.MethodGet, "/resumes/"+p.FirstResume(), "").Body
	p.replies.Store("usual", p.usual)
	p.replies.Store("pdf", p.REST(0, http.MethodGet, "/resumes/"+p.FirstResume()+"/pdf", "").Want(t, http.StatusOK).Body)
	p.Intercept.Store(new(p.serve))
	return p
}

// addResume adds the usual resume under an id, with these skills in front of its own.
func (p *product) addResume(id, skills string) {
	p.replies.Store(id, strings.Replace(p.usual, `"skills":[`, `"skills":`+strings.TrimSuffix(skills, "]")+",", 1))
}

func (p *product) serve(w http.ResponseWriter, r *http.Request) (answered bool) {
	user, known := strings.CutPrefix(r.Header.Get("X-Api-Key"), keyPrefix)
	if !known {
		return false
	}
	w.Header().Set("Content-Type", "application/json")
	if reply, found := p.replies.Load(path.Base(r.URL.Path)); found {
		_, _ = io.WriteString(w, reply.(string)) // The gateway may hang up.
	} else if path.Base(r.URL.Path) == "me" {
		fmt.Fprintf(w, `{"id":"user%s"}`, user)
	} else {
		http.NotFound(w, r)
	}
	return true
}
