package outline

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"testing"

	"github.com/resumegate/resumegate/internal/rawjson"
)

var hasher = Hasher{Secret: [2]uint64{1, 2}, IDKey: "id"}

func TestExactlyTheEqualValuesShareAHash(t *testing.T) {
	groups := [][]string{
		{`{"a":1,"b":[true,null]}`, ` { "b" : [ true , null ] , "\u0061" : 1.0 } `},
		{`{"a":[true,null],"b":1}`}, {`{"a":1,"b":[null,true]}`},
		{`"a\"b/é\\"`, `"a\u0022b\/\u00e9\u005c"`, `"a\"b\/é\\"`}, {`"say \"hi\""`, `"say \u0022hi\u0022"`},
		{`100`, `1e2`}, {`"100"`}, {`true`}, {`"true"`}, {`{}`}, {`[]`}, {`[[]]`}, {`[{}]`}, {`""`},
	}
	group := map[uint32]int{}
	for i, equal := range groups {
		for _, value := range equal {
			hash := hasher.Outline(value).Hash
			if other, used := group[hash]; used && other != i || hash != hasher.Outline(equal[0]).Hash {
				t.Errorf("%s has the wrong hash", value)
			}
			group[hash] = i
		}
	}
}

func TestAnOutlineHoldsNoTextAndDependsOnTheSecret(t *testing.T) {
	const document = `{"employer":"Analytical Engines","jobs":[{"id":"first-job"}]}`
	o := hasher.Outline(document)
	stored := o.Append(nil)
	for _, text := range []string{"employer", "Analytical", "first-job"} {
		if bytes.Contains(stored, []byte(text)) {
			t.Errorf("it holds %q", text)
		}
	}
	if parsed := Parse(stored); len(stored) != o.Size() || !parsed.Same(o) || !parsed.With(parsed.Children()).Same(o) {
		t.Error("it does not survive being stored or rebuilt")
	}
	if (Hasher{Secret: [2]uint64{3, 4}, IDKey: "id"}).Outline(document).Hash == o.Hash {
		t.Error("another secret gives the same hash")
	}
}

func TestAlign(t *testing.T) {
	for _, c := range []struct {
		older, newer string
		want         []int
	}{
		{`[{"id":1,"n":1},{"id":2}]`, `[{"id":2},{"id":1,"n":2}]`, []int{1, 0}},
		{`["a","b","a"]`, `["b","a","c","a"]`, []int{1, 0, 3}},
		{`["a","a","b"]`, `["a","b"]`, []int{-1, -1, 1}},
		{`[{"id":1,"n":1},{"id":1,"n":2}]`, `[{"id":1,"n":2},{"id":1,"n":1}]`, []int{-1, -1}},
		{`[{"id":null,"n":1}]`, `[{"id":null,"n":2}]`, []int{-1}},
		{`{"a":1,"b":2}`, `{"b":2,"a":1}`, []int{1, 0}},
	} {
		if _, got := Align(hasher.Outline(c.older), hasher.Outline(c.newer), nil); !slices.Equal(got, c.want) {
			t.Errorf("%s in %s: got %v, want %v", c.older, c.newer, got, c.want)
		}
	}
}

func TestSinceKeepsOnlyWhatChanged(t *testing.T) {
	older := hasher.Outline(`{"same":{"a":1,"b":2},"jobs":[{"id":1,"n":1},{"id":2,"n":2}]}`)
	newer := hasher.Outline(`{"same":{"a":1,"b":2},"jobs":[{"id":2,"n":2},{"id":1,"n":3},{"id":3,"n":4}]}`)
	since := newer.Since(older)
	jobs := since.Child(1)
	lengths := []int{since.Child(0).Len(), jobs.Child(0).Len(), jobs.Child(1).Len(), jobs.Child(2).Len()}
	if since.Hash != newer.Hash || jobs.Find(hasher.ID("2")) != 0 || !slices.Equal(lengths, []int{0, 0, 2, 2}) {
		t.Errorf("the parts have %v children", lengths)
	}
}

func TestDepthIsThatOfTheText(t *testing.T) {
	for _, value := range []string{`1`, `[]`, `{"a":{}}`, `[[[]]]`, `[1,2,3,4,5,6,7,8,[{"a":"[[["}]]`, `[[[[[1]]]],[]]`} {
		for limit := range 7 {
			if got := hasher.Outline(value).DeeperThan(limit); got != rawjson.DeeperThan(value, limit) {
				t.Errorf("%s is deeper than %d: %t", value, limit, got)
			}
		}
	}
}

func TestEachMemberHasTheKeyOfItsName(t *testing.T) {
	var members []rawjson.Member
	for i := range 500 {
		members = append(members, rawjson.Member{Name: strconv.Itoa(i % 300)[1:], Value: "1"})
	}
	for _, h := range []Hasher{hasher, {Secret: [2]uint64{3, 4}}} {
		for i, child := range h.Outline(rawjson.Object(members...)).Children() {
			if child.Key != h.Name(members[i].Name) {
				t.Fatalf("%q has another key", members[i].Name)
			}
		}
	}
}

// A reply is outlined before it is known to be JSON.
func FuzzRead(f *testing.F) {
	const document = `{"id":"a\"b","jobs":[{"id":-1.5e3,"n\u00e9":[true,null,""]},{}],"":"\n"}`
	for end := range len(document) + 1 {
		f.Add([]byte(document[:end]))
		f.Add([]byte(document[:end/2] + document[end:]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var read Outline
		text, _ := rawjson.ParseWith(data, nil, func(r *rawjson.Reader) { read = hasher.Read(r) })
		if (text != "") != json.Valid(data) || rawjson.IsContainer(text) && !read.Same(hasher.Outline(rawjson.Compact(data))) {
			t.Errorf("%q gave %q, with the outline %v", data, text, read)
		}
	})
}
