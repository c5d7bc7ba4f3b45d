package tasks

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
)

type mockResume struct {
	id, name, slug, data string
	updated              time.Time
}

// fields are the members that a list and a read share.
func (r *mockResume) fields() string {
	return fmt.Sprintf(`"id":%q,"name":%q,"slug":%q,"tags":[],"isPublic":false,"isLocked":false,"updatedAt":%q`,
		r.id, r.name, r.slug, r.updated.Format("2006-01-02T15:04:05.000Z"))
}

// mock keeps one user's resumes, and answers in Reactive Resume's forms. It validates nothing.
type mock struct {
	sync.Mutex
	resumes []*mockResume
}

// startMock returns the origin of a mock that takes any key.
func startMock(t *testing.T) string {
	spec := need.Shared(t, "reactive-resume/openapi.json")
	m, mux := &mock{}, http.NewServeMux()
	handle := func(route string, answer func(resume *mockResume, body gjson.Result) string) {
		mux.HandleFunc(strings.Replace(route, " ", " /api/", 1), func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body) // A part of a body fails the task's check.
			m.Lock()
			defer m.Unlock()
			var resume *mockResume
			if id := r.PathValue("id"); id != "" {
				i := slices.IndexFunc(m.resumes, func(resume *mockResume) bool { return resume.id == id })
				if i < 0 {
					http.NotFound(w, r)
					return
				}
				resume = m.resumes[i]
			}
			if !strings.HasSuffix(route, "/pdf") {
				w.Header().Set("Content-Type", "application/json")
			}
			_, _ = io.WriteString(w, answer(resume, gjson.ParseBytes(body)))
		})
	}
	read := func(r *mockResume, _ gjson.Result) string { return fmt.Sprintf(`{%s,"data":%s}`, r.fields(), r.data) }
	update := func(r *mockResume, body gjson.Result) string {
		r.name, r.slug, r.data = cmp.Or(body.Get("name").Str, r.name), cmp.Or(body.Get("slug").Str, r.slug), cmp.Or(body.Get("data").Raw, r.data)
		r.updated = r.updated.Add(time.Second)
		return read(r, body)
	}
	create := func(original *mockResume, body gjson.Result) string {
		r := *cmp.Or(original, &mockResume{data: "{}", updated: time.Now().UTC()})
		r.id = uuid.NewString()
		update(&r, body)
		m.resumes = append(m.resumes, &r)
		return rawjson.Quote(r.id)
	}
	for route, body := range map[string]string{
		"GET openapi/spec.json":    string(spec),
		"GET openapi/resumes/tags": "[]",
		"GET auth/get-session":     `{"user":{"id":"u1","email":"david@example.com"}}`,
	} {
		handle(route, func(*mockResume, gjson.Result) string { return body })
	}
	handle("GET openapi/resumes", func(*mockResume, gjson.Result) string {
		var entries []string
		for _, r := range m.resumes {
			entries = append(entries, "{"+r.fields()+"}")
		}
		return rawjson.Array(entries)
	})
	handle("POST openapi/resumes", create)
	handle("POST openapi/resumes/import", create)
	handle("POST openapi/resumes/{id}/duplicate", create)
	handle("GET openapi/resumes/{id}", read)
	handle("PUT openapi/resumes/{id}", update)
	handle("PATCH openapi/resumes/{id}", func(r *mockResume, body gjson.Result) string {
		data, err := applyPatch(r.data, body.Get("operations").Raw)
		if err != nil {
			t.Errorf("the mock cannot apply %s: %v", body, err)
		}
		r.data = cmp.Or(data, r.data)
		return update(r, body)
	})
	handle("DELETE openapi/resumes/{id}", func(r *mockResume, _ gjson.Result) string {
		m.resumes = slices.DeleteFunc(m.resumes, func(other *mockResume) bool { return other == r })
		return ""
	})
	// The PDF has a page for each page of the layout. Whether the text fits shows only on the real product.
	handle("GET openapi/resumes/{id}/pdf", func(r *mockResume, _ gjson.Result) string {
		pdf, file := fpdf.New("P", "mm", "A4", ""), &strings.Builder{}
		for range gjson.Get(r.data, "metadata.layout.pages.#").Int() {
			pdf.AddPage()
		}
		if err := pdf.Output(file); err != nil {
			t.Error(err)
		}
		return file.String()
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}
