package oauth

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/internal/need"
)

func init() { need.Seed() }

// issued returns one of everything secret, after a full flow.
func issued(s *site) (secrets map[string]string) {
	a, b := s.app("App", loopback), s.signedIn("alice")
	code := a.code(b)
	first := a.redeem(code).tokens()
	second := a.refresh(first.Refresh).tokens()
	c := s.live(second.Access, "read", "write")
	secrets = map[string]string{
		"code": code, "unused code": a.code(b), "first access": first.Access, "first refresh": first.Refresh,
		"access": second.Access, "refresh": second.Refresh, "key": b.makeKey("Script", "read"), "ticket": c.Ticket, "product key": c.Key,
	}
	for _, cookie := range b.client.Jar.Cookies(must(url.Parse(s.url + accountPath))) {
		if strings.HasPrefix(cookie.Value, browserPrefix) {
			secrets["cookie"] = cookie.Value
		}
	}
	return secrets
}

func TestTheStoreAndTheLogHoldNoSecret(t *testing.T) {
	for _, login := range []string{LoginAPIKey, LoginSession} {
		s := newSite(t, func(o *Options) { o.Login = login })
		secrets := issued(s)
		kept := string(must(os.ReadFile(s.file+"-wal"))) + string(must(os.ReadFile(s.file))) + s.log.text.String()
		if !strings.Contains(kept, secret.Hash(secrets["access"])) {
			t.Fatal("the search is not of the real store")
		}
		_, rest, _ := locate(strings.TrimSpace(secrets["ticket"]), ticketPrefix(grantFolder), grantFolder)
		secrets["ticket"] = rest[:secretLength]
		for name, value := range secrets {
			if strings.Contains(kept, value[len(value)-16:]) {
				t.Errorf("%s login: the %s was kept", login, name)
			}
		}
	}
}

func TestTheGatewaysSecretPlaysNoPartInATokenOrABrowsersSession(t *testing.T) {
	s := newSite(t)
	b := s.signedIn("alice")
	got := s.app("App", loopback).connect(b)
	s.reload(func(o *Options) { o.Secret = secret.NewKey() })
	must(s.node().Resume(t.Context(), s.live(got.Access, "read", "write").Ticket))
	b.account().says("alice@example.com")
}

func TestEachSecretServesOnlyItsOwnPurpose(t *testing.T) {
	s := newSite(t)
	secrets := issued(s)
	for _, name := range []string{"code", "unused code", "refresh", "ticket", "cookie"} {
		s.dead(secrets[name])
		for _, prefix := range []string{accessPrefix, keyPrefix} {
			s.dead(prefix + secrets[name][len(accessPrefix):])
		}
	}
	if _, err := s.node().Resume(t.Context(), secrets["access"]); !errors.Is(err, auth.ErrRejected) {
		t.Errorf("a token as a ticket gives %v", err)
	}
}

func TestAChangedTokenOrTicketIsRejected(t *testing.T) {
	s := newSite(t)
	secrets := issued(s)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"access", "key", "ticket"}).Draw(t, "name")
		good := strings.TrimSpace(secrets[name])
		i := rapid.IntRange(0, len(good)-1).Draw(t, "at")
		changed, find := good[:i]+rapid.StringN(0, 3, -1).Draw(t, "text")+good[i+1:], s.node().Verify
		if name == "ticket" {
			find = s.node().Resume
		}
		if _, err := find(s.Context(), changed); !strings.HasPrefix(changed, good) && !errors.Is(err, auth.ErrRejected) {
			t.Fatalf("%q gives %v", changed, err)
		}
	})
}

func TestATokenFailsOnAnotherGatewayEvenWithTheSameRecords(t *testing.T) {
	s := newSite(t)
	secrets := issued(s)
	s.reload(func(o *Options) { o.URL = must(url.Parse(s.url + "/other")) })
	s.dead(secrets["access"])
	s.dead(secrets["key"])
	if _, err := s.node().Resume(t.Context(), secrets["ticket"]); !errors.Is(err, auth.ErrRejected) {
		t.Errorf("the ticket gives %v", err)
	}
}

