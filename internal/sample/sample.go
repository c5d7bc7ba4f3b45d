// Package sample is a small resume service on SQLite. It stands where an
// operator's product would: it has users, API keys, a login page, a REST API
// and an OpenAPI document, and knows nothing of what is put in front of it.
//
// Where a real product would use AI, OCR or outside job boards, the sample does
// a plain, deterministic version and says so. It never uses the network.
package sample

import (
	"database/sql"
	"net/http"
)

// Product is a running sample service.
type Product struct {
	// Links are added to the menu of a signed-in user. Set them before serving.
	Links []Link

	db  *sql.DB
	mux *http.ServeMux
}

// Link is an entry of the menu.
type Link struct{ Label, URL string }

// Open starts the service on the data in dir, which it creates if need be.
func Open(dir string) (*Product, error) {
	db, err := openDatabase(dir)
	if err != nil {
		return nil, err
	}
	p := &Product{db: db, mux: http.NewServeMux()}
	p.routeAPI()
	p.routePages()
	p.mux.HandleFunc("GET "+photosPath, p.servePhoto)
	return p, nil
}

// ServeHTTP serves the REST API below /api/v1, and the pages.
func (p *Product) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	limit := int64(maxRequest)
	if r.URL.Path == apiBase+"/photos" {
		limit = maxPhoto
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	p.mux.ServeHTTP(w, r)
}

// Close closes the database.
func (p *Product) Close() error { return p.db.Close() }
