package vet

import (
	"encoding/json"
	"iter"
	"regexp"
	"slices"
	"strconv"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// idName matches the name of a member that holds an id, or several.
var idName = regexp.MustCompile(`(^id|_id|[a-z]I[dD])s?$`)

// String is a string in a document.
type String struct {
	// Path has indices for items. Value is JSON.
	Path  rawjson.Pointer
	Value string

	// parent is the object or array that holds it.
	parent string
	// fixed means that it is protected, or that the schema lists its values.
	fixed bool
}

// Strings yields each string at or below a place that exists.
func (r Rules) Strings(place patch.Place) iter.Seq[String] {
	return func(yield func(String) bool) {
		r.walkStrings(r.At(place), String{Path: place.IndexPath(), Value: place.Value(), parent: place.Last().Parent}, yield)
	}
}

func (r Rules) walkStrings(node schema.Node, at String, yield func(String) bool) bool {
	if at.Value == `""` || !rawjson.IsString(at.Value) && !rawjson.IsContainer(at.Value) {
		return true
	}
	at.fixed = at.fixed || r.Protects(node, at.Path)
	node = node.Resolve(json.RawMessage(at.Value))
	if rawjson.IsString(at.Value) {
		_, listed := node.Shape().Values(schema.TypeString)
		at.fixed = at.fixed || listed
		return yield(at)
	}
	for i, m := range rawjson.Members(at.Value) {
		var child schema.Node
		if rawjson.IsArray(at.Value) {
			child, m.Name = node.Item(i), strconv.Itoa(i)
		} else {
			child = node.Member(m.Name)
		}
		if !r.walkStrings(child, String{at.Path.Below(m.Name), m.Value, at.Value, at.fixed}, yield) {
			return false
		}
	}
	return true
}

// FreeText returns a test for the strings of a document whose words a caller may change.
// It fails those that are fixed, ids, and references to ids or to sections.
func (r Rules) FreeText(document string) func(String) bool {
	n := referents{idKey: r.IDKey, ids: map[string]bool{}, sections: map[string]bool{}, lists: map[string]bool{}}
	n.collect(document)
	return func(s String) bool {
		name := memberName(s.Path)
		switch {
		case s.fixed || name == r.IDKey || idName.MatchString(name):
			return false
		case rawjson.IsArray(s.parent) && n.isListOfNames(s.parent):
			return false
		}
		// An item may be called by its own id.
		return !n.ids[s.Value] || rawjson.Get(s.parent, r.IDKey) == s.Value
	}
}

// referents are what a string can refer to, as JSON.
type referents struct {
	idKey string
	// sections holds the name of each member that is an object or an array.
	ids, sections map[string]bool
	// lists keeps the verdicts of isListOfNames.
	lists map[string]bool
}

func (n referents) collect(value string) {
	for name, child := range rawjson.Children(value) {
		if rawjson.IsContainer(child) {
			n.sections[rawjson.Quote(name)] = name != ""
			n.collect(child)
		} else if name == n.idKey {
			n.ids[child] = true
		}
	}
}

// isListOfNames reports whether most of an array's items are names, as in an order of
// sections. One such word among a skill's keywords is only a word.
func (n referents) isListOfNames(array string) bool {
	verdict, known := n.lists[array]
	if !known {
		items := rawjson.Members(array)
		all := len(items)
		others := slices.DeleteFunc(items, func(item rawjson.Member) bool { return n.ids[item.Value] || n.sections[item.Value] })
		verdict = 2*len(others) < all
		n.lists[array] = verdict
	}
	return verdict
}
