package document

import (
	"fmt"
	"testing"

	"github.com/resumegate/resumegate/internal/rawjson"
)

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
	text := Patch{Base: base, Parts: []Part{{Operations: []byte(`[{"op":"replace_text","path":"` + two + `","find":"Basic","value":"Magic"}]`)}}}
	if _, err := w.kind.Patch(t.Context(), w.session("me"), "1", text); err != nil {
		t.Fatal(err)
	}
	w.want("skills.1.name", `"Magic"`)

	w.patch(`move ` + one + ` /skills/-`)
	w.want("skills.3.id", rawjson.Quote(first))
	w.outside(`remove /skills/3`)
	w.refused(`remove `+one, "does not have exactly one item")

	// An exact id wins.
	w.outside(fmt.Sprintf(`replace /skills/1/id %q`, rawjson.ShortID(second)))
	w.contains(w.readText(), "@"+second+"\nname: Magic")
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
