package document

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
)

// Each story is a list of steps:
//
//	read PATH...    a read, of the whole if there is no path
//	outside PATCH   someone else's edit
//	ok, no PATCH    a patch that is written, or is refused
//	again PATCH     a patch that is answered as a repeat
//	preview PATCH
//	keep            remembers the last base that was given
//	list            another tool's answer, which gives a version
//	crowd           other documents push this one out of the node's cache
//	restart
//	is QUERY VALUE  what the product holds
//
// A patch has no base, unless its step starts with "based", for the last base that
// was given, or "kept". With "pinned" it has the present version.
var stories = map[string][]string{
	"edits elsewhere and appends go through": {"read", `outside replace /name "G"; add /skills/- {"id":"e","name":"E","level":1}; replace /skills/1/name "B"`,
		`ok replace /headline "H"; add /skills/- {"name":"F"}; replace /skills/1/level 3; add /tags/3 "w"`, `is [name,skills.1.name,skills.#] ["G","B",6]`},
	"a changed value is shown once":  {"read", `outside replace /name "G"`, `no replace /name "H"`, `no replace /name "H"`, `based ok replace /name "H"`},
	"the same change is no conflict": {"read", `outside replace /name "G"`, `ok replace /name "G"; replace /headline "H"`},
	"add has a target":               {"read", `outside replace /name "G"; add /summary "S"`, `no add /name "H"`, `no add /summary "T"`, `based ok add /summary "T"`},
	"copy and move have targets":     {"read", `outside replace /name "G"; add /summary "S"`, `no copy /headline /name`, `no move /headline /summary`, `based ok move /headline /summary`},
	"copy and move have sources":     {"read", `outside move /skills/2 /skills/0`, `no copy /skills/2 /skills/-`, `no move /skills/1 /skills/0`},
	"a removed item had changed":     {"read", `outside replace /skills/0/uses/0/text "y"`, `no remove /skills/@a`, `based ok remove /skills/@a`},
	"a replaced list had grown":      {"read", `outside add /tags/- "w"`, `ok add /tags/- "v"`, `no replace /tags []`, `based ok replace /tags []`},
	"own edits are seen":             {"read", `outside replace /name "G"`, `ok add /skills/- {"name":"F"}; replace /skills/4/level 1`, `ok replace /skills/4/level 2; remove /skills/@b`, `ok replace /skills []`},
	"a reorder stops a blind repeat": {"read", `outside move /skills/2 /skills/0`, `no remove /skills/2`, `no remove /skills/2`, `no remove /skills/1`, `based ok remove /skills/0`, `is skills.#.id ["a","b","d"]`},
	"a reorder does not stop an id":  {"read", `outside move /skills/2 /skills/0`, `ok remove /skills/@c`, `is skills.#.id ["a","b","d"]`},
	"a read settles a reorder":       {"read", `outside move /skills/2 /skills/0`, `no remove /skills/2`, "read /skills", `no remove /skills/2`, `based ok remove /skills/2`},
	"a removal stops a blind repeat": {"read", `outside remove /skills/2`, "crowd", `no remove /skills/2`, `no remove /skills/2`, `pinned no remove /skills/2`},
	"past the end":                   {"read", `outside remove /skills/0`, `no remove /skills/3`, `based ok remove /skills/2`, `is skills.#.id ["b","c"]`},
	"an insert needs its neighbour":  {"read", `outside move /skills/2 /skills/0`, `no add /skills/2 {"name":"F"}`, `ok add /skills/0 {"name":"F"}`},
	"an id and then an index":        {"read", `outside move /skills/0 /skills/2; move /skills/1 /skills/0`, `no remove /skills/@a; remove /skills/1`},
	"outer items count too":          {"read", `outside copy /skills/0 /skills/0; replace /skills/0/id "z"`, `no remove /skills/0/uses/@u`},
	"values identify id-less items":  {"read", `outside move /tags/2 /tags/0`, `no remove /tags/2`, `no remove /tags/2`, `based ok remove /tags/0`, `is tags ["x","y"]`},
	"an id-less item was edited":     {"read", `outside replace /tags/1 "Y"`, `ok replace /tags/2 "v"`, `no replace /tags/1 "w"`, `based ok replace /tags/1 "w"`},
	"own edits of an id-less item":   {"read", `outside replace /name "G"`, `ok replace /pages/0/main "1"; replace /pages/0/side "2"`, `ok replace /pages/0/main "3"`, `ok remove /pages/0`},
	"part of an id-less item":        {"read", `outside replace /pages/0/side "S"`, "read /pages/0/main", `based ok replace /pages/0/main "1"`, `based no replace /pages/0/side "2"`},
	"a partial read is partial":      {"read", `outside replace /name "G"; move /skills/2 /skills/0`, "read /headline /skills/@c", `no replace /name "H"`, `no remove /skills/2`},
	"a partial read counts":          {"read /skills/1/name /tags", `ok replace /skills/1/level 2; remove /tags/2`, `no remove /skills/2`},
	"a rebased write sees no more":   {"read", `outside replace /name "G"; move /skills/2 /skills/0`, `ok replace /headline "H"`, `no replace /name "H"`, `pinned no remove /skills/2`},
	"a preview shows its targets":    {`preview replace /name "H"`, `outside replace /name "G"`, `no replace /name "H"`},
	"a preview shows no more":        {`preview replace /name "H"`, `no remove /skills/2`},
	"nothing read":                   {`ok replace /name "G"; add /skills/- {"name":"F"}; replace /skills/@a/level 2`, `no remove /skills/2`, `no remove /skills/2`, `based ok remove /skills/2`},
	"out of the cache and unchanged": {"read", "crowd", `ok remove /skills/2; replace /name "H"`, `is skills.#.id ["a","b","d"]`},
	"out of the cache and changed": {"read", "crowd", `outside replace /name "G"; replace /skills/0/level 2; move /skills/2 /skills/0`,
		`ok add /skills/- {"name":"F"}; add /summary "S"`, `no replace /name "H"`, `based ok replace /name "H"`, `no remove /skills/@a`, "crowd", `no replace /skills/@a/level 3`, `no remove /skills/2`},
	"out of the cache and read in part": {"read", "crowd", `outside replace /skills/0/level 2`, "read /skills/0/name", `ok replace /skills/0/name "A"`, `no remove /skills/0`, `based ok remove /skills/0`},
	"out of the cache and read again":   {"read", "crowd", `outside replace /name "G"`, "read", `based ok replace /name "H"; remove /skills/1`},
	"a test names the item":             {`ok test /skills/2/id "c"; remove /skills/2`, `ok test /tags/1 "y"; remove /tags/1`, `ok test /skills/1/name "Basic"; replace /skills/1/level 2`},
	"a test must tell items apart":      {`no test /skills/2/level 1; remove /skills/2`},
	"a test covers its own item":        {`no test /skills/2/id "c"; remove /skills/1`},
	"a test outranks memory":            {"read", `outside move /skills/2 /skills/0; replace /name "G"`, `ok test /skills/0/id "c"; remove /skills/0; test /name "G"; replace /name "H"`},
	"a version stands for a read":       {`pinned ok remove /skills/2`, `outside move /skills/2 /skills/0`, `pinned ok remove /skills/0`, `is skills.#.id ["a","b"]`},
	"a listed version is no read":       {"read", `outside move /skills/2 /skills/0; replace /name "G"`, "list", `pinned no remove /skills/2; replace /name "H"`, `based ok remove /skills/@c; replace /name "H"`},
	"a list and nothing read":           {"list", `pinned ok remove /skills/2`},
	"a list before the read":            {"list", "read", `outside move /skills/2 /skills/0`, `pinned no remove /skills/0`},
	"a list that one wrote whole":       {"read", `ok remove /tags/0`, `ok replace /tags ["z","y","x"]`, `based ok replace /tags/1 "w"`, `is tags ["z","w","x"]`},
	"a tested list was not written":     {"read", `ok test /tags ["x","y","z"]; remove /tags/0`, `no remove /tags/1`},
	"a moved value is still unseen":     {`ok move /skills/@a/uses /skills/@b/uses`, `no remove /skills/@b/uses/0`},
	"calls written together":            {"read", `ok remove /skills/0`, `no remove /skills/2`, `no replace /skills/1/level 3`, `based ok remove /skills/1`, `is skills.#.id ["b","d"]`},
	"calls written together, id-less":   {"read", `ok add /tags/0 "w"`, `no remove /tags/1`, `ok test /tags/2 "y"; remove /tags/2`},
	"one call after another":            {"read", `ok remove /skills/3`, `ok remove /skills/0`, `again remove /skills/0`, `based ok remove /skills/0`, `is skills.#.id ["c"]`},
	"a base says which came first":      {"read", `ok remove /skills/0`, `based ok remove /skills/2`, `is skills.#.id ["b","c"]`},
	"one patch counts as it goes":       {"read", `outside replace /name "G"`, `ok remove /skills/0; remove /skills/1; move /skills/1 /skills/0; replace /skills/0/level 5`, `is skills.#.level [5,1]`},

	"a read in another chat": {"read", "keep", `outside move /skills/2 /skills/0; move /skills/2 /skills/1`, "read",
		`no remove /skills/2`, `kept ok remove /skills/2`, `is skills.#.id ["b","a","d"]`},
	"several calls from one read": {"read", "keep", `kept ok remove /skills/0`, `kept ok remove /skills/2`, `kept ok add /skills/1 {"id":"e","name":"E"}`,
		`kept ok replace /skills/3/level 3`, `kept ok move /skills/3 /skills/0`, `is [skills.#.id,skills.0.level] [["d","e","b"],3]`},
	"several calls to one id-less item": {"read", "keep", `kept ok replace /pages/0/main "1"`, `kept ok add /pages/0 {"main":"new"}`,
		`kept ok replace /pages/0/side "2"`, `kept no replace /pages/0/main "3"`, `is pages [{"main":"new"},{"main":"1","side":"2"}]`},
	"a copy of an id-less item":         {"read", `based ok copy /pages/0 /pages/-; replace /pages/1/main "1"; replace /pages/1/side "2"`, `is pages.#.main ["m","1"]`},
	"a base's item is gone":             {"read", `outside remove /skills/2`, `based no replace /skills/2/level 2`, `based no replace /skills/2/level 2`},
	"an insert after a gone item":       {"read", `outside remove /skills/2; add /skills/0 {"id":"e","name":"E","level":1}`, `based ok add /skills/2 {"id":"f","name":"F"}`, `is skills.#.id ["e","a","b","f","d"]`},
	"a patch's base shows no more":      {"read", `outside move /skills/3 /skills/0; replace /name "G"`, `based ok remove /skills/0`, `based no replace /name "H"`, `based ok remove /skills/0`, `is skills.#.id ["d","c"]`},
	"a part's base shows no more":       {"read", `outside move /skills/2 /skills/0; replace /name "G"`, "read /headline", `based no remove /skills/2`, `no replace /name "H"`},
	"earlier reads back a part's base":  {"read /skills", "read /name", `based ok remove /skills/2; replace /name "H"`},
	"another chat's read is not lent":   {"read", `outside move /skills/2 /skills/0`, "read", `ok replace /name "H"`, `based no remove /skills/2`},
	"a moved item's edit is not seen":   {"read", `outside replace /skills/0/level 2`, `based ok move /skills/0 /skills/2`, `based no remove /skills/2`},
	"a script needs no base":            {"read", `ok remove /skills/0`, "read", `ok remove /skills/0`, "read /skills", `ok remove /skills/0`, `is skills.#.id ["d"]`},
	"an index that was used twice":      {"read", `ok remove /tags/2`, `ok add /tags/- "w"`, `no replace /tags/2 "v"`},
	"a restart forgets nothing":         {"read", `outside add /skills/- {"id":"e","name":"E","level":1}`, "restart", `no replace /skills []`, `ok remove /skills/2`},
	"a part outlives the cache":         {"read /skills/1", "crowd", "restart", `ok replace /skills/1/level 2`},
	"a call that is sent again":         {"read", "keep", `kept ok add /tags/- "w"`, "restart", "read", `kept again add /tags/- "w"`, `based ok add /tags/- "w"`},
	"a value that is set again":         {"read", `ok replace /name "G"`, `again replace /name "G"`, `ok replace /name "H"`, `ok replace /name "G"`, `outside replace /name "I"`, `no replace /name "G"`},
	"an undone call is new with a read": {"read", `based ok remove /tags/0`, `outside add /tags/0 "x"`, "read", `based ok remove /tags/0`},
}

