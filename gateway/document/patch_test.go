package document

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/gateway/upstream"
)

func TestEveryFormWritesWhatWasValidated(t *testing.T) {
	calls := map[string]string{
		"receipt": "read write read write read", "weakened tag": "read write write write",
		"no guard": "read read write read read write read", "in a string": "read read write read write",
		"no version in the reply": "read read write read read write read",
	}
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, form())
			before := w.read().Get("version").Str
			result := w.patch(`add /skills/- {"name":"<Go>","years":"4"}; move /skills/@c /skills/0; remove /tags/1`)
			id := result.Get(`ids./skills/4`).Str
			w.want("skills.4", `{"id":"`+id+`","name":"<Go>","years":4,"level":0}`)
			w.want("skills.#.id", `["c","a","b","d","`+id+`"]`)
			if version := result.Get("version").Str; version == "" || version == before || result.Get("stored").Exists() {
				t.Errorf("after version %s: %s", before, result)
			}
			next := request(`replace /name "Grace"`)
			next.ExpectedVersion = result.Get("version").Str
			last, err := w.try(next)
			if err != nil {
				t.Fatal(err)
			}
			want := calls[name]
			if want == "" {
				want = "read write write"
			}
			w.wantCalls(want)
			if got := w.read().Get("version").Str; got != last.Get("version").Str {
				t.Errorf("a read gives version %s after %s", got, last)
			}
			w.outside(`replace /name "Edsger"`)
			w.refused(`replace /name "Ada"`, `"Edsger"`)
		})
	}
}

func TestConcurrentAppendsAllSurvive(t *testing.T) {
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, form())
			writes, conflicts := 0, 0
			w.options.OnConflict = func() { conflicts++ }
			w.restart()
			if w.guarded() {
				w.beforeWrite = func() {
					if writes++; writes%5 < 2 {
						w.outside(`add /tags/- "outside"`)
					}
				}
			}
			var group sync.WaitGroup
			for i := range 50 {
				group.Go(func() {
					if _, err := w.kind.Patch(t.Context(), w.session(fmt.Sprint(i%3)), "1", request(fmt.Sprintf(`add /skills/- {"name":"n%d"}`, i))); err != nil {
						t.Error(err)
					}
				})
			}
			group.Wait()
			w.want("skills.#", "54")
			w.want("tags.#", fmt.Sprint(3+len(w.history)-50))
			for i := range 50 {
				w.want(fmt.Sprintf(`skills.#(name=="n%d")#|#`, i), "1")
			}
			if w.guarded() && conflicts == 0 {
				t.Error("no conflict was counted")
			}
		})
	}
}

func TestRetriesAreBounded(t *testing.T) {
	w := plain(t)
	w.beforeWrite = func() { w.outside(`add /tags/- "outside"`) }
	_, err := w.try(request(`replace /name "Grace"`))
	w.contains(fmt.Sprint(err), "keeps changing", "nothing was written")
	w.want("tags.#", fmt.Sprint(3+maxAttempts))
}

func TestAConflictStatusThatIsNoConflictIsPassedOn(t *testing.T) {
	w := plain(t)
	w.faults = []fault{locked}
	_, err := w.try(request(`replace /name "Grace"`))
	if refused, ok := errors.AsType[*upstream.Error](err); !ok || refused.Status != 409 {
		t.Errorf("got %v", err)
	}
	w.wantCalls("read write read")
}

func TestAWriteWithoutAnAnswer(t *testing.T) {
	for _, c := range []struct {
		form   string
		faults []fault
		calls  string
		landed bool
	}{
		{"operations", []fault{lostReply}, "read write read", true},
		{"operations", []fault{crash}, "read write read", true},
		{"operations", []fault{lostWrite}, "read write read write", true},
		{"operations", []fault{lateWrite}, "read write read write read", true},
		{"strong tag", []fault{lostWrite, lostReply}, "read write read write read", true},
		{"operations", []fault{lostWrite, lostWrite}, "read write read write read", false},
		{"no guard", []fault{lostReply}, "read write read", true},
		{"no guard", []fault{lateWrite}, "read write read", false},
	} {
		for _, lines := range []string{`add /tags/- "w"`, `add /skills/- {"name":"Go"}`, `move /skills/@d /skills/0`, `remove /skills/@a`} {
			w := newWorld(t, forms[c.form]())
			w.faults = c.faults
			_, err := w.try(request(lines))
			w.wantCalls(c.calls)
			if (err == nil) != c.landed || (len(w.history) == 1) != c.landed {
				t.Errorf("%s, %v, %s: %v after %d writes", c.form, c.faults, lines, err, len(w.history))
			}
			if _, ok := errors.AsType[*upstream.Error](err); err != nil && (!ok || !strings.Contains(err.Error(), "outcome is unknown")) {
				t.Error(err)
			}
		}
	}
}

func TestALostWriteIsNotTakenForAnothersEdit(t *testing.T) {
	w := plain(t)
	w.faults, w.beforeWrite = []fault{lostWrite}, func() { w.outside(`add /links/- {"id":8,"url":"theirs"}`) }
	_, err := w.try(request(`add /links/- {"url":"mine"}`))
	w.contains(fmt.Sprint(err), "outcome is unknown")
	w.wantCalls("read write read")
}

