package document

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/resumegate/resumegate/internal/rawjson"
)

func anyWorld(t *rapid.T) *world {
	return newWorld(t, forms[rapid.SampledFrom(slices.Sorted(maps.Keys(forms))).Draw(t, "form")]())
}

// anyOperation draws an operation that may be wrong in any way.
func anyOperation(t *rapid.T) string {
	item := "/skills/" + rapid.SampledFrom([]string{"0", "1", "3", "9", "@a", "@b", "@d"}).Draw(t, "item")
	return rapid.SampledFrom([]string{
		"remove " + item, "copy " + item + " /skills/-", "move " + item + " /skills/0", "replace " + item + ` {"name":"R"}`,
		"replace " + item + "/level 9", "replace " + item + `/level "3"`, "remove " + item + "/name", "add " + item + "/uses [{}]",
		"add " + item + "/stray 1", "add " + item + ` {"id":"b","name":"I"}`, "test " + item + "/level 1", "move " + item + " /name",
		`replace /name "N"`, `add /links/- {}`, `replace /pages/0/main "M"`,
		"replace_text " + item + ` Algol ""`, `replace_text /skills Basic "Visual Basic"`, `replace_text /headline Engineer "Poet"`,
	}).Draw(t, "operation")
}

// Each patch also appends a tag of its own, which shows how often it landed.
func TestEditsLandOnceAndValidOrLeaveNoTrace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := anyWorld(t)
		faults := []fault{none, none, none, lostReply, lostWrite, crash, locked}
		if w.guarded() {
			// Without a guard, nothing can stop a late write or close the gap before one.
			faults = append(faults, lateWrite)
			intrudes := rapid.SliceOfN(rapid.Bool(), 0, 10).Draw(t, "outside edits")
			w.beforeWrite = func() {
				if len(intrudes) > 0 {
					if intrudes[0] {
						w.outside(fmt.Sprintf(`add /tags/- "outside%d"`, len(intrudes)))
					}
					intrudes = intrudes[1:]
				}
			}
		}
		w.faults = rapid.SliceOfN(rapid.SampledFrom(faults), 0, 10).Draw(t, "faults")

		var outcomes sync.Map
		var group sync.WaitGroup
		for writer, patches := range rapid.SliceOfN(rapid.SliceOfN(rapid.SliceOfN(rapid.Custom(anyOperation), 0, 2), 1, 4), 1, 4).Draw(t, "writers") {
			session := w.session(fmt.Sprint(writer % 3))
			group.Go(func() {
				for i, operations := range patches {
					if i%2 == 0 {
						_, _ = w.kind.Read(context.Background(), session, "1", nil)
					}
					tag := fmt.Sprintf(`"w%d.%d"`, writer, i)
					_, err := w.kind.Patch(context.Background(), session, "1", request(strings.Join(append(operations, "add /tags/- "+tag), "; ")))
					outcomes.Store(tag, err)
				}
			})
		}
		group.Wait()
		if w.late != nil {
			w.late()
		}

		for tag, outcome := range outcomes.Range {
			err, _ := outcome.(error)
			count := strings.Count(w.document, tag.(string))
			if unknown := err != nil && strings.Contains(err.Error(), "outcome is unknown"); count > 1 || !unknown && (count == 1) != (err == nil) {
				t.Fatalf("%s is there %d times after: %v", tag, count, err)
			}
			if err != nil && strings.Contains(err.Error(), "HTTP 400") {
				t.Fatalf("the product could not apply %s", tag)
			}
		}
		tags := "[]"
		for _, document := range w.history {
			document = rawjson.Compact([]byte(document))
			ids := gjson.Get(document, "[skills.#.id,skills.#.uses.#.id,links.#.id]|@flatten:{\"deep\":true}").Array()
			unique := map[string]bool{}
			for _, id := range ids {
				unique[id.Raw] = true
			}
			if violations := w.kind.rules.NewViolations("", document); len(violations) > 0 || len(unique) != len(ids) {
				t.Fatalf("stored %s: %v", document, violations)
			}
			if !strings.HasPrefix(rawjson.Get(document, "tags"), strings.TrimSuffix(tags, "]")) {
				t.Fatalf("an edit was lost between %s and %s", tags, document)
			}
			tags = rawjson.Get(document, "tags")
		}
	})
}

// The caller reads a list once, and writes each of its calls from that read
// while the list is reordered, by others and by those calls.
func TestAnIndexNeverHitsAnotherItem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := anyWorld(t)
		list := rapid.SampledFrom([]string{"skills", "tags"}).Draw(t, "list")
		w.read(rapid.SampledFrom([][]string{nil, {"/" + list}}).Draw(t, "paths")...)
		names := func() []string {
			var names []string
			for _, item := range gjson.Parse(w.get(list)).Array() {
				names = append(names, item.Get("id").Str+item.Str)
			}
			return names
		}
		read := names()
		fresh := func(n string) string {
			if list == "tags" {
				return `"` + n + `"`
			}
			return `{"id":"` + n + `","name":"N","level":1}`
		}
		for step, index := range rapid.Permutation([]int{0, 1, 2}).Draw(t, "indices") {
			for i := range rapid.IntRange(0, 2).Draw(t, "other changes") {
				at := rapid.IntRange(0, len(names())).Draw(t, "at")
				insert, kind := fmt.Sprintf("add /%s/%d %s", list, at, fresh(fmt.Sprint("n", step, i))), rapid.IntRange(0, 3).Draw(t, "kind")
				switch {
				case kind == 0:
					_, _ = w.try(request(insert))
				case kind == 1 || at == len(names()):
					w.outside(insert)
				case kind == 2:
					w.outside(fmt.Sprintf("move /%s/%d /%[1]s/0", list, at))
				case list == "skills":
					// In a list of values, one removed and one put in its place is an edit.
					w.outside(fmt.Sprintf("remove /%s/%d", list, at))
				}
			}
			for range rapid.IntRange(1, 2).Draw(t, "tries") {
				before, writes := names(), len(w.history)
				_, err := w.try(request(fmt.Sprintf("remove /%s/%d", list, index)))
				if _, refused := errors.AsType[*PatchError](err); refused || err == nil && len(w.history) == writes {
					continue
				}
				if err != nil || before[index] != read[index] {
					t.Fatalf("read %v, then index %d of %v was removed: %v", read, index, before, err)
				}
				break
			}
		}
	})
}
