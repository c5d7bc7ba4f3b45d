package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
	"github.com/resumegate/resumegate/schema/render"
)

// maxPlaceDepth bounds the search for a place, since a schema may hold itself.
const maxPlaceDepth = 6

// place is somewhere in a document that a trial patch could write to.
type place struct {
	path rawjson.Pointer
	// item is a new item for the list at path. If it is "", the place takes text.
	item string
	// rank orders places by how surely they hold free text, the surest first.
	rank int
}

// The ranks of places.
const (
	holdsProse = iota
	isEmpty
	isAbsent
	holdsWord
	isList
)

// placesIn lists where a document may take a text, and then its lists that could get an
// item. It offers no id, flag, number or formatted string: such a value may give the
// document away, publish it, or break it.
func placesIn(root schema.Node, body, idKey, text string) (places []place) {
	var visit func(node schema.Node, path rawjson.Pointer, value string)
	visit = func(node schema.Node, path rawjson.Pointer, value string) {
		if len(path) > maxPlaceDepth || node.ReadOnly() {
			return
		}
		if value != "" {
			node = node.Resolve([]byte(value))
		}
		switch current := rawjson.Text(value); {
		case rawjson.IsObject(value):
			names := slices.Clone(node.Properties())
			for name := range rawjson.Children(value) {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
			for _, name := range names {
				if name != idKey && !namesID(name) {
					visit(node.Member(name), path.Below(name), rawjson.Get(value, name))
				}
			}
		case rawjson.IsArray(value) || slices.Contains(node.Types(), "array"):
			if items := rawjson.Members(value); len(items) > 0 {
				visit(node.Item(0), path.Below("0"), items[0].Value)
			} else if item := string(render.Example(node.Item(0), idKey, nil)); item != "null" && node.Item(0).Types() != nil {
				places = append(places, place{path, item, isList})
			}
		case !rawjson.IsString(value):
			if (value == "" || value == "null") && takesText(node, text) {
				places = append(places, place{path: path, rank: isAbsent})
			}
		case node.Types() != nil && !takesText(node, text):
		case strings.Contains(current, " "):
			places = append(places, place{path: path, rank: holdsProse})
		case current == "":
			places = append(places, place{path: path, rank: isEmpty})
		case !strings.ContainsAny(current, "@:/#"):
			places = append(places, place{path: path, rank: holdsWord})
		}
	}
	visit(root, nil, body)
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(a.rank, b.rank) })
	return places
}

// takesText reports whether a schema says that free text, such as this, may stand here.
func takesText(node schema.Node, text string) bool {
	return slices.Contains(node.Types(), "string") && slices.Contains([]string{"", "html", "markdown", "text", "textarea"}, node.Format()) &&
		len(node.Validate([]byte(rawjson.Quote(text)))) == 0
}
