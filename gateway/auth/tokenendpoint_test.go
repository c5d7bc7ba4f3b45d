package auth_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/resumegate/resumegate/gateway/auth"
)

func tokenEndpoint(t *testing.T, handler http.HandlerFunc) *auth.TokenEndpoint {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &auth.TokenEndpoint{URL: server.URL, ClientID: account.ClientID, ClientSecret: account.ClientSecret, Audience: "api", Scopes: []string{"a", "b"}}
}

// numbering issues "token1", "token2" and so on for one grant type.
func numbering(t *testing.T, grant string) http.HandlerFunc {
	var issued atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		if !isGateway(r) || r.PostFormValue("grant_type") != grant || r.PostFormValue("audience") != "api" || r.PostFormValue("scope") != "a b" || r.PostForm.Has("resource") {
			t.Errorf("the endpoint got %v", r.PostForm)
		}
		writeJSON(w, claims{"access_token": fmt.Sprint("token", issued.Add(1)), "token_type": "bearer", "expires_in": 300})
	}
}

func TestClientCredentialsAreSharedAndRenewed(t *testing.T) {
	advance := auth.StopClock(t)
	gate := sending(auth.CredentialConfig{ClientCredentials: tokenEndpoint(t, numbering(t, "client_credentials"))})
	expect := func(user, token string) {
		got := must(gate.Header(t.Context(), &auth.Caller{Subject: user}))
		if !reflect.DeepEqual(got, http.Header{"Authorization": {"Bearer " + token}, "X-Forwarded-User": {user}}) {
			t.Errorf("%s sends %v, want %s", user, got, token)
		}
	}
	together(20, func(i int) { expect(fmt.Sprint("user", i), "token1") })
	advance(280 * time.Second)
	expect("ida", "token2")
	want(t, 200, gate.Denied(t.Context(), &auth.Caller{Subject: "ida"}))
	expect("ida", "token3")
}

func TestExchangeIsPerToken(t *testing.T) {
	idp := newProvider(t)
	issuer, issue := idp.issuer(auth.IssuerConfig{}), numbering(t, "urn:ietf:params:oauth:grant-type:token-exchange")
	gate := sending(auth.CredentialConfig{Exchange: tokenEndpoint(t, func(w http.ResponseWriter, r *http.Request) {
		want(t, 200, errOf(issuer.Verify(r.Context(), r.PostFormValue("subject_token"))))
		issue(w, r)
	})})
	ida, ivo := idp.token(nil), idp.token(claims{"sub": "ivo"})
	for _, step := range [][2]string{{ida, "token1"}, {ivo, "token2"}, {ida, "token1"}} {
		got := must(gate.Header(t.Context(), must(issuer.Verify(t.Context(), step[0]))))
		if !reflect.DeepEqual(got, http.Header{"Authorization": {"Bearer " + step[1]}}) {
			t.Errorf("got %v, want %s", got, step[1])
		}
	}
	wantError(t, errOf(gate.Header(t.Context(), &auth.Caller{Kind: auth.KindOwn, Subject: "owen", Ticket: "t"})), "only a token of the operator's issuer")
}

func TestFailedExchangeSendsNothingAndRepeatsNoToken(t *testing.T) {
	idp := newProvider(t)
	token := idp.token(nil)
	c := must(idp.issuer(auth.IssuerConfig{}).Verify(t.Context(), token))
	const json = "application/json"
	for name, test := range map[string]struct {
		reply *http.HandlerFunc
		code  int
	}{
		"an echo":         {answer(200, json, `{"access_token":"`+token+`"}`), 503},
		"a dead token":    {answer(400, json, `{"error":"invalid_grant","error_description":"`+token+`"}`), 401},
		"our own mistake": {answer(401, json, `{"error":"invalid_client"}`), 503},
		"a fault":         {answer(500, "text/plain", token), 503},
		"a redirect":      {answer(307, "", ""), 503},
		"no bearer":       {answer(200, json, `{"access_token":"x","token_type":"N_A"}`), 503},
		"a line break":    {answer(200, json, `{"access_token":"x\ny"}`), 503},
	} {
		header, err := sending(auth.CredentialConfig{Exchange: tokenEndpoint(t, *test.reply)}).Header(t.Context(), c)
		if status(err) != test.code || header != nil || strings.Contains(err.Error(), token) {
			t.Errorf("%s: got %v, %v; want %d", name, header, err, test.code)
		}
	}
}
