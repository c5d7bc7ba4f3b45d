package document

import (
	"context"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
)

// admitted returns the context of a request of a user.
func admitted(t *testing.T, user string) context.Context {
	hold, err := inflight.Users.Admit(user)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(hold.Release)
	ctx, cancel := context.WithTimeout(inflight.With(t.Context(), hold), 10*time.Second)
	t.Cleanup(cancel)
	return ctx
}

// watchedStore calls before at the start of each Commit.
type watchedStore struct {
	store.Store
	before func()
}

func (s watchedStore) Commit(ctx context.Context, key string, change func(store.Record) (store.Batch, error)) error {
	s.before()
	return s.Store.Commit(ctx, key, change)
}

func TestAHeavyEditEndsItsTurnAtTheCPUBeforeItWaitsForTheStore(t *testing.T) {
	for _, c := range []struct {
		name, operations string
		preview          bool
	}{
		{"a preview", `replace /name "Eve"`, true},
		{"a refusal", `replace /headline "Poet"`, false},
		{"no change", `replace /name "Ada"`, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			w, commits := plain(t), 0
			w.outside("replace /tags [" + strings.Repeat(`"x",`, maxLightWork) + `"x"]`)
			if !c.preview {
				w.read()
				w.outside(`replace /headline "Pilot"`)
			}
			w.options.History = history.New(watchedStore{w.options.Store, func() {
				commits++
				done, err := inflight.Heavy(admitted(t, "ada"))
				if err != nil {
					t.Errorf("no other work got a turn: %v", err)
					return
				}
				done()
			}}, secret.Key{})
			w.restart()
			run := w.kind.Patch
			if c.preview {
				run = w.kind.Preview
			}
			if _, err := run(admitted(t, "ada"), w.session("me"), "1", request(c.operations)); commits == 0 {
				t.Errorf("it recorded nothing: %v", err)
			}
		})
	}
}

func TestTheTextOfAUsualResumeNeedsNoTurnAtTheCPU(t *testing.T) {
	w := plain(t)
	for user := range max(1, runtime.GOMAXPROCS(0)-1) {
		done, err := inflight.Heavy(admitted(t, strconv.Itoa(user)))
		if err != nil {
			t.Fatal(err)
		}
		defer done()
	}
	if _, _, err := w.kind.textView(admitted(t, "ada"), testDocument, nil); err != nil {
		t.Error(err)
	}
}
