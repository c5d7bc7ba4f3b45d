package bench

import (
	"io"
	"net/http"
	"sync"
	"testing"

	"github.com/resumegate/resumegate/gateway/document/source/sourcetest"
	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// serveTheRest adds the routes that only the cases in growth use. What creates a resume gives the user's one.
func (m *mock) serveTheRest(t testing.TB) {
	m.HandleFunc("GET /api/spec.json", func(w http.ResponseWriter, _ *http.Request) {
		send(w, string(need.Shared(t, "reactive-resume/openapi.json")))
	})
	m.route("POST /api/resumes", func(w http.ResponseWriter, _ *http.Request, user string, _ *stored) { send(w, rawjson.Quote(user)) })
	m.route("POST /api/resumes/import", func(w http.ResponseWriter, r *http.Request, user string, resume *stored) {
		resume.data = rawjson.Get(bodyOf(r), "data")
		send(w, rawjson.Quote(user))
	})
	m.route("PUT /api/resumes/{id}", sendResume)
	m.route("PUT /api/resumes/{id}/data", func(w http.ResponseWriter, r *http.Request, user string, resume *stored) {
		resume.data = bodyOf(r)
		sendResume(w, r, user, resume)
	})
	m.route("POST /api/photos", func(w http.ResponseWriter, r *http.Request, _ string, _ *stored) {
		_, _ = io.Copy(io.Discard, r.Body)
		send(w, `{"url":"https://example.com/`, serial(), `.jpg"}`)
	})

	var files sync.Map
	m.route("GET /api/resumes/{id}/pdf", func(w http.ResponseWriter, _ *http.Request, _ string, resume *stored) {
		file, found := files.Load(resume.count)
		if !found {
			file, _ = files.LoadOrStore(resume.count, printed(resume.count))
		}
		w.Header().Set("Content-Type", "application/pdf")
		_, _ = io.WriteString(w, file.(string)) // The client reports a short reply.
	})
	m.route("/tree/", func(w http.ResponseWriter, r *http.Request, _ string, resume *stored) {
		if resume.tree == nil {
			resume.tree = sourcetest.New(resume.count)
		}
		http.StripPrefix("/tree", http.HandlerFunc(resume.tree.Direct)).ServeHTTP(w, r)
	})
}
