// Package sampletest starts the sample product for a test, alone or behind a running Caddy.
package sampletest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample"
)

// Product is the sample, seeded, on a loopback port.
type Product struct {
	*sample.Product
	// Address is its host and port, and API its REST base URL.
	Address, API string
	Users        []sample.User
	// Requests counts what it has been asked.
	Requests atomic.Int64
	// Intercept, if set, may answer a request in its place.
	Intercept atomic.Pointer[func(w http.ResponseWriter, r *http.Request) (answered bool)]

	t testing.TB
}

// Start starts the sample, and stops it when the test ends.
func Start(t testing.TB) *Product {
	t.Helper()
	opened, err := sample.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { opened.Close() })
	p := &Product{Product: opened, t: t}
	if p.Users, err = opened.Seed(); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.Requests.Add(1)
		if intercept := p.Intercept.Load(); intercept == nil || !(*intercept)(w, r) {
			opened.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	p.Address, p.API = server.Listener.Addr().String(), server.URL+"/api/v1"
	return p
}

// REST asks the sample itself, as the first (0) or second (1) user. The path is below its REST base.
func (p *Product) REST(user int, method, path, body string) rig.Reply {
	p.t.Helper()
	return rig.Do(p.t, method, p.API+path, body, "x-api-key", p.Users[user].Key)
}

// FirstResume returns the id of a resume of the first user's.
func (p *Product) FirstResume() string {
	p.t.Helper()
	return p.REST(0, http.MethodGet, "/resumes", "").Want(p.t, http.StatusOK).Get("0.id").Str
}

// VisitByKey returns that user in a new browser, who signs in by pasting their key.
func (p *Product) VisitByKey(user int) *rig.Visitor {
	v := rig.Visit(p.t)
	v.Key = p.Users[user].Key
	return v
}

// VisitByPassword returns that user in a new browser, who signs in at the sample's own login.
func (p *Product) VisitByPassword(user int) *rig.Visitor {
	v := rig.Visit(p.t)
	v.Email, v.Password = p.Users[user].Email, p.Users[user].Password
	return v
}

// Deployment is a Caddy with a gateway at /mcp, and the sample behind the rest of its site.
type Deployment struct {
	*rig.Caddy
	Product *Product
	URL     string
	t       testing.TB
}

// Deploy starts a deployment whose mcp_gateway block has these lines beside its upstream.
func Deploy(t testing.TB, settings string) *Deployment {
	t.Helper()
	p := Start(t)
	caddy := rig.Serve(t, fmt.Sprintf("log\nmcp_gateway {$SITE}/mcp {\nupstream %s\n%s\n}\nreverse_proxy %s", p.API, settings, p.Address))
	return &Deployment{Caddy: caddy, Product: p, URL: caddy.Origin + "/mcp", t: t}
}

// As returns a client with the API key of the first (0) or second (1) user.
func (d *Deployment) As(user int) rig.Client {
	return rig.Client{T: d.t, URL: d.URL, Bearer: d.Product.Users[user].Key}
}

// REST is the product's.
func (d *Deployment) REST(user int, method, path, body string) rig.Reply {
	d.t.Helper()
	return d.Product.REST(user, method, path, body)
}
