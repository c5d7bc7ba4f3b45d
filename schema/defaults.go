package schema

import (
	"slices"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// Default is a value, as JSON text, for the members that a pattern names.
type Default struct {
	Pattern rawjson.Pointer
	Value   string
}

// Defaults says what is filled in for the required members that an object leaves
// out, at one place in a document. With a nil *Defaults nothing is.
type Defaults struct {
	list []Default
	path rawjson.Pointer
}

// NewDefaults returns the defaults at a document's root: these, and then the schema's own.
// Of those that name the same member, the last counts.
func NewDefaults(list []Default) *Defaults { return &Defaults{list: list} }

// Below returns the defaults at a path from this place.
func (d *Defaults) Below(path ...string) *Defaults {
	if d == nil || len(d.list) == 0 {
		return d
	}
	return &Defaults{d.list, slices.Concat(d.path, path)}
}

// Of returns what is filled in for a member of the object here, or "". A value that the
// member cannot take is passed over, so one pattern can serve a union whose options differ.
func (d *Defaults) Of(object *Shape, name string) string {
	if d == nil || !object.Requires(name) {
		return ""
	}
	member, path := object.Member(name), d.path.Below(name)
	for _, given := range slices.Backward(d.list) {
		if (rawjson.Patterns{given.Pattern}).Match(path) && member.Accepts(given.Value) {
			return given.Value
		}
	}
	return member.Default
}

// Needs reports whether a caller must give this member of the object here.
func (d *Defaults) Needs(object *Shape, name string) bool {
	return object.Requires(name) && d.Of(object, name) == ""
}