func TestATicketLivesAsLongAsItsGrantOrKey(t *testing.T) {
	s := newSite(t)
	secrets := issued(s)
	callers := []*auth.Caller{s.live(secrets["access"], "read", "write"), s.live(secrets["key"], "read")}
	s.wait(2 * defaultAccessLife)
	for _, c := range callers {
		if again := must(s.node().Resume(t.Context(), c.Ticket)); fmt.Sprint(again) != fmt.Sprint(c) {
			t.Errorf("got %+v, want %+v", again, c)
		}
		for _, want := range []bool{false, true, true} {
			if ended := must(s.node().KeyRefused(t.Context(), c)); ended != want {
				t.Errorf("ended = %v", ended)
			}
			s.wait(auth.RefusalGrace)
		}
		if _, err := s.node().Resume(t.Context(), c.Ticket); !errors.Is(err, auth.ErrRejected) {
			t.Errorf("an ended ticket gives %v", err)
		}
	}
}

func TestRevokeUser(t *testing.T) {
	s := newSite(t)
	a, alice := s.app("App", hosted), s.signedIn("alice")
	got, code, key, bobs := a.connect(alice), a.code(alice), alice.makeKey("Script", "read"), a.connect(s.signedIn("bob"))
	s.app("Other", hosted).connect(alice)
	if grants, keys, err := s.node().RevokeUser(t.Context(), "alice"); grants != 2 || keys != 1 || err != nil {
		t.Errorf("got %d grants, %d keys, %v", grants, keys, err)
	}
	s.dead(got.Access)
	s.dead(key)
	a.refresh(got.Refresh).refused(http.StatusBadRequest, "invalid_grant")
	a.redeem(code).refused(http.StatusBadRequest, "invalid_grant")
	alice.account().says("Sign in to")
	s.live(bobs.Access, "read", "write")
}

func TestAStoreOutageIsNeverARejection(t *testing.T) {
	s := newSite(t)
	a, b := s.app("App", loopback), s.signedIn("alice")
	got, code := a.connect(b), a.code(b)
	ticket := s.live(got.Access, "read", "write").Ticket

	s.store.down.Store(true)
	_, verifyErr := s.node().Verify(t.Context(), got.Access)
	_, resumeErr := s.node().Resume(t.Context(), ticket)
	if !errors.Is(verifyErr, errDown) || !errors.Is(resumeErr, errDown) || errors.Is(errors.Join(verifyErr, resumeErr), auth.ErrRejected) {
		t.Errorf("got %v and %v", verifyErr, resumeErr)
	}
	for _, r := range []*reply{a.redeem(code), a.refresh(got.Refresh), a.post(revokePath, "token", got.Refresh), a.post(revokePath, "token", got.Access)} {
		r.lacks(errDown.Error()).refused(http.StatusServiceUnavailable, "temporarily_unavailable")
	}
	b.account().want(http.StatusServiceUnavailable)

	s.store.down.Store(false)
	a.redeem(code).tokens()
	a.refresh(got.Refresh).tokens()
}

func TestVerifyCostsOneReadAndSeldomAWrite(t *testing.T) {
	s := newSite(t)
	got := s.app("App", loopback).connect(s.signedIn("alice"))
	s.store.reads.Store(0)
	s.store.writes.Store(0)
	for range 2 {
		for range 50 {
			must(s.node().Verify(t.Context(), got.Access))
		}
		s.wait(useInterval)
	}
	if reads, writes := s.store.reads.Load(), s.store.writes.Load(); reads != 100 || writes != 2 {
		t.Errorf("100 calls over two minutes took %d reads and %d writes", reads, writes)
	}
}

func BenchmarkVerify(b *testing.B) {
	for _, installs := range []int{1, maxConnections} {
		b.Run(fmt.Sprint(installs, " installs"), func(b *testing.B) {
			s := newSite(b)
			a, browser := s.app("App", loopback), s.signedIn("alice")
			var got tokenResponse
			for range installs {
				got = a.refresh(a.connect(browser).Refresh).tokens()
			}
			s.live(got.Access, "read", "write")
			b.ReportAllocs()
			for b.Loop() {
				must(s.nodes[0].Verify(b.Context(), got.Access))
			}
		})
	}
}
