package pairing

import (
	"maps"
	"slices"
	"testing"

	"github.com/resumegate/resumegate/internal/rawjson"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		name, old, updated string
		inOld              []int
	}{
		{"by id", `[{"id":1,"n":"a"},{"id":2,"n":"b"}]`, `[{"id":2,"n":"a"},{"id":1,"n":"b"}]`, []int{1, 0}},
		{"by content", `[{"id":1,"v":true},{"id":2,"v":false}]`, `[{"id":3,"v":false}]`, []int{1}},
		{"by words", `[{"id":1,"n":"Cook at Acme, Leeds"}]`, `[{"id":2,"n":"Poet"},{"id":3,"n":"Chef at Acme (Leeds)"}]`, []int{None, 0}},
		{"by Chinese words", `[{"id":1,"n":"北京大学教授"}]`, `[{"id":2,"n":"诗人"},{"id":3,"n":"北京大学讲师"}]`, []int{None, 0}},
		{"tags are no words", `[{"id":1,"n":"<ul><li><p>a</p></li></ul>"}]`, `[{"id":2,"n":"<ul><li><p>b</p></li></ul>"}]`, []int{None}},
		{"by the item before", `["a","b","c"]`, `["new","a","x","c"]`, []int{None, 0, 1, 2}},
	} {
		if got := Match(rawjson.Items(c.old, "id"), rawjson.Items(c.updated, "id"), "id").InOld; !slices.Equal(got, c.inOld) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.inOld)
		}
	}
}

func TestTheFewestItemsMove(t *testing.T) {
	if got := slices.Sorted(maps.Keys(Unmoved([]int{4, 1, None, 0, 2, 3}))); !slices.Equal(got, []int{0, 2, 3}) {
		t.Errorf("got %v", got)
	}
}