func TestTheRaceRule(t *testing.T) {
	for name, steps := range stories {
		for _, form := range []string{"operations", "sorted keys", "no guard"} {
			t.Run(name+"/"+form, func(t *testing.T) {
				w := newWorld(t, forms[form]())
				var kept string
				for _, step := range steps {
					w.play(step, &kept)
				}
			})
		}
	}
}

func (w *world) play(step string, kept *string) {
	w.t.Helper()
	verb, rest, _ := strings.Cut(step, " ")
	var base, version string
	if verb == "based" || verb == "kept" || verb == "pinned" {
		base = map[string]string{"based": w.base, "kept": *kept}[verb]
		if _, now, _ := w.kind.load(context.Background(), w.session("other"), "1"); verb == "pinned" {
			version = now.Version
		}
		verb, rest, _ = strings.Cut(rest, " ")
	}
	switch verb {
	case "read":
		w.read(strings.Fields(rest)...)
	case "outside":
		w.outside(rest)
	case "keep":
		*kept = w.base
	case "list":
	case "crowd":
		w.kind.snapshots = newCache()
	case "restart":
		w.restart()
	case "is":
		query, value, _ := strings.Cut(rest, " ")
		w.want(query, value)
	case "preview":
		if _, err := w.kind.Preview(context.Background(), w.session("me"), "1", request(rest)); err != nil {
			w.t.Fatalf("%s: %v", step, err)
		}
	default:
		p, writes := request(rest), len(w.history)
		p.Base, p.ExpectedVersion = base, version
		result, err := w.try(p)
		_, refused := errors.AsType[*PatchError](err)
		if wrote := len(w.history) > writes; wrote != (verb == "ok") || refused != (verb == "no") || result.Get("repeated").Bool() != (verb == "again") {
			w.t.Fatalf("%s: wrote is %v, with %s%v", step, wrote, result.Raw, err)
		}
	}
}

