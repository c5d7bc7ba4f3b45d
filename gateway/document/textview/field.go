package textview

import (
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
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
	// maxNoted bounds the design settings that the note names.
	maxNoted = 20
)

// field is a value as a View shows it.
type field struct{ label, text string }

func (f field) String() string {
	if strings.HasPrefix(f.text, "\n") {
		return f.label + ":" + f.text
	}
	return f.label + ": " + f.text
}

// appendFields appends a value that holds no objects. Its label is its path from this depth on.
func (w *writer) appendFields(fields []field, depth int, n node) []field {
	if w.full() {
		return fields
	}
	label, items := pathText(n.short[depth:]), w.children(n)
	switch w.labelBytes += len(label); {
	case w.isHTML(n):
		w.hasHTML = true
		return append(fields, field{label + " (html)", htmlLines(rawjson.Text(n.value), continuation)})
	case !rawjson.IsArray(n.value):
		return append(fields, field{label, scalarText(n.value, "")})
	case len(n.value) > maxInline || slices.ContainsFunc(items, func(item node) bool { return w.isHTML(item) || rawjson.IsArray(item.value) }):
		for _, item := range items {
			fields = w.appendFields(fields, depth, item)
		}
		return fields
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = scalarText(item.value, ",]\n")
	}
	return append(fields, field{label, "[" + strings.Join(texts, ", ") + "]"})
}

// asRow returns the labels of fields, which are never nil, and their values on one line. The row
// is "" if a value has a line break or a bar, or is true or false, which says nothing without its name.
func asRow(fields []field) (labels []string, row string) {
	labels, texts := make([]string, len(fields)), make([]string, len(fields)+1)
	fits := true
	for i, f := range fields {
		labels[i], texts[i+1] = f.label, f.text
		fits = fits && !strings.ContainsAny(f.text, "\n|") && f.text != "true" && f.text != "false"
	}
	if !fits {
		return labels, ""
	}
	return labels, strings.Join(texts, " | ")
}

// usualBooleans finds the boolean fields that mostly have one value. Only the
// exceptions are shown, such as a hidden item, whatever the product calls that.
func usualBooleans(parts []node) map[string]string {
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
