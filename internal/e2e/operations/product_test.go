package operations

import (
	"net/http"
	"sync"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// intercept lets answer stand in for the product where it returns true. Nil ends that.
func intercept(product *sampletest.Product, answer func(w http.ResponseWriter, r *http.Request) bool) {
	if answer == nil {
		product.Intercept.Store(nil)
	} else {
		product.Intercept.Store(&answer)
	}
}

// resume is the first user's resume, with a record of the edits that were acknowledged.
type resume struct {
	id      string
	product *sampletest.Product

	mu           sync.Mutex
	acknowledged []string
}

func firstResume(product *sampletest.Product) *resume {
	return &resume{id: product.FirstResume(), product: product}
}

// add appends a skill by this name.
func (r *resume) add(client rig.Client, name string) rig.Reply {
	reply := client.Try("patch_resume", `{"id":%q,"operations":[{"op":"add","path":"/content/skills/-","value":{"name":%q}}]}`, r.id, name)
	if reply.Succeeded() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.acknowledged = append(r.acknowledged, name)
	}
	return reply
}

func (r *resume) mustAdd(client rig.Client, name string) rig.Reply {
	client.T.Helper()
	reply := r.add(client, name)
	if !reply.Succeeded() {
		client.T.Errorf("adding %s: %s", name, reply)
	}
	return reply
}

func (r *resume) edits() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.acknowledged)
}

// skills counts the product's own copy of each skill.
func (r *resume) skills() map[string]int {
	counts := map[string]int{}
	for _, name := range r.product.REST(0, "GET", "/resumes/"+r.id, "").Get("data.content.skills.#.name").Array() {
		counts[name.Str]++
	}
	return counts
}

// checkNoneLost fails unless the product has each acknowledged edit, once.
func (r *resume) checkNoneLost(t testing.TB) {
	t.Helper()
	counts := r.skills()
	for _, name := range r.acknowledged {
		rig.Equal(t, "copies of "+name, counts[name], 1)
	}
}