func TestAHangUpNeitherCutsAWriteNorLetsItsRetryHitAnotherItem(t *testing.T) {
	w := plain(t)
	w.read()
	ctx, hangUp := context.WithCancel(t.Context())
	w.beforeWrite = hangUp
	if outcome, err := w.kind.Patch(ctx, w.session("me"), "1", request(`remove /skills/1`)); err != nil || !outcome.Wrote {
		t.Fatal(err)
	}
	w.contains(w.patch(`remove /skills/1`).Raw, "already landed")
	if _, err := w.kind.Patch(ctx, w.session("me"), "1", request(`remove /skills/@a`)); !errors.Is(err, context.Canceled) {
		t.Errorf("a call that was over before its turn: %v", err)
	}
	w.want("skills.#.id", `["a","c","d"]`)
}

func TestNoAnswerComesFromTheCacheAlone(t *testing.T) {
	w := plain(t)
	w.read()
	w.outside(`add /skills/- {"id":"e","name":"Elm","level":1}`)
	w.patch(`test /skills/@e/level 1; replace /skills/@e/level 2`)
	w.wantCalls("read read write")
	w.refused(`replace /skills/@e/level 9`, "at most 5")
	w.wantCalls("read")
	w.contains(w.patch(`replace /name "Ada"`).Raw, `"applied":0`)
	w.wantCalls("read")

	preview := request(`replace /name "Grace"`)
	preview.Whole = true
	outcome, err := w.kind.Preview(t.Context(), w.session("me"), "1", preview)
	if err != nil || outcome.Wrote || gjson.GetBytes(outcome.Result, "data.name").Str != "Grace" {
		t.Errorf("%s, %v", outcome.Result, err)
	}
	w.contains(string(outcome.Result), `"changes":[{"op":"replace","path":"/name","old":"Ada","value":"Grace"}]`, `"preview":true`)
	w.wantCalls("read")
}

func TestAPreviewKnowsOfALock(t *testing.T) {
	w := plain(t)
	w.options.Config.Locked = "/data/locked"
	w.restart()
	preview := func(lines string) error {
		_, err := w.kind.Preview(t.Context(), w.session("me"), "1", request(lines))
		return err
	}
	w.outside(`add /locked true`)
	w.contains(fmt.Sprint(preview(`replace /name "Grace"`)), "Refused", "is locked")
	w.contains(fmt.Sprint(preview(`replace /skills/@a/level 9`)), "at most 5", "is locked")
	if err := preview(`replace /name "Ada"`); err != nil {
		t.Errorf("a patch that needs no write: %v", err)
	}
	w.outside(`replace /locked false`)
	if err := preview(`replace /name "Grace"`); err != nil {
		t.Errorf("once unlocked: %v", err)
	}
}

func TestAfterRunsBeforeThePatchLeavesTheQueue(t *testing.T) {
	w := plain(t)
	var ran []string
	p := request(`replace /name "Bo"`)
	p.After = func(ctx context.Context) {
		// Another call gives up waiting, while a write that After itself makes goes ahead.
		other, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		for name, ctx := range map[string]context.Context{"other": other, "own": ctx} {
			_ = w.kind.Exclusive(ctx, w.session("me"), "1", func(context.Context) error {
				ran = append(ran, name+" "+w.get("name"))
				return nil
			})
		}
	}
	for range 2 { // The repeat saves nothing, so nothing follows it.
		if _, err := w.try(p); err != nil || !slices.Equal(ran, []string{`own "Bo"`}) {
			t.Fatal(ran, err)
		}
	}
}

func TestExclusiveSharesTheQueueAndKeepsWhatWasSeen(t *testing.T) {
	w := plain(t)
	w.read()
	ctx, hangUp := context.WithCancel(t.Context())
	var group sync.WaitGroup
	err := w.kind.Exclusive(ctx, w.session("me"), "1", func(ctx context.Context) error {
		hangUp()
		group.Go(func() {
			if _, err := w.try(request(`remove /skills/1`)); err != nil {
				t.Error(err)
			}
		})
		w.outside(`replace /name "Grace"`)
		return ctx.Err()
	})
	if group.Wait(); err != nil {
		t.Fatal(err)
	}
	w.wantCalls("read read write")
	w.want("skills.#.id", `["a","c","d"]`)
	w.refused(`replace /name "Edsger"`, `"Grace"`)
}

func TestARenameThatKeepsTheVersionIsNotSentBack(t *testing.T) {
	w := newWorld(t, forms["in a string"]())
	w.read()
	// The product takes only a write that has its present title.
	w.title = "Renamed"
	w.based(`replace /name "Grace"`)
}

func TestAWriteThatAProxySendsTwiceLandsOnce(t *testing.T) {
	for lines, undoable := range map[string]bool{`add /skills/- {"name":"F"}`: true, `add /tags/- "w"`: false, `remove /skills/0`: false} {
		w := plain(t)
		w.read()
		w.faults = []fault{sentTwice}
		// Without an id of its own, the change could be the user's, which an undo must not take back.
		if result := w.based(lines); len(w.history) != 1 || result.Get("undo").Exists() != undoable {
			t.Errorf("%s: %d writes, and %s", lines, len(w.history), result.Raw)
		}
	}
}

func TestACallWhoseOutcomeIsUnknownIsNotAppliedTwice(t *testing.T) {
	const lines = `add /tags/- "w"`
	for form, want := range map[string]string{"operations": `["x","y","z","w"]`, "no guard": `["x","y","z"]`} {
		w := newWorld(t, forms[form]())
		w.read()
		w.faults = []fault{lostWrite, lateWrite}
		w.refused(lines, "outcome is unknown")
		w.faults = nil
		_, _ = w.try(request(lines))
		w.want("tags", want)
		w.read()
		w.patch(`remove /tags/0`)
	}
}