func TestARefusalShowsTheWayOn(t *testing.T) {
	w := plain(t)
	w.refused(`remove /skills/2`, "operation 0, /skills/2", `{"index":2,"id":"c","label":"Cobol"}`)
	w.read()
	w.outside(`move /skills/2 /skills/0; replace /name "Grace"`)
	w.refused(`remove /skills/2`, "now at index 0, as @c")

	w.read()
	w.outside(`replace /name "Edsger"; replace /headline "Poet"`)
	stale := request(`replace /name "X"; replace /headline "Y"`)
	stale.ExpectedVersion = "v1"
	_, err := w.try(stale)
	w.contains(err.Error(), `expected "v1"`, `"v2"`, `"Edsger"`, `"Poet"`)
	stale.ExpectedVersion, stale.Base = "v2", w.base
	if _, err := w.try(stale); err != nil {
		t.Error(err)
	}
}

func TestAnIndexWithTwoReadingsNamesBothItems(t *testing.T) {
	w := plain(t)
	w.read()
	w.patch(`add /skills/0 {"id":"e","name":"E"}`)
	w.refused(`replace /skills/0/level 2`, "earlier call of yours", "index 0, as @e", `{"index":1,"id":"a"`)
}

func TestAValueTooLargeToShowIsNotSeen(t *testing.T) {
	w := plain(t)
	w.read()
	w.outside(`replace /name "` + strings.Repeat("xxx ", maxFound/2) + `"`)
	w.refused(`remove /name`, "Read this path again")
	w.refused(`replace /name "A"`, "Read this path again")
	w.read("/name")
	w.based(`replace /name "A"`)
}

