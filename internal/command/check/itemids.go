package check

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// idName matches the names that products give to an item's own id.
var idName = regexp.MustCompile(`(?i)^_*(id|uuid)$`)

func (d *documentChecker) idKey() string { return cmp.Or(d.spec.IDs, "id") }

// otherIDKey returns the member in which items have an id, if none has the one that the profile expects, or else "".
func (d *documentChecker) otherIDKey() string {
	var names []string
	for _, body := range d.bodies {
		names = appendItemMembers(names, body, 0)
	}
	if i := slices.IndexFunc(names, idName.MatchString); i >= 0 && !slices.Contains(names, d.idKey()) {
		return names[i]
	}
	return ""
}

// appendItemMembers appends the name of each member of each item in a value's lists.
func appendItemMembers(names []string, value string, depth int) []string {
	if depth > maxPlaceDepth {
		return names
	}
	for _, child := range rawjson.Children(value) {
		if rawjson.IsArray(value) && rawjson.IsObject(child) {
			for name := range rawjson.Children(child) {
				names = append(names, name)
			}
		}
		names = appendItemMembers(names, child, depth+1)
	}
	return names
}
