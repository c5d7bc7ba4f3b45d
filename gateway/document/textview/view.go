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

// View is parts of a document as text. A line that starts with "/" is the path of an
// object, and one that starts with "../" that of the next item in the same list. Its fields
// follow as "name: value" or, if they are those of the item before, as a row of values.
// Empty fields and design settings are left out.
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
	// labelBytes adds up the labels that have been made, which may be far more than the document holds.
	labelBytes int
	// uses counts each short string of the whole document, as JSON, to tell which ids are referred to.
	uses map[string]int
	// usual has the value of each boolean field that is left out, by its name.
	usual map[string]string
	// leftOut names the design settings that are left out.
	leftOut          []string
	hasHTML, hasRows bool
}

// View shows the values at one or more places of a document, in at most about limit bytes.
func (r Rules) View(places []patch.Place, limit int) (view View) {
	w := writer{Rules: r, limit: limit, uses: map[string]int{}}
	document := places[0].Document
	for start, end := range rawjson.Strings(document) {
		if end-start <= maxInline {
			w.uses[document[start:end]]++
		}
	}
	parts := make([]node, len(places))
	for i, place := range places {
		parts[i] = node{path: place.IndexPath(), short: place.ShortPath(), value: place.Value(), id: place.Last().ID}
		if !rawjson.IsString(place.Value()) {
			parts[i].value = large.Hide(place.Value())
		}
	}
	w.usual = usualBooleans(parts)
	for i, part := range parts {
		if w.Design = r.Design; r.Design.MatchWithin(part.path) {
			w.Design = nil // It was asked for.
		}
		before := w.out.Len()
		if w.block(part, places[i].Last().InArray(), nil); w.out.Len() == before {
			w.line("/" + pathText(part.short) + ": nothing to show")
		}
		for _, path := range w.seen(part) {
			// An item that was named by its id has been shown without its index.
			view.Seen = append(view.Seen, slices.Concat(places[i].Path, path[len(part.path):]))
		}
	}
	view.Text, view.Note, view.Cut = strings.TrimPrefix(w.out.String(), "\n"), w.note(), w.full()
	return view
}

// block writes a value under its path, and then the blocks inside it. previous has the
// labels of the item before it, if those were the last to be written. It returns the same of itself.
func (w *writer) block(n node, isItem bool, previous []string) (labels []string) {
	if w.full() {
		return nil
	} else if !holdsObjects(n.value) && !rawjson.IsObject(n.value) {
		for _, f := range w.appendFields(nil, 0, n) {
			w.line("/" + f.String())
		}
		return nil
	}
	var members, blocks []node
	w.sort(n, len(n.path) == 0 || rawjson.IsArray(n.value), &members, &blocks)
	var fields []field
	for _, member := range members {
		fields = w.appendFields(fields, len(n.short), member)
	}
	labels, row := asRow(fields)
	switch {
	case previous != nil && row != "" && slices.Equal(labels, previous):
		w.line("../" + pathText(n.short[len(n.short)-1:]) + row)
		fields, w.hasRows = nil, true
	case previous != nil:
		w.line("../" + pathText(n.short[len(n.short)-1:]))
	case isItem || len(fields) > 0:
		w.line("/" + pathText(n.short))
	}
	for _, f := range fields {
		w.line(f.String())
	}
	end, inner := w.out.Len(), []string(nil)
	for _, child := range blocks {
		inner = w.block(child, rawjson.IsArray(n.value), inner)
	}
	if !isItem || w.out.Len() > end {
		return nil
	}
	return labels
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
		return rawjson.ShortID(parent.id) == parent.id || w.uses[member.value] < 2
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
	if len(w.leftOut) < maxNoted && !slices.Contains(w.leftOut, label) {
		w.leftOut = append(w.leftOut, label)
	}
	return true
}

func (w *writer) full() bool { return max(w.out.Len(), w.labelBytes) > w.limit }

func (w *writer) line(text string) { w.out.WriteString("\n" + text) }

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
	note := "Left out: empty fields."
	if len(w.leftOut) > 0 {
		note = "Left out: empty fields, and design (" + strings.Join(w.leftOut, ", ") + ")."
	}
	if w.hasRows {
		note += " A row has the fields of the item before."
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