func TestBaselinesAreOneCredentials(t *testing.T) {
	w := plain(t)
	w.read()
	if _, err := w.kind.Patch(t.Context(), w.session("other"), "1", request(`remove /skills/2`)); err == nil {
		t.Error("one credential's read counts for another")
	}
}

func TestAnUnknownBaseIsRefused(t *testing.T) {
	w := plain(t)
	w.read()
	for _, base := range []string{"AAAAAAAA", "v0", "é", strings.Repeat("A", 5000)} {
		p := request(`replace /name "G"`)
		p.Base = base
		_, err := w.try(p)
		w.contains(fmt.Sprint(err), "That base has expired, or is not one of this resume")
	}
}

func TestResultsUseTheIndicesOfTheBase(t *testing.T) {
	w := plain(t)
	w.read()
	w.outside(`move /skills/3 /skills/0; remove /skills/1`)
	result := w.based(`replace /skills/3/level 2; add /skills/- {"name":"F"}`)
	w.contains(result.Raw, `"path":"/skills/3/level"`, `"ids":{"/skills/4":`)
	p := request(`remove /skills/@nobody`)
	p.Base = w.base
	if _, err := w.try(p); err == nil || strings.Contains(err.Error(), `"index"`) {
		t.Errorf("want a list with no indices, got %v", err)
	}
}

