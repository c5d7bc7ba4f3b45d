// Package e2e tests the gateway through a running Caddy.
package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample"
)

func TestMain(m *testing.M) {
	rig.Main()
	os.Exit(m.Run())
}

// product is the sample, seeded, on a loopback port.
type product struct {
	*sample.Product
	// Address is its host and port, and API its REST base URL.
	Address, API string
	Users        []sample.User
	// Requests counts what it has been asked.
	Requests atomic.Int64
	// Intercept, if set, may answer a request in its place.
	Intercept atomic.Pointer[func(w http.ResponseWriter, r *http.Request) (answered bool)]
}

func startProduct(t *testing.T) *product {
	t.Helper()
	opened, err := sample.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { opened.Close() })
	p := &product{Product: opened}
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

// deployment is a Caddy with a gateway at /mcp, and the sample behind the rest of its site.
type deployment struct {
	*rig.Caddy
	Product *product
	URL     string
	t       *testing.T
}

// deploy starts a deployment whose mcp_gateway block has these lines beside its upstream.
func deploy(t *testing.T, settings string) *deployment {
	t.Helper()
	p := startProduct(t)
	caddy := rig.Serve(t, fmt.Sprintf("log\nmcp_gateway {$SITE}/mcp {\nupstream %s\n%s\n}\nreverse_proxy %s", p.API, settings, p.Address))
	return &deployment{Caddy: caddy, Product: p, URL: caddy.Origin + "/mcp", t: t}
}

// as returns a client with the API key of the first (0) or second (1) user.
func (d *deployment) as(user int) rig.Client {
	return rig.Client{T: d.t, URL: d.URL, Bearer: d.Product.Users[user].Key}
}

// rest asks the sample itself, as that user. The path is below its REST base.
func (d *deployment) rest(user int, method, path, body string) rig.Reply {
	d.t.Helper()
	return rig.Do(d.t, method, d.Product.API+path, body, "x-api-key", d.Product.Users[user].Key)
}
