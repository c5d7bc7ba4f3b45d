package caddymodule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"github.com/resumegate/resumegate/gateway/upstream"
)

// eachProxy runs a test on a proxy with no settings, which skips the handler, and on one that uses it.
func eachProxy(t *testing.T, origin string, test func(*testing.T, *proxy)) {
	base, _ := url.Parse(origin)
	root, err := caddy.ProvisionContext(new(caddy.Config))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := caddy.NewContext(root)
	defer cancel()
	for name, settings := range map[string]json.RawMessage{"no settings": nil, "settings": json.RawMessage(`{}`)} {
		p, err := newProxy(ctx, settings, base, &url.URL{Scheme: "https", Host: "resumes.example.com"})
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) { test(t, p) })
		if err := p.cleanup(); err != nil {
			t.Error(err)
		}
	}
}

// newWrite returns a request as the gateway makes it for a client whose own request has these variables.
func newWrite(t *testing.T, address string, vars map[string]any) *http.Request {
	request, _ := http.NewRequestWithContext(context.WithValue(t.Context(), caddyhttp.VarsCtxKey, vars), http.MethodPut, address, strings.NewReader("resume"))
	request.Header = http.Header{"X-Api-Key": {"key"}, "User-Agent": {"test"}}
	return request
}

func TestTheUpstreamGetsTheSameRequestWithOrWithoutSettings(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(w, r.Method, r.Host, r.RequestURI, r.ContentLength, string(body))
		for _, name := range []string{"X-Api-Key", "User-Agent", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
			fmt.Fprintln(w, r.Header[name])
		}
	}))
	defer echo.Close()
	want := "PUT " + echo.Listener.Addr().String() + " /cvs/a%2Fb?q=1 6 resume\n[key]\n[test]\n[192.0.2.7]\n[resumes.example.com]\n[https]\n"
	eachProxy(t, echo.URL, func(t *testing.T, p *proxy) {
		response, err := p.RoundTrip(newWrite(t, echo.URL+"/cvs/a%2Fb?q=1", map[string]any{caddyhttp.ClientIPVarKey: "192.0.2.7"}))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if got, _ := io.ReadAll(response.Body); string(got) != want {
			t.Errorf("the upstream got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestTheHandlerSeesNoCredential(t *testing.T) {
	call := &proxiedCall{Context: t.Context(), proxy: new(proxy), request: newWrite(t, "http://127.0.0.1/cvs", nil), replacer: caddy.NewReplacer()}
	if seen := call.requestForHandler().Header; seen.Get("X-Api-Key") != "" || seen.Get("User-Agent") != "test" {
		t.Errorf("it gets the headers %v", seen)
	}
}

func TestOnlyAWriteThatFoundNoServerCountsAsNotSent(t *testing.T) {
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	for origin, notSent := range map[string]bool{hangsUp.URL: false, gone.URL: true} {
		eachProxy(t, origin, func(t *testing.T, p *proxy) {
			response, err := p.RoundTrip(newWrite(t, origin, nil))
			if err == nil {
				response.Body.Close()
			}
			if err == nil || errors.Is(err, upstream.ErrNotSent) != notSent {
				t.Errorf("got %v, want not sent: %t", err, notSent)
			}
		})
	}
}

// Calls that are made in parallel share the map, so a write to it could end the process.
func TestAForwardProxyLeavesTheClientsVariablesAlone(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	forward, _ := url.Parse(server.URL)
	eachProxy(t, server.URL, func(t *testing.T, p *proxy) {
		p.transport.Transport.Proxy = func(r *http.Request) (*url.URL, error) {
			caddyhttp.SetVar(r.Context(), "proxy", forward) // So does Caddy's own, which takes no loopback address from HTTP_PROXY.
			return forward, nil
		}
		vars := map[string]any{}
		response, err := p.RoundTrip(newWrite(t, server.URL, vars))
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); len(vars) > 0 {
			t.Errorf("they are now %v", vars)
		}
	})
}
