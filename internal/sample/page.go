package sample

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
)

//go:embed web
var webFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"day":   func(s stamp) string { return s.time().Format("2 Jan 2006, 15:04 UTC") },
	"words": strings.NewReplacer("_", " ").Replace,
}).ParseFS(webFiles, "web/*.html"))

// There is no form-action: browsers apply it to the redirects after a login, which may leave this site.
const pagePolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"

// view is a page to show or, with only Location, a redirect.
type view struct {
	Template, Title string
	Data            any
	// Live pages refresh themselves while they are open.
	Live     bool
	Location string
	Status   int
	Email    string
	Links    []Link
}

func (p *Product) routePages() {
	for pattern, show := range map[string]func(*call) (view, error){
		"GET /login":                 showLogin,
		"POST /login":                logIn,
		"POST /logout":               logOut,
		"GET /shared/{owner}/{slug}": showShared,
	} {
		p.mux.Handle(pattern, p.page(show))
	}
	for pattern, show := range map[string]func(*call) (view, error){
		"GET /{$}":                       showResumes,
		"GET /resumes/{id}":              showResume,
		"GET /keys":                      showKeys,
		"POST /keys":                     addKey,
		"POST /keys/{id}/delete":         dropKey,
		"GET /jobs":                      showJobs,
		"GET /submissions":               showSubmissions,
		"GET /submissions/{id}":          showReview,
		"POST /submissions/{id}/approve": approve,
		"POST /proposals/{id}":           decide,
		"GET /upload/{token}":            showUpload,
		"POST /upload/{token}":           upload,
	} {
		p.mux.Handle(pattern, p.page(signedIn(show)))
	}
	p.mux.Handle("GET /static/", http.FileServerFS(must(fs.Sub(webFiles, "web"))))
}

func signedIn(show func(*call) (view, error)) func(*call) (view, error) {
	return func(c *call) (view, error) {
		err := c.authenticate([]string{bySession})
		if errors.Is(err, errUnauthorized) && c.request.Method == http.MethodGet {
			return view{Location: "/login?next=" + url.QueryEscape(c.request.URL.RequestURI())}, nil
		}
		if err != nil {
			return view{}, err
		}
		v, err := show(c)
		v.Email = c.user.Email
		return v, err
	}
}

func (p *Product) page(show func(*call) (view, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var v view
		c := &call{request: r, header: w.Header()}
		err := cmp.Or(sameOrigin(r), readForm(r))
		if err == nil {
			err = p.transact(c, func() (err error) {
				v, err = show(c)
				return err
			})
		}
		if err != nil {
			refusal := problemOf(err)
			v = view{Template: "problem", Title: http.StatusText(refusal.Status), Data: refusal.Message, Status: refusal.Status, Email: v.Email}
		}
		if v.Location != "" {
			http.Redirect(w, r, v.Location, http.StatusSeeOther)
			return
		}
		v.Links = p.Links
		var page bytes.Buffer
		if err := templates.ExecuteTemplate(&page, v.Template, v); err != nil {
			sendProblem(w, err)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", pagePolicy)
		w.WriteHeader(cmp.Or(v.Status, http.StatusOK))
		_, _ = page.WriteTo(w)
	}
}

func readForm(r *http.Request) error {
	err := cmp.Or(r.ParseForm(), r.ParseMultipartForm(maxRequest))
	if err == nil || errors.Is(err, http.ErrNotMultipart) {
		return nil
	}
	return unreadable(err)
}

func showResumes(c *call) (view, error) {
	all, err := listResumes(c, resumeFilter{})
	filed, foldersErr := listFolders(c)
	type shelf struct {
		Name    string
		Resumes []resume
	}
	var shelves []shelf
	for _, f := range append([]folder{{}}, filed...) {
		s := shelf{Name: f.Name}
		for _, r := range all {
			if r.folder() == f.ID {
				s.Resumes = append(s.Resumes, r)
			}
		}
		shelves = append(shelves, s)
	}
	return view{Template: "resumes", Title: "Resumes", Data: shelves, Live: true}, cmp.Or(err, foldersErr)
}

func showResume(c *call) (view, error) {
	r, err := resumes.requested(c)
	return view{Template: "resume", Title: r.Name, Live: true, Data: struct {
		Resume resume
		Sheet  sheet
	}{r, sheetOf(r.Data)}}, err
}

// showShared shows a public resume to anyone, without its cover letter.
func showShared(c *call) (view, error) {
	c.user.ID = c.request.PathValue("owner")
	all, err := resumes.list(c, "")
	for _, r := range all {
		if r.IsPublic && r.Slug == c.request.PathValue("slug") {
			s := sheetOf(r.Data)
			return view{Template: "shared", Title: s.Name, Data: s},
				count(c, r, func(s *statistics) { s.Views, s.LastViewedAt = s.Views+1, new(now()) })
		}
	}
	return view{}, cmp.Or(err, resumes.missing())
}

func showJobs(c *call) (view, error) {
	all, err := applications.list(c, "")
	return view{Template: "jobs", Title: "Jobs", Live: true, Data: struct {
		Account account
		Jobs    []application
	}{c.user, all}}, err
}
