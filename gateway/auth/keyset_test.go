package auth_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/resumegate/resumegate/gateway/auth"
)

func TestBadTokensDoNotHammerTheIssuer(t *testing.T) {
	advance := auth.StopClock(t)
	idp := newProvider(t)
	issuer := idp.issuer(auth.IssuerConfig{})
	for i := range 100 {
		want(t, 401, errOf(issuer.Verify(t.Context(), idp.signed(newKey(fmt.Sprint(i)), "", nil))))
	}
	if idp.fetches.Load() != 5 {
		t.Errorf("100 bad tokens made %d fetches", idp.fetches.Load())
	}
	want(t, 200, errOf(issuer.Verify(t.Context(), idp.token(nil))))
	next := newKey("next")
	idp.publish(next.Public())
	advance(2 * time.Second)
	want(t, 200, errOf(issuer.Verify(t.Context(), idp.signed(next, "", nil))))
}

func TestRotationTakesNewKeysAndDropsRemovedOnes(t *testing.T) {
	advance := auth.StopClock(t)
	idp := newProvider(t)
	issuer, old := idp.issuer(auth.IssuerConfig{}), idp.token(nil)
	together(20, func(int) { want(t, 200, errOf(issuer.Verify(t.Context(), old))) })
	advance(time.Minute)

	next := newKey(idp.key.KeyID) // Some issuers keep the kid.
	idp.publish(next.Public())
	fresh := idp.signed(next, "", nil)
	want(t, 200, errOf(issuer.Verify(t.Context(), fresh)))
	want(t, 401, errOf(issuer.Verify(t.Context(), old)))

	idp.publish()
	advance(5 * time.Minute)
	want(t, 401, errOf(issuer.Verify(t.Context(), fresh)))
}

func TestIssuerOutageIsNeverARejection(t *testing.T) {
	for name, fault := range map[string]*http.HandlerFunc{
		"502":        answer(502, "", ""),
		"a page":     answer(200, "text/html", "<html>"),
		"other JSON": answer(200, "application/json", "{}"),
	} {
		t.Run(name, func(t *testing.T) {
			advance := auth.StopClock(t)
			idp := newProvider(t)
			issuer, token := idp.issuer(auth.IssuerConfig{}), idp.token(nil)
			idp.override.Store(fault)
			for range 10 {
				want(t, 503, errOf(issuer.Verify(t.Context(), token)))
			}
			idp.override.Store(nil)
			advance(2 * time.Second)
			want(t, 200, errOf(issuer.Verify(t.Context(), token)))

			idp.override.Store(fault)
			advance(30 * time.Minute)
			want(t, 200, errOf(issuer.Verify(t.Context(), token)))
			want(t, 503, errOf(issuer.Verify(t.Context(), idp.signed(newKey("perhaps new"), "", nil))))
			advance(time.Hour)
			want(t, 503, errOf(issuer.Verify(t.Context(), token)))
		})
	}
}

func TestHungIssuerTimesOut(t *testing.T) {
	auth.SetIssuerTimeout(t, 50*time.Millisecond)
	idp := newProvider(t)
	idp.override.Store(new(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		<-r.Context().Done()
	})))
	for _, config := range []auth.IssuerConfig{{}, {JWKSURL: idp.server.URL + "/jwks"}, {Introspection: account}} {
		want(t, 503, errOf(idp.issuer(config).Verify(t.Context(), idp.token(nil))))
	}
}
