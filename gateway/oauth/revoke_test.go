package oauth

import (
	"net/http"
	"testing"
)

func TestRevocation(t *testing.T) {
	s := newSite(t)
	a, other, b := s.app("App", loopback), s.app("Other", loopback), s.signedIn("alice")
	got, elsewhere, key := a.connect(b), a.connect(b), b.makeKey("Script", "read")

	for _, token := range []string{got.Access, got.Refresh, "unknown"} {
		other.post(revokePath, "token", token).want(http.StatusOK)
	}
	a.post(revokePath).refused(http.StatusBadRequest, "invalid_request")
	a.post(revokePath, "token", key).refused(http.StatusBadRequest, "unsupported_token_type")
	s.live(got.Access, "read", "write")

	a.post(revokePath, "token", got.Access, "token_type_hint", "refresh_token").want(http.StatusOK)
	s.dead(got.Access)
	got = a.refresh(got.Refresh).tokens()

	for range 2 {
		a.post(revokePath, "token", got.Refresh).want(http.StatusOK)
	}
	s.dead(got.Access)
	a.refresh(got.Refresh).refused(http.StatusBadRequest, "invalid_grant")
	s.live(elsewhere.Access, "read", "write")
}