// Baselines that are dropped for want of room must not leave a patch unchecked.
func TestManyReadsBesideAnEditorStayCautious(t *testing.T) {
	w := plain(t)
	w.read()
	w.outside(`replace /name "G"`)
	for i := range 20 {
		w.outside(fmt.Sprintf(`replace /headline "H%d"`, i))
		w.read()
	}
	w.refused(`replace /name "H"`, "not as you last saw it")
	w.based(`replace /name "H"`)
	w.patch(`add /tags/- "w"`)
}

func TestPartsThatAreReadTogetherAllCount(t *testing.T) {
	w := plain(t)
	var group sync.WaitGroup
	for i := range 24 {
		group.Go(func() {
			path := fmt.Sprintf("/skills/%d/%s", i%4, []string{"id", "name", "level"}[i/4%3])
			if _, err := w.kind.Read(t.Context(), w.session("me"), "1", []string{path}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	w.patch(`replace /skills/0/level 2; remove /skills/3; replace /skills/2/name "C"`)
}

func TestABodyCountsAsSeenOnlyOnceItIsShown(t *testing.T) {
	w := plain(t)
	ctx, cancel := context.WithCancel(t.Context())
	_, shown, _ := w.kind.Body(ctx, w.session("me"), "1")
	if cancel(); shown() == nil {
		t.Error("a cancelled read counts")
	}
	w.refused(`remove /skills/2`, "no record")
	if _, shown, _ = w.kind.Body(t.Context(), w.session("me"), "1"); shown() != nil {
		t.Error("a read does not count")
	}
	w.patch(`remove /skills/2`)
}

func TestAReadThatIsTooLargeIsNotSeen(t *testing.T) {
	w := plain(t)
	w.options.MaxResult = 100
	w.restart()
	for _, paths := range [][]string{nil, {"/skills"}} {
		if _, err := w.kind.Read(t.Context(), w.session("me"), "1", paths); err == nil || !strings.Contains(err.Error(), "Read smaller parts") {
			t.Errorf("%v: %v", paths, err)
		}
	}
	w.refused(`remove /skills/2`, "no record")
}
