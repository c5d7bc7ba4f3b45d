package document

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestAReadOnlyFieldThatMovesIsNoLoss(t *testing.T) {
	w := plain(t)
	w.options.Schema = compile(json.RawMessage(`{"properties":{"name":{},"headline":{"readOnly":true}}}`))
	w.restart()
	w.normalize = func(document string) string {
		return regexp.MustCompile(`"headline":"[^"]*"`).ReplaceAllString(document, `"headline":"Saved `+strconv.Itoa(w.version)+`"`)
	}
	if result := w.patch(`replace /name "Bea"`).Raw; strings.Contains(result, "stored") || !strings.Contains(w.document, "Saved") {
		t.Errorf("got %s for %s", result, w.document)
	}
	w.refused(`replace /headline "Mine"`, "read-only")
}

func TestAResultSaysWhenItListsOnlySomeDifferences(t *testing.T) {
	for count, more := range map[int]bool{maxStored: false, maxStored + 1: true, 3 * maxStored: true} {
		w := plain(t)
		w.document = `{"name":"Ada","skills":[],"tags":[` + strings.Repeat(`"old",`, count) + `"last"]}`
		w.normalize = func(document string) string { return strings.ReplaceAll(document, `"old"`, `"new"`) }
		result := w.patch(`replace /name "Bea"`)
		if listed := result.Get("stored.#").Int(); listed != maxStored || strings.Contains(result.Get("note").Str, "more differences") != more {
			t.Errorf("of %d differences %d are listed, with the note %s", count, listed, result.Get("note"))
		}
	}
}

func TestAResultHasOldValuesOnlyWhereTheyHelp(t *testing.T) {
	long := strings.Repeat("word ", 40)
	lines := `replace /name "Bea"; replace /headline "Poet"; add /skills/- {"name":"Go"}`
	for _, c := range []struct {
		read, undo bool
		want       string
	}{
		{true, true, `[{"op":"replace","path":"/name","old":"Ada"}]`},
		{false, true, `[{"op":"replace","path":"/name","old":"Ada"},{"op":"replace","path":"/headline","oldStart":"` + long[:maxLabel] + `…"}]`},
		{true, false, `[{"op":"replace","path":"/name","old":"Ada"},{"op":"replace","path":"/headline","old":"` + long + `"},{"op":"add","path":"/skills/4"}]`},
	} {
		w := plain(t)
		w.options.Undo = c.undo
		w.restart()
		if w.outside(`replace /headline "` + long + `"`); c.read {
			w.read()
		}
		if got := w.patch(lines).Get("[applied,filled,changes]").Raw; got != "[3,1,"+c.want+"]" {
			t.Errorf("after a read %t, with undo %t: %s", c.read, c.undo, got)
		}
	}
}
