package textview

import (
	"maps"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

const (
	// continuation starts each further line of a value, so that none can pass for a path or a field.
	continuation = "\n| "
	// maxInline is the size of the largest list of plain values that goes on one line.
	maxInline = 200
	// maxIndent bounds the indent of a nested bullet.
	maxIndent = 8
	// minUsual is how often a field must be true, or false, for the note to say so once for all.
	minUsual = 3
)

// View is parts of a document as text. A line that starts with "/" is the path of an
// object, and one that starts with "../" that of the next item in the same list. Its fields
// follow as "name: value". Empty fields and design settings are left out.
type View struct {
	Text string
	// Note says what the text leaves out.
	Note string
	// Seen are the parts that count as read: all but the design settings that are
	// objects, lists or top-level values. Any other setting counts with its object.
	Seen []rawjson.Pointer
	// Cut means that the text stops short, since it passed the limit.
	Cut bool
}

// writer collects a View.
type writer struct {
	Rules
	out   strings.Builder
	limit int
	// document is the whole, in which other values may refer to an item by its id.
	document string
	// usual has the value of each boolean field that is left out, by its name.
	usual map[string]string
	// leftOut names the design settings, and last is the path of the latest item.
	leftOut []string
	last    rawjson.Pointer
	hasHTML bool
}

// View shows the values at these places of one document, in at most about limit bytes.
func (r Rules) View(places []patch.Place, limit int) (view View) {
	w := writer{Rules: r, limit: limit}
	parts := make([]node, len(places))
	for i, place := range places {
		w.document = place.Document
		parts[i] = node{path: place.IndexPath(), short: place.ShortPath(), value: place.Value(), id: place.Last().ID}
		if !rawjson.IsString(place.Value()) {
			parts[i].value = large.Hide(place.Value())
		}
	}
	w.usual = r.usualBooleans(parts)
	for i, part := range parts {
		w.Design, w.last = r.Design, nil
		for depth := range len(part.path) + 1 {
			if r.Design.Match(part.path[:depth]) {
				w.Design = nil // It was asked for.
			}
		}
		before := w.out.Len()
		if w.block(part, places[i].Last().InArray()); w.out.Len() == before {
			w.line("/"+pathText(part.short), ": nothing to show")
		}
		for _, path := range w.seen(part) {
			// An item that was named by its id has been shown without its index.
			view.Seen = append(view.Seen, slices.Concat(places[i].Path, path[len(part.path):]))
		}
	}
	view.Text, view.Note, view.Cut = strings.TrimPrefix(w.out.String(), "\n"), w.note(), w.out.Len() > limit
	return view
}

// usualBooleans finds the boolean fields that mostly have one value. Only the
// exceptions are shown, such as a hidden item, whatever the product calls that.
func (r Rules) usualBooleans(parts []node) map[string]string {
	counts := map[rawjson.Member]int{}
	var count func(value string)
	count = func(value string) {
		for name, child := range rawjson.Children(value) {
			if count(child); (child == "true" || child == "false") && plainToken.MatchString(name) {
				counts[rawjson.Member{Name: name, Value: child}]++
			}
		}
	}
	for _, part := range parts {
		count(part.value)
	}
	usual := map[string]string{}
	for field, n := range counts {
		all := counts[rawjson.Member{Name: field.Name, Value: "true"}] + counts[rawjson.Member{Name: field.Name, Value: "false"}]
		if n >= minUsual && 3*n > 2*all {
			usual[field.Name] = field.Value
		}
	}
	return usual
}

// block writes a value under its path, and then the blocks inside it.
func (w *writer) block(n node, isItem bool) {
	if w.out.Len() > w.limit {
		return
	} else if !holdsObjects(n.value) && !rawjson.IsObject(n.value) {
		w.field("/", 0, n)
		return
	}
	var fields, blocks []node
	w.sort(n, len(n.path) == 0 || rawjson.IsArray(n.value), &fields, &blocks)
	switch depth := len(n.short); {
	case isItem && len(w.last) == depth && n.short.Within(w.last[:depth-1]):
		w.line("../", pathText(n.short[depth-1:]))
	case isItem || len(fields) > 0:
		w.line("/", pathText(n.short))
	}
	if w.last = nil; isItem {
		w.last = n.short
	}
	for _, field := range fields {
		w.field("", len(n.short), field)
	}
	for _, inner := range blocks {
		before := w.out.Len()
		if w.block(inner, rawjson.IsArray(n.value)); w.out.Len() > before && !rawjson.IsObject(inner.value) {
			w.last = nil
		}
	}
	if !isItem {
		w.last = nil
	}
}

// sort divides what is shown of a value's children into its fields and the blocks that
// follow them. An inner object that holds no list of objects gives fields, such as "link/url".
func (w *writer) sort(parent node, onlyBlocks bool, fields, blocks *[]node) {
	for _, child := range w.children(parent) {
		switch {
		case rawjson.IsObject(parent.value) && w.leavesOut(parent, child):
		case onlyBlocks || holdsObjects(child.value):
			*blocks = append(*blocks, child)
		case rawjson.IsObject(child.value):
			w.sort(child, false, fields, blocks)
		default:
			*fields = append(*fields, child)
		}
	}
}

// leavesOut reports whether a member is not shown, and notes a design setting.
func (w *writer) leavesOut(parent, member node) bool {
	name, inItem := member.name(), slices.ContainsFunc(member.path, patch.NamesItem)
	switch {
	case name == w.IDKey && parent.id != "":
		// The path names the item, but a reference to it has its full id.
		return rawjson.ShortID(parent.id) == parent.id || strings.Count(w.document, member.value) < 2
	case member.value == "[]" && !inItem:
		// An empty list says where items can be added.
	case schema.IsFiller(member.value) || w.usual[name] == member.value || w.isHTML(member) && len(member.value) < maxInline && w.reads(member) == "":
		return true
	}
	if !w.Design.Match(member.path) {
		return false
	}
	label := pathText(member.path[len(member.path)-1:])
	if !inItem && standsAlone(member) {
		label = "/" + pathText(member.short)
	}
	if !slices.Contains(w.leftOut, label) {
		w.leftOut = append(w.leftOut, label)
	}
	return true
}

// field writes a value that holds no objects. Its label is its path from this depth on.
func (w *writer) field(prefix string, depth int, n node) {
	label := prefix + pathText(n.short[depth:])
	items := w.children(n)
	switch {
	case w.out.Len() > w.limit:
	case w.isHTML(n):
		w.hasHTML = true
		w.line(label+" (html):", htmlValue(rawjson.Text(n.value)))
	case !rawjson.IsArray(n.value):
		w.line(label+": ", scalarText(n.value, ""))
	case len(n.value) > maxInline || slices.ContainsFunc(items, func(item node) bool { return w.isHTML(item) || rawjson.IsArray(item.value) }):
		for _, item := range items {
			w.field(prefix, depth, item)
		}
	default:
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = scalarText(item.value, ",]\n")
		}
		w.line(label+": ", "["+strings.Join(texts, ", ")+"]")
	}
}

