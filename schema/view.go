package schema

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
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

	idNote = "Assigned by the server: leave it out of a new item."
)

// View returns this part's schema for a model to read: references written out,
// generators' noise dropped, and items' ids optional. A large part loses its
// nested descriptions, then depth; where it is cut, a description lists the
// members. It is a guide, and allows more than the whole schema does.
func (n Node) View(idKey string) json.RawMessage {
	size := max(maxView-len(n.Example(idKey)), minView)
	render := func(v viewer, depth int) string {
		v.idKey, v.steps = idKey, new(maxSteps)
		text := v.node(n.at(), n.item, depth).String()
		if *v.steps < 0 && !v.bare {
			return strings.Repeat(" ", 2*size) // unfinished, so too large
		}
		return text
	}
	for _, v := range []viewer{{prose: math.MaxInt, described: 1}, {prose: 100, described: 1}, {}} {
		text, depth := deepest(size, func(depth int) string { return render(v, depth) })
		if len(text) >= size {
			continue
		}
		// Spend what room is left on nested descriptions.
		text, _ = deepest(size, func(levels int) string { return render(viewer{prose: v.prose, described: levels}, depth) })
		return json.RawMessage(text)
	}
	// Names alone may take twice the room: without them there is nothing to go on.
	if text := render(viewer{}, 0); len(text) < 2*size {
		return json.RawMessage(text)
	}
	return json.RawMessage(render(viewer{bare: true}, 0))
}

// viewer renders a view at one level of detail.
type viewer struct {
	idKey     string
	prose     int  // the longest description, in bytes
	described int  // how many levels of members keep their descriptions
	bare      bool // no bounds, defaults or lists of cut members
	path      []*shape
	steps     *int // those left
}

func (v viewer) node(sh *shape, item bool, depth int) object {
	return v.render(sh, item, depth, sh.repeats(v.path))
}

func (v viewer) render(sh *shape, item bool, depth int, looped bool) object {
	if *v.steps--; *v.steps < 0 {
		return nil
	}
	v.path = append(slices.Clip(v.path), sh)

	var node object
	types := sh.likelyTypes()
	values, finite := sh.values(typeAny)
	switch names := each(types.names(), quote); {
	case types == 0:
		return object{`"not":{}`}
	case finite && len(values) == 1:
		node.add("const", encode(values[0]))
	case finite && len(encode(values)) < minView/2:
		node.add("enum", encode(values))
	case len(names) == 1:
		node.add("type", names[0])
	case types != typeAny:
		node.add("type", array(names))
	}
	var notes []string
	if v.described >= 0 {
		notes = append(notes, abridge(sh.description(), v.prose))
	}
	if !v.bare {
		v.limits(&node, sh, types)
	}
	switch {
	case finite || types == typeAny:
	case len(sh.unions) > 0 && !looped && (depth > 0 || !v.bare && (sh.unions[0].tag == nil || sh.unions[0].derived)):
		v.union(&node, sh, item, depth)
	default:
		notes = append(notes, v.children(&node, sh, item, depth, looped))
	}
	node.describe(notes...)
	return node
}

// describe adds a description made of these sentences, if there are any.
func (o *object) describe(sentences ...string) {
	text := ""
	for _, sentence := range sentences {
		if text != "" && sentence != "" {
			text = strings.TrimSuffix(text, ".") + ". "
		}
		text += sentence
	}
	if text != "" {
		o.add("description", quote(text))
	}
}

func (v viewer) limits(node *object, sh *shape, types typeSet) {
	b := sh.bounds()
	b.addTo(node, types)
	node.bound("exclusiveMinimum", b.exclusiveMinimum)
	node.bound("exclusiveMaximum", b.exclusiveMaximum)
	node.bound("multipleOf", b.multipleOf)
	if sh.format != "" {
		node.add("format", quote(sh.format))
	}
	if b.pattern != nil && len(b.pattern.String()) <= maxName {
		node.add("pattern", quote(b.pattern.String()))
	}
	if b.unique {
		node.add("uniqueItems", "true")
	}
	if len(sh.fallback) <= maxName {
		node.add("default", sh.fallback)
	}
}

// children adds members or items, and returns a note on those that it cut.
func (v viewer) children(node *object, sh *shape, item bool, depth int, looped bool) (note string) {
	types := sh.likelyTypes()
	if types.has(typeArray) && !looped {
		if sh.prefix > 0 {
			node.add("prefixItems", array(each(sh.items()[:sh.prefix], func(first *shape) string { return v.node(first, true, depth).String() })))
		}
		if items := v.node(sh.rest(), true, depth); len(items) > 0 {
			node.add("items", items.String())
		}
	}
	switch {
	case !types.has(typeObject):
	case looped:
		return "Nests: it has the same form as the one that holds it."
	case depth > 0:
		v.members(node, sh, sh.names, item, func(name string) object { return v.member(sh, name, item, depth) })
		v.maps(node, sh, depth)
	case !v.bare && len(sh.names) > 0:
		return "Members: " + sh.memberList(v.idKey, item)
	}
	return ""
}

func (v viewer) members(node *object, sh *shape, names []string, item bool, member func(name string) object) {
	var (
		properties object
		required   []string
	)
	for _, name := range names {
		properties.add(name, member(name).String())
		if sh.requires(name) && !sh.isID(name, v.idKey, item) {
			required = append(required, quote(name))
		}
	}
	if properties != nil {
		node.add("properties", properties.String())
	}
	if required != nil {
		node.add("required", array(required))
	}
}

func (v viewer) member(sh *shape, name string, item bool, depth int) object {
	v.described--
	if sh.isID(name, v.idKey, item) {
		id := typeOnly(sh.member(name))
		id.describe(idNote)
		return id
	}
	return v.node(sh.member(name), false, depth-1)
}

func typeOnly(sh *shape) object {
	return viewer{bare: true, described: -1, steps: new(maxListed)}.node(sh, false, 0)
}

// maps adds the members whose names are free.
func (v viewer) maps(node *object, sh *shape, depth int) {
	v.described--
	var patterns object
	for _, part := range sh.parts {
		for pattern, member := range part.PatternProperties {
			patterns.add(pattern.String(), v.node(sh.owner.all(member), false, depth-1).String())
		}
	}
	if slices.Sort(patterns); patterns != nil {
		node.add("patternProperties", patterns.String())
	}
	if extra := v.node(sh.extra(), false, depth-1); len(extra) > 0 {
		node.add("additionalProperties", extra.String())
	}
}

// memberList names an object's members, with "?" after the optional ones.
func (sh *shape) memberList(idKey string, item bool) string {
	var names []string
	for _, name := range sh.names {
		switch {
		case sh.isID(name, idKey, item):
		case sh.requires(name):
			names = append(names, name)
		default:
			names = append(names, name+"?")
		}
	}
	return listSome(names)
}
