// Package render writes the forms of a schema that a model gets:
//
//   - Published: a tool's input schema, in the subset that every client takes.
//   - Outline: a map of a whole document, with one line for each object.
//   - View: one part of a document, as a small JSON Schema.
//   - Example: a minimal valid value.
//   - Resource: the complete schema of a part.
//
// idKey names the member that holds the id of an array's item, or is "". The
// server assigns such ids, so no form asks a model for one. Nor does a form that
// takes defaults ask for a member that they fill in.
package render

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

const idNote = "Assigned by the server: leave it out of a new item."

// safeInteger is the bound that generators give to every integer. It tells a model nothing.
var safeInteger = big.NewRat(1<<53-1, 1)

// renderer has what Published and View share. Both write a JSON Schema with its
// references written out, at less and less detail until it fits a size.
type renderer struct {
	idKey    string
	defaults *schema.Defaults // at the shape being written
	prose    int              // the longest description, in bytes
	bare     bool             // types only: no bounds or defaults
	path     []*schema.Shape  // the shapes that hold the one being written
}

// enter adds a shape to the path, and reports whether it was on the path already.
func (r *renderer) enter(sh *schema.Shape) (looped bool) {
	looped = slices.ContainsFunc(r.path, sh.SameAs)
	r.path = append(slices.Clip(r.path), sh)
	return looped
}

// properties writes "properties" and "required" for these names of an object.
// It leaves out a name for which write returns "".
func (r renderer) properties(sh *schema.Shape, names []string, item bool, write func(name string) string) (properties, required rawjson.Member) {
	var (
		written []rawjson.Member
		needed  []string
	)
	for _, name := range names {
		text := write(name)
		written = append(written, member(name, text))
		if text != "" && r.defaults.Needs(sh, name) && !isID(sh, name, r.idKey, item) {
			needed = append(needed, rawjson.Quote(name))
		}
	}
	return member("properties", rawjson.Object(written...)), unlessEmpty("required", rawjson.Array(needed))
}

// description returns a shape's description or title, cut to size.
func (r renderer) description(sh *schema.Shape) string {
	text := cmp.Or(rawjson.Text(sh.Keyword("description")), rawjson.Text(sh.Keyword("title")))
	return abridge(strings.TrimSpace(text), r.prose)
}

// inclusiveBounds writes the inclusive bounds that concern these types.
func inclusiveBounds(b schema.Bounds, types schema.TypeSet) (node []rawjson.Member) {
	if types.Has(schema.TypeString) {
		node = append(node, bound("minLength", b.MinLength), bound("maxLength", b.MaxLength))
	}
	if types.Has(schema.TypeNumber) {
		node = append(node, bound("minimum", b.Minimum), bound("maximum", b.Maximum))
	}
	if types.Has(schema.TypeArray) {
		node = append(node, bound("minItems", b.MinItems), bound("maxItems", b.MaxItems))
	}
	return node
}

func bound(keyword string, b schema.Bound) rawjson.Member {
	return onlyIf(b.Rat != nil && new(big.Rat).Abs(b.Rat).Cmp(safeInteger) < 0, keyword, b.String())
}

// describe writes a description made of these sentences, if there are any.
func describe(sentences ...string) rawjson.Member {
	text := ""
	for _, sentence := range sentences {
		if text != "" && sentence != "" {
			text = strings.TrimSuffix(text, ".") + ". "
		}
		text += sentence
	}
	// Marshal, unlike Quote, has short escapes for the tabs and returns in prose.
	return unlessEmpty("description", string(rawjson.Marshal(text)))
}

// abridge cuts prose to a size, at the end of a sentence if there is one.
func abridge(text string, size int) string {
	if len(text) <= size {
		return text
	}
	if end := strings.LastIndex(text[:size], ". "); end > 0 {
		return text[:end+1]
	}
	if end := strings.LastIndex(text[:size], " "); end > 0 {
		return text[:end] + "…"
	}
	return ""
}

// deepest renders ever deeper, from depth 1, while the text grows and stays under a size.
func deepest(size int, render func(depth int) string) (text string, depth int) {
	for text, depth = render(1), 1; len(text) < size; depth++ {
		deeper := render(depth + 1)
		if deeper == text || len(deeper) >= size {
			break
		}
		text = deeper
	}
	return text, depth
}

// isID reports whether a member is an item's id, which the server assigns.
func isID(sh *schema.Shape, name, idKey string, item bool) bool {
	return item && idKey != "" && name == idKey && (sh.Declares(name) || sh.Requires(name))
}

func member(name, value string) rawjson.Member { return rawjson.Member{Name: name, Value: value} }

// onlyIf returns a member, or else one that rawjson.Object leaves out.
func onlyIf(wanted bool, name, value string) rawjson.Member {
	if !wanted {
		value = ""
	}
	return member(name, value)
}

// unlessEmpty returns a member that is left out if its value is "", [] or {}.
func unlessEmpty(name, value string) rawjson.Member {
	return onlyIf(!schema.IsFiller(value), name, value)
}
