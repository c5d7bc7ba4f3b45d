package document

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestAReadOnlyFieldThatMovesIsNoLossUnlessThePatchSetIt(t *testing.T) {
	w := plain(t)
	w.options.Schema = compile(json.RawMessage(`{"properties":{"name":{},"headline":{"readOnly":true}}}`))
	w.restart()
	w.normalize = func(document string) string {
		return regexp.MustCompile(`"headline":"[^"]*"`).ReplaceAllString(document, `"headline":"Saved `+strconv.Itoa(w.version)+`"`)
	}
	if result := w.patch(`replace /name "Bea"`).Raw; strings.Contains(result, "stored") || !strings.Contains(w.document, "Saved") {
		t.Errorf("got %s for %s", result, w.document)
	}
	w.contains(w.patch(`replace /headline "Mine"`).Get("stored.0.sent").Str, "Mine")
}