// htmlValue is what follows the colon of an HTML field.
func htmlValue(fragment string) string {
	text := htmlLines(fragment, continuation)
	if strings.HasPrefix(text, "\n") {
		return text
	}
	return " " + text
}

func (w *writer) line(start, rest string) { w.out.WriteString("\n" + start + rest) }

// seen lists the largest parts of a value that count as read.
func (w *writer) seen(n node) (parts []rawjson.Pointer) {
	if !rawjson.IsObject(n.value) || !w.Design.MatchBelow(n.path) {
		return []rawjson.Pointer{n.path}
	}
	whole := true
	for _, child := range w.children(n) {
		var below []rawjson.Pointer
		if !standsAlone(child) || !w.Design.Match(child.path) {
			below = w.seen(child)
		}
		parts, whole = append(parts, below...), whole && len(below) == 1 && len(below[0]) == len(child.path)
	}
	if whole {
		return []rawjson.Pointer{n.path}
	}
	return parts
}

func (w *writer) note() string {
	note := "Empty fields are left out."
	if len(w.leftOut) > 0 {
		note += " So is design, which paths can read: " + strings.Join(w.leftOut, ", ") + "."
	}
	if len(w.usual) > 0 {
		var values []string
		for _, name := range slices.Sorted(maps.Keys(w.usual)) {
			values = append(values, name+" "+w.usual[name])
		}
		note += " Unless shown: " + strings.Join(values, ", ") + "."
	}
	if w.hasHTML {
		note += " In an (html) field use replace_text, or write HTML."
	}
	return note
}

// standsAlone reports whether a member is more than one setting of its object.
func standsAlone(member node) bool { return rawjson.IsContainer(member.value) || len(member.path) == 1 }

// holdsObjects reports whether a value is, or has at any depth, a list with an object in it.
func holdsObjects(value string) bool {
	for _, child := range rawjson.Children(value) {
		if rawjson.IsArray(value) && rawjson.IsObject(child) || holdsObjects(child) {
			return true
		}
	}
	return false
}
