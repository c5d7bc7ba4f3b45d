package check

import (
	"cmp"
	"slices"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// idKeys are the names that products give to an item's own id. The default is first.
var idKeys = []string{"id", "_id", "uuid", "ID", "Id"}

func (d *documentChecker) idKey() string { return cmp.Or(d.spec.IDs, idKeys[0]) }

// likelierIDKey returns the member in which the most items have an id, if that is not
// the default and the profile names none. Otherwise it returns "".
func (d *documentChecker) likelierIDKey() string {
	documents := rawjson.Array(d.bodies)
	most := slices.MaxFunc(idKeys, func(a, b string) int { return cmp.Compare(countIDs(documents, a, 0), countIDs(documents, b, 0)) })
	if d.spec.IDs != "" || most == d.idKey() {
		return ""
	}
	return most
}

// countIDs counts the items, in the lists below a value, that this member tells from the others in their list.
func countIDs(value, key string, depth int) (count int) {
	if depth > maxPlaceDepth {
		return 0
	}
	for _, child := range rawjson.Children(value) {
		for _, item := range rawjson.Items(child, key) {
			if item.ID != "" {
				count++
			}
		}
		count += countIDs(child, key, depth+1)
	}
	return count
}
