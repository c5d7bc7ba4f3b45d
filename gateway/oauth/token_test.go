package oauth

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/resumegate/resumegate/config"
)

func TestCodeRefusals(t *testing.T) {
	s := newSite(t)
	a, other, b := s.app("App", "http://localhost:1/callback"), s.app("Other", loopback), s.signedIn("alice")
	code := a.code(b)
	for _, test := range [][3]string{
		{"code_verifier", verifier + "x", "invalid_grant"},
		{"code_verifier", "", "invalid_request"},
		{"redirect_uri", "http://localhost:2/callback", "invalid_grant"},
		{"client_id", other.id, "invalid_grant"},
		{"code", code + "x", "invalid_grant"},
		{"code", "x", "invalid_grant"},
		{"resource", s.url + "2", "invalid_target"},
		{"grant_type", "password", "unsupported_grant_type"},
		{"grant_type", "", "invalid_request"},
	} {
		a.redeem(code, test[0], test[1]).refused(http.StatusBadRequest, test[2])
	}
	b.do(http.MethodPost, s.url+tokenPath, `{}`, "Content-Type", "application/json").refused(http.StatusBadRequest, "invalid_request")
	a.redeem(code).tokens()

	code = a.code(b)
	s.wait(codeLife)
	a.redeem(code).refused(http.StatusBadRequest, "invalid_grant")
}

func TestAReusedCodeEndsWhatItIssued(t *testing.T) {
	s := newSite(t)
	a, b := s.app("App", loopback), s.signedIn("alice")
	elsewhere, code := a.connect(b), a.code(b)
	first := a.redeem(code).tokens()
	second := a.refresh(first.Refresh).tokens()

	a.redeem(code, "code_verifier", verifier+"x").refused(http.StatusBadRequest, "invalid_grant")
	s.live(second.Access, "read", "write")

	a.redeem(code).refused(http.StatusBadRequest, "invalid_grant")
	s.dead(first.Access)
	s.dead(second.Access)
	a.refresh(second.Refresh).refused(http.StatusBadRequest, "invalid_grant")
	s.live(elsewhere.Access, "read", "write")
}

func TestACodeRacedForWorksOnce(t *testing.T) {
	s := newSite(t)
	a := s.app("App", loopback)
	code := a.code(s.signedIn("alice"))
	var won atomic.Int64
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if a.redeem(code).status == http.StatusOK {
				won.Add(1)
			}
		})
	}
	if group.Wait(); won.Load() != 1 {
		t.Errorf("%d requests got tokens", won.Load())
	}
}

func TestAccessTokensExpire(t *testing.T) {
	s := newSite(t, func(o *Options) { o.AccessTokenLife = config.Duration(time.Minute) })
	a := s.app("App", loopback)
	got := a.connect(s.signedIn("alice"))
	s.wait(30 * time.Second)
	s.live(got.Access, "read", "write")
	s.wait(30 * time.Second)
	s.dead(got.Access)
	s.live(a.refresh(got.Refresh).tokens().Access, "read", "write")
}

func TestInstallsOfOneClientAreIndependent(t *testing.T) {
	s := newSite(t)
	a, b := s.app("App", loopback), s.signedIn("alice")
	laptop, desktop := a.connect(b), a.connect(b, "scope", "read")
	if s.live(laptop.Access, "read", "write").Credential == s.live(desktop.Access, "read").Credential {
		t.Error("two installs share what they have seen")
	}
	for range maxConnections + 5 {
		a.code(b) // Never redeemed.
	}
	laptop, desktop = a.refresh(laptop.Refresh).tokens(), a.refresh(desktop.Refresh).tokens()

	// Past the limit the longest idle goes.
	s.wait(2 * useInterval)
	s.live(laptop.Access, "read", "write")
	for range maxConnections - 1 {
		a.connect(b)
	}
	s.live(laptop.Access, "read", "write")
	s.dead(desktop.Access)
}
