package document

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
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

func TestShortIDs(t *testing.T) {
	// These share their start and their end.
	const first, second = "019bef5a-93e4-7746-ad39-000000000001", "019bef5a-93e4-7747-ad39-000000000001"
	w := plain(t)
	w.outside(fmt.Sprintf(`replace /skills/0/id %q; replace /skills/1/id %q; add /skills/0/uses/- {"id":"v","text":"y"}`, first, second))
	one, two := "/skills/@"+rawjson.ShortID(first), "/skills/@"+rawjson.ShortID(second)
	w.contains(w.readText(), one+"\nname: Algol", two+"\nname: Basic")
	base := w.base
	w.contains(w.read(two+"/name").Raw, "Basic")

	// An index below a short id means the item that the caller saw there.
	w.outside(`move /skills/0/uses/0 /skills/0/uses/1`)
	w.from(base, `replace `+one+`/uses/0/text "edited"`)
	w.want("skills.0.uses", `[{"id":"v","text":"y"},{"id":"u","text":"edited"}]`)

	w.patch(`move ` + one + ` /skills/-`)
	w.want("skills.3.id", rawjson.Quote(first))
	w.outside(`remove /skills/3`)
	w.refused(`remove `+one, "does not have exactly one item")

	// An exact id wins.
	w.outside(fmt.Sprintf(`replace /skills/1/id %q`, rawjson.ShortID(second)))
	w.contains(w.readText(), "@"+second+"\nname: Basic")
	w.contains(w.readText(two), "Cobol")
}

func TestAnAmbiguousShortIDIsRefusedWithItsCandidates(t *testing.T) {
	var first, second string
	for i, byShort := 0, map[string]string{}; first == ""; i++ {
		second = fmt.Sprintf("long-enough-%d", i)
		first, byShort[rawjson.ShortID(second)] = byShort[rawjson.ShortID(second)], second
	}
	w := plain(t)
	w.outside(fmt.Sprintf(`replace /skills/0/id %q; replace /skills/1/id %q`, first, second))
	w.contains(w.readText(), "@"+first, "@"+second)
	path := "/skills/@" + rawjson.ShortID(first)
	w.refused(`remove `+path, "@"+first, "@"+second)
	_, err := w.kind.Read(t.Context(), w.session("me"), "1", []string{path + "/name"})
	w.contains(fmt.Sprint(err), "@"+first, "@"+second)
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
