package auth_test

import (
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/net/http/httpguts"
	"pgregory.net/rapid"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/secret"
)

var env = auth.CredentialEnv{Resource: resource, Upstream: "https://api.example.com/v1", Secret: secret.NewKey(), Logger: quiet}

func sending(config auth.CredentialConfig) *auth.Authenticator {
	return &auth.Authenticator{Credential: must(auth.NewCredential(config, env))}
}

func TestFixedHeadersNameTheUser(t *testing.T) {
	for setting, name := range map[string]string{"": "X-Forwarded-User", "x-user": "X-User"} {
		gate := sending(auth.CredentialConfig{Headers: auth.Headers{"x-service-key": new("s3cret\r\n")}, UserHeader: setting})
		first := must(gate.Header(t.Context(), &auth.Caller{Subject: "auth0|ida+1@example.com"}))
		must(gate.Header(t.Context(), &auth.Caller{Subject: "bob"}))
		if !reflect.DeepEqual(first, http.Header{"X-Service-Key": {"s3cret"}, name: {"auth0|ida+1@example.com"}}) {
			t.Errorf("header = %v", first)
		}
		want(t, 503, errOf(gate.Header(t.Context(), &auth.Caller{})))
		want(t, 200, gate.Denied(t.Context(), &auth.Caller{Subject: "bob"}))
	}
	want(t, 503, errOf(new(auth.Authenticator).Header(t.Context(), &auth.Caller{Subject: "bob"})))
}

func TestAnySubjectIsSafeInAHeaderAndDecodes(t *testing.T) {
	gate := sending(auth.CredentialConfig{})
	rapid.Check(t, func(t *rapid.T) {
		subject := string(rapid.SliceOfN(rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte("% ,\r\n+"))), 1, 30).Draw(t, "subject"))
		value := must(gate.Header(t.Context(), &auth.Caller{Subject: subject})).Get("X-Forwarded-User")
		if !httpguts.ValidHeaderFieldValue(value) || strings.ContainsAny(value, " \t,") || must(url.PathUnescape(value)) != subject {
			t.Fatalf("%q became %q", subject, value)
		}
	})
}

func TestNewCredentialNamesMistakes(t *testing.T) {
	endpoint := &auth.TokenEndpoint{URL: "https://auth.example.com/token", ClientID: "a", ClientSecret: "b"}
	for _, test := range []struct {
		text   string
		config auth.CredentialConfig
	}{
		{"value on one line", auth.CredentialConfig{Headers: auth.Headers{"X-Key": new("a\nb")}}},
		{"value on one line", auth.CredentialConfig{Headers: auth.Headers{"X-Key": nil}}},
		{"not a header's name", auth.CredentialConfig{UserHeader: "X User"}},
		{"the header X-Forwarded-User", auth.CredentialConfig{Headers: auth.Headers{"x-forwarded-user": new("admin")}}},
		{"the header Authorization", auth.CredentialConfig{Exchange: endpoint, ClientCredentials: endpoint}},
		{"the header Authorization", auth.CredentialConfig{ClientCredentials: endpoint, Assertion: &auth.AssertionConfig{}}},
		{"client_secret", auth.CredentialConfig{Exchange: &auth.TokenEndpoint{URL: endpoint.URL}}},
		{"must be a URL", auth.CredentialConfig{ClientCredentials: &auth.TokenEndpoint{ClientID: "a", ClientSecret: "b"}}},
	} {
		wantError(t, errOf(auth.NewCredential(test.config, env)), test.text)
	}
}
