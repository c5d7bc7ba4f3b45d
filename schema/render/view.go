package render

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
	"github.com/resumegate/resumegate/schema/internal/lists"
)

const (
	// maxView is the size, in bytes, that a view and its example stay under
	// together. It leaves room within 2 KB for the path and the wrapping.
	maxView = 1880
	// minView is what a view may take however large its example is.
	minView = 1500

	// maxSteps is how many subschemas one view or example may visit. Unions
	// within unions multiply.
	maxSteps = 3000
)

// View returns this part's schema for a model to read: references written out,
// generators' noise dropped, and items' ids optional. A large part loses its
// nested descriptions, then depth; where it is cut, a description lists the
// members. It is a guide, and allows more than the whole schema does.
func View(n schema.Node, idKey string, defaults *schema.Defaults) json.RawMessage {
	size := max(maxView-len(Example(n, idKey, defaults)), minView)
	write := func(r renderer, described, depth int) string {
		r.idKey, r.defaults = idKey, defaults
		v := viewer{r, described, new(maxSteps)}
		text := v.node(n.Shape(), n.IsItem(), depth)
		if *v.steps < 0 && !v.bare {
			return strings.Repeat(" ", 2*size) // unfinished, so too large
		}
		return text
	}
	for _, r := range []renderer{{prose: math.MaxInt}, {prose: 100}, {}} {
		if text, depth := deepest(size, func(depth int) string { return write(r, 1, depth) }); len(text) < size {
			// Spend what room is left on nested descriptions.
			text, _ = deepest(size, func(described int) string { return write(r, described, depth) })
			return json.RawMessage(text)
		}
	}
	// Names alone may take twice the room: without them there is nothing to go on.
	if text := write(renderer{}, 0, 0); len(text) < 2*size {
		return json.RawMessage(text)
	}
	return json.RawMessage(write(renderer{bare: true}, 0, 0))
}

// viewer writes a view at one level of detail.
type viewer struct {
	renderer
	described int  // how many levels of members keep their descriptions
	steps     *int // those left
}

func (v viewer) node(sh *schema.Shape, item bool, depth int) string {
	looped := v.enter(sh)
	return rawjson.Object(v.keywords(sh, item, depth, looped)...)
}

// keywords writes a shape that the viewer has entered.
func (v viewer) keywords(sh *schema.Shape, item bool, depth int, looped bool) []rawjson.Member {
	if *v.steps--; *v.steps < 0 {
		return nil
	}
	types := sh.LikelyTypes()
	node := []rawjson.Member{typeKeyword(sh)}
	if types == 0 {
		return node
	}
	if !v.bare {
		node = append(node, limits(sh)...)
	}
	var description, note string
	if v.described >= 0 {
		description = v.description(sh)
	}
	switch _, finite := sh.Values(schema.TypeAny); {
	case finite || types == schema.TypeAny:
	case len(sh.Unions) > 0 && !looped && (depth > 0 || !v.bare && (sh.Unions[0].TagValues() == nil || sh.Unions[0].Derived)):
		node = append(node, v.union(sh, item, depth)...)
	default:
		if types.Has(schema.TypeArray) && !looped {
			node = append(node, v.items(sh, depth)...)
		}
		switch {
		case !types.Has(schema.TypeObject):
		case looped:
			note = "Nests: it has the same form as the one that holds it."
		case depth > 0:
			node = append(node, v.members(sh, sh.Names, item, func(name string) string { return v.member(sh, name, item, depth) })...)
			node = append(node, v.freeMembers(sh, depth)...)
		case !v.bare && len(sh.Names) > 0:
			note = "Members: " + v.memberList(sh, item)
		}
	}
	return append(node, describe(description, note))
}

// typeKeyword writes whichever of const, enum and type says most about a shape.
func typeKeyword(sh *schema.Shape) rawjson.Member {
	values, finite := sh.Values(schema.TypeAny)
	names := lists.Map(sh.LikelyTypes().Split(), func(t schema.TypeSet) string { return rawjson.Quote(t.Name()) })
	switch enum := string(rawjson.Marshal(values)); {
	case sh.Types == 0:
		return member("not", "{}")
	case finite && len(values) == 1:
		return member("const", string(rawjson.Marshal(values[0])))
	case finite && len(enum) < minView/2:
		return member("enum", enum)
	case len(names) == 1:
		return member("type", names[0])
	}
	return onlyIf(sh.LikelyTypes() != schema.TypeAny, "type", rawjson.Array(names))
}

// typeAndNote writes no more of a shape than its type and its items' types, with
// a note in place of its description.
func typeAndNote(sh *schema.Shape, note string) string {
	const steps = 30
	v := viewer{renderer{bare: true, path: []*schema.Shape{sh}}, -1, new(steps)}
	return rawjson.Object(append(v.keywords(sh, false, 0, false), describe(note))...)
}

func limits(sh *schema.Shape) []rawjson.Member {
	b := sh.Bounds()
	return append(inclusiveBounds(b, sh.LikelyTypes()),
		bound("exclusiveMinimum", b.ExclusiveMinimum),
		bound("exclusiveMaximum", b.ExclusiveMaximum),
		bound("multipleOf", b.MultipleOf),
		unlessEmpty("format", rawjson.Quote(sh.Format)),
		onlyIf(b.Pattern != "" && len(b.Pattern) <= lists.MaxText, "pattern", rawjson.Quote(b.Pattern)),
		onlyIf(b.UniqueItems, "uniqueItems", "true"),
		onlyIf(len(sh.Default) <= lists.MaxText, "default", sh.Default))
}

func (v viewer) items(sh *schema.Shape, depth int) []rawjson.Member {
	v.defaults = v.defaults.Below("*")
	var prefix []string
	for i := range sh.Prefix {
		prefix = append(prefix, v.node(sh.Item(i), true, depth))
	}
	return []rawjson.Member{unlessEmpty("prefixItems", rawjson.Array(prefix)), unlessEmpty("items", v.node(sh.Rest(), true, depth))}
}

func (v viewer) members(sh *schema.Shape, names []string, item bool, write func(name string) string) []rawjson.Member {
	properties, required := v.properties(sh, names, item, write)
	return []rawjson.Member{unlessEmpty(properties.Name, properties.Value), required}
}

func (v viewer) member(sh *schema.Shape, name string, item bool, depth int) string {
	if isID(sh, name, v.idKey, item) {
		return typeAndNote(sh.Member(name), idNote)
	}
	v.described--
	v.defaults = v.defaults.Below(name)
	return v.node(sh.Member(name), false, depth-1)
}

// freeMembers writes the members whose names the schema does not fix.
func (v viewer) freeMembers(sh *schema.Shape, depth int) []rawjson.Member {
	v.described--
	v.defaults = v.defaults.Below("*")
	var written []rawjson.Member
	patterns := sh.Patterns()
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		written = append(written, member(pattern, v.node(patterns[pattern], false, depth-1)))
	}
	return []rawjson.Member{
		unlessEmpty("patternProperties", rawjson.Object(written...)),
		unlessEmpty("additionalProperties", v.node(sh.Extra(), false, depth-1)),
	}
}

// memberList names an object's members, with "?" after the optional ones.
func (v viewer) memberList(sh *schema.Shape, item bool) string {
	var names []string
	for _, name := range sh.Names {
		switch {
		case isID(sh, name, v.idKey, item):
		case v.defaults.Needs(sh, name):
			names = append(names, name)
		default:
			names = append(names, name+"?")
		}
	}
	return lists.Join(names)
}
