package event

import (
	"bytes"
	"errors"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/secret"
)

func hookCount(t *testing.T, l *Log, c *auth.Caller) int {
	t.Helper()
	return len(call[list[hookReply]](t, l, c, "GET /hooks", "", http.StatusOK).Items)
}

func TestHookGetsItsOwnersEventsOfItsType(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		l := w.node()
		w.run(w.node())
		made := w.hook(l, annReader, updated, "/ann")
		jobs := w.hook(l, ann, applied, "/jobs")
		w.publish(l, bob, updated, "bob's")
		w.publish(l, ann, applied, "job")
		w.publish(l, ann, updated, "a")
		w.untilBacklog(l, 0)
		if d := w.at("/ann"); len(d) != 1 || !d[0].signedWith(made.Secret, "X-Resumegate") {
			t.Fatalf("got %+v", d)
		}

		listed := serve(l, annReader, "GET /hooks", "").Body.String()
		if !strings.Contains(listed, made.ID) || strings.Contains(listed, made.Secret) || strings.Contains(listed, "/ann") || strings.Contains(listed, jobs.ID) {
			t.Errorf("the list is %s", listed)
		}
		call[errorReply](t, l, bob, "DELETE /hooks/"+made.ID, "", http.StatusNotFound)
		call[errorReply](t, l, annReader, "DELETE /hooks/"+jobs.ID, "", http.StatusNotFound)
		call[struct{}](t, l, ann, "DELETE /hooks/"+made.ID, "", http.StatusNoContent)
		w.publish(l, ann, updated, "too late")
		w.untilBacklog(l, 0)
		w.wantDocuments("/ann", "a")
		w.wantDocuments("/jobs", "job")
	})
}

func TestHookFollowsItsCredential(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		l := w.node()
		w.hook(l, ann, applied, "/hook")
		var outages atomic.Int32
		w.resume = func(string) (*auth.Caller, error) {
			if outages.Add(1) == 2 {
				panic("the check broke")
			}
			return nil, errors.New("the upstream is down")
		}
		w.run(l)
		w.publish(l, ann, applied, "held")
		w.until("more outages than there are attempts", func() bool { return outages.Load() > attempts })
		w.wantDocuments("/hook", "")
		w.setResume(ann, nil)
		w.untilBacklog(l, 0)

		for _, step := range []struct {
			document string
			caller   *auth.Caller
			err      error
			hooks    int
		}{
			{"scope withdrawn", annReader, nil, 1},
			{"restored", ann, nil, 1},
			{"revoked", nil, auth.ErrRejected, 0},
		} {
			w.setResume(step.caller, step.err)
			w.publish(l, ann, applied, step.document)
			w.untilBacklog(l, 0)
			if n := hookCount(t, l, ann); n != step.hooks {
				t.Errorf("%s: %d hooks", step.document, n)
			}
		}
		w.wantDocuments("/hook", "held restored")
	})
}

func TestHooksAreLimitedAndRevoked(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		nodes := []*Log{w.node(), w.node()}
		var makers sync.WaitGroup
		for i := range maxHooks + 10 {
			makers.Go(func() {
				serve(nodes[i%2], ann, "POST /hooks", "\ufeff"+hookBody(updated, "https://example.com")+"\r\n")
			})
		}
		makers.Wait()
		l := nodes[0]
		call[errorReply](t, l, ann, "POST /hooks", hookBody(updated, "https://example.com"), http.StatusConflict)
		w.hook(l, bob, updated, "/bob")
		w.publish(l, ann, updated, "a")
		w.untilBacklog(l, maxHooks)
		if n, err := l.RevokeUser(ctx, ann.User); n != maxHooks || err != nil || hookCount(t, l, ann) != 0 || hookCount(t, l, bob) != 1 {
			t.Errorf("revoked %d, %v", n, err)
		}
		w.untilBacklog(l, 0)
	})
}

func TestHookNeverReachesAPrivateAddress(t *testing.T) {
	w := newWorld(t, "bolt")
	l := w.node()
	w.hook(l, ann, updated, "/hook")
	w.address = netip.MustParseAddr("127.0.0.1")
	call[errorReply](t, l, ann, "POST /hooks", hookBody(updated, "https://example.com"), http.StatusBadRequest)
	w.run(l)
	w.publish(l, ann, updated, "a")
	w.untilBacklog(l, 0)
	w.wantDocuments("/hook", "")
	if !w.logged("public address") {
		t.Error("the cause was not logged")
	}
}

func TestHookSealedUnderAnotherSecretIsKept(t *testing.T) {
	w := newWorld(t, "bolt")
	l := w.node()
	w.hook(l, ann, updated, "/hook")
	w.publish(l, ann, updated, "a")
	w.key = secret.NewKey()
	w.run(w.node())
	w.until("a delayLog", func() bool { return w.logged("another secret") })
	w.run(l)
	w.untilBacklog(l, 0)
	w.wantDocuments("/hook", "a")
}

func TestSecretsStayOutOfTheStoreAndTheLog(t *testing.T) {
	w := newWorld(t, "bolt")
	w.answer = func(http.ResponseWriter, *http.Request, int) { panic(http.ErrAbortHandler) }
	l := w.node("/operator-path")
	made := w.hook(l, ann, updated, "/hook-path")
	w.publish(l, ann, updated, "a")
	stop := w.run(l)
	w.untilBacklog(l, 0)
	stop()
	file, err := os.ReadFile(w.file)
	must(t, err)
	recent, err := os.ReadFile(w.file + "-wal")
	must(t, err)
	file = append(file, recent...)
	if !bytes.Contains(file, []byte(made.ID)) || !w.logged(made.ID) || !w.logged("webhook 1") {
		t.Fatal("the search would prove nothing")
	}
	for _, text := range []string{made.Secret, ann.Ticket, "operator-secret", "operator-path", "hook-path", "127.0.0.1"} {
		if bytes.Contains(file, []byte(text)) || w.logged(text) {
			t.Errorf("%q has leaked", text)
		}
	}
}
