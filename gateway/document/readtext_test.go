package document

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func (w *world) readText(paths ...string) string {
	w.t.Helper()
	result, err := w.kind.ReadText(context.Background(), w.session("me"), "1", paths)
	if err != nil {
		w.t.Fatalf("read as text: %v", err)
	}
	w.base = gjson.GetBytes(result, "base").Str
	return gjson.GetBytes(result, "text").Str
}

func TestDesignThatATextLeavesOutIsNotSeen(t *testing.T) {
	p := forms["operations"]()
	p.spec.Design = []string{"/pages", "/order"}
	w := newWorld(t, p)
	w.readText()
	w.refused(`remove /order/0`, "no record that you read")
	w.read()
	w.outside(`replace /pages/0/main "theirs"; move /tags/0 /tags/2`)
	w.readText()
	overwrite := request(`replace /pages [{"main":"m"}]`)
	overwrite.Base = w.base
	w.based(`remove /tags/0`)
	w.want("tags", `["z","x"]`)
	if _, err := w.try(overwrite); err == nil {
		t.Fatal("a change that the text left out was overwritten")
	}
	w.contains(w.readText("/pages"), "main: theirs")
	w.based(`replace /pages/0/main "mine"`)
}

func TestAnItemThatWasReadByItsIDHasNoIndex(t *testing.T) {
	w := plain(t)
	w.contains(w.readText("/skills/@b"), "/skills/@b\nname: Basic")
	w.refused(`remove /skills/1`, "no record that you read")
}

func TestATextPastTheLimitIsRefused(t *testing.T) {
	w := plain(t)
	w.options.MaxResult = 1000
	w.restart()
	w.outside(`replace /headline "` + strings.Repeat("word ", 300) + `"`)
	_, err := w.kind.ReadText(t.Context(), w.session("me"), "1", nil)
	w.contains(fmt.Sprint(err), "Read smaller parts")
	w.refused(`remove /tags/0`, "no record that you read")
}
