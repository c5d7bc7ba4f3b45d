package vet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// maxValues bounds the objects, arrays and items that one patch puts in.
const maxValues = 50_000

// Completer completes the values of one patch.
type Completer struct {
	Rules
	// Assigned lists the items whose id is the gateway's choice, by paths with ids for indices.
	Assigned []rawjson.Pointer
	// Filled counts the members that got their default.
	Filled int
	// Stop, if set, is asked now and then. An error from it ends the work.
	Stop func() error
	// IsRecord, if set, reports whether the document is a whole record, with its own id in it.
	IsRecord func() bool

	// provisional holds the ObjectIds that were made for items whose id the product assigns.
	provisional map[string]bool
	// documentSample is the first id in the document, once that has been looked for.
	documentSample *string
	// visited counts towards maxValues.
	visited  int
	restorer large.Restorer
}

// Complete completes an edit's value: it decodes what came inside a string, puts
// back large values, drops what stands for an omitted member, and fills in ids and
// required defaults. It must get each edit of the patch, from the first.
func (c *Completer) Complete(edit *patch.Edit) (err error) {
	place := edit.Place
	// A stand-in names a value in the document as it was before the patch.
	c.restorer.Document = cmp.Or(c.restorer.Document, place.Document)
	if err := c.stopped(); err != nil {
		return err
	}
	if edit.Op == patch.Test {
		if !rawjson.Equal(place.Value(), edit.Value) {
			edit.Value, err = c.restorer.Restore(coerce(c.At(place), edit.Value))
		}
		return err
	}
	if edit.Op == patch.Remove {
		c.resetToDefault(edit)
		return c.checkIDEdit(*edit)
	}
	node, work := c.At(place), &completion{Completer: c, edit: *edit}
	if edit.Source == nil {
		if edit.Value = coerce(node, edit.Value); rawjson.DeeperThan(edit.Value, rawjson.MaxDepth) {
			return nil // The editor refuses it.
		}
		if err := checkText(*edit); err != nil {
			return err
		}
		if edit.Value, err = c.restorer.Restore(edit.Value); err != nil {
			return err
		}
	}
	path := place.IDPath()
	if last := place.Last(); last.InArray() {
		edit.Value = work.item(node, path[:len(path)-1], last.Index, edit.Value, work.siblings(last, edit.Inserts()))
	} else {
		edit.Value = work.value(node, path, edit.Value)
	}
	if work.err == nil && len(work.erased) > 0 {
		return fmt.Errorf("The new value leaves out what is now set: %s. Give each, empty if it is to be cleared, or replace only the fields that change.",
			clip.Text(strings.Join(work.erased, ", "), 400))
	}
	return cmp.Or(work.err, c.checkIDEdit(*edit))
}

func (c *Completer) stopped() error {
	if c.Stop == nil {
		return nil
	}
	return c.Stop()
}

// coerce mends a value that came in the wrong JSON type, such as a number in a string.
func coerce(node schema.Node, value string) string {
	if coerced := node.Coerce(json.RawMessage(value)); string(coerced) != value {
		return rawjson.Compact(coerced)
	}
	return value
}

// resetToDefault turns the removal of a required member that has a default into that default.
func (c *Completer) resetToDefault(edit *patch.Edit) {
	last := edit.Place.Last()
	if edit.Moving || !rawjson.IsObject(last.Parent) {
		return
	}
	if value := c.Defaults.Below(edit.Place.Parent().IDPath()...).Of(c.ParentOf(edit.Place).Shape(), last.Token); value != "" {
		edit.Op, edit.Value = patch.Replace, value
		c.Filled++
	}
}

// completion is the work on one edit's value.
type completion struct {
	*Completer
	edit patch.Edit
	// documentIDs counts the ids in the document. replacedIDs counts those in the value
	// that the edit replaces, which the new value may use again. See countDocumentIDs.
	documentIDs, replacedIDs map[string]int
	// lastNumber is the last numeric id that was made.
	lastNumber uint64
	// stored finds values in the document as it was before the edit. erased lists
	// those that a profile's default would take the place of.
	stored *patch.Locator
	erased []string
	err    error
}

// noteErased notes a member that the edit leaves out although it holds something. A profile's
// defaults are for what is new: the product itself would refuse to drop that member.
func (c *completion) noteErased(path rawjson.Pointer, filler string) {
	if c.edit.Old() == "" || c.edit.Source != nil {
		return
	}
	if c.stored == nil {
		c.stored = patch.NewLocator(c.edit.Place.Document, c.IDKey)
	}
	if place := c.stored.Locate(path); place.Value() != "" && !rawjson.Equal(place.Value(), filler) {
		c.erased = append(c.erased, strings.TrimPrefix(place.IndexPath()[len(c.edit.Place.Path):].String(), "/"))
	}
}

// value completes a value and all below it.
func (c *completion) value(node schema.Node, path rawjson.Pointer, value string) string {
	if c.visited++; c.visited > maxValues {
		c.err = fmt.Errorf("%w: it holds more than %d objects, arrays and items.", patch.ErrLimit, maxValues)
	}
	if c.err == nil {
		c.err = c.stopped()
	}
	if c.err != nil || !rawjson.IsContainer(value) {
		return value
	}
	node = node.Resolve(json.RawMessage(value))
	members := rawjson.Members(value)
	given := slices.Clone(members)
	if rawjson.IsArray(value) {
		siblings := siblingIDs{ids: map[string]bool{}, sample: c.sampleID(value), first: true}
		if len(path) == len(c.edit.Place.Path) {
			siblings.sample = cmp.Or(c.sampleID(c.edit.Old()), siblings.sample)
		}
		values := make([]string, len(members))
		for i, member := range members {
			values[i] = c.item(node.Item(i), path, i, member.Value, siblings)
		}
		return rawjson.Array(values)
	}
	for i, member := range members {
		child := node.Member(member.Name)
		switch {
		case c.edit.Source == nil && standsForOmitted(child, member.Value) && !c.Defaults.Below(path...).Needs(node.Shape(), member.Name):
			members[i].Value = ""
		case c.edit.IsCopy() && c.edit.Inserts() && member.Name != c.IDKey && c.Protects(child, path.Below(member.Name)):
			members[i].Value = "" // The product sets it for the new item.
		case rawjson.IsContainer(member.Value):
			members[i].Value = c.value(child, path.Below(member.Name), member.Value)
		}
	}
	for _, name := range node.Required() {
		if slices.ContainsFunc(members, func(m rawjson.Member) bool { return m.Name == name && m.Value != "" }) {
			continue
		}
		if filler := c.Defaults.Below(path...).Of(node.Shape(), name); filler != "" {
			if node.Member(name).Default() == nil {
				c.noteErased(path.Below(name), filler)
			}
			members = append(members, rawjson.Member{Name: name, Value: filler})
			c.Filled++
		}
	}
	if slices.Equal(members, given) {
		return value
	}
	return rawjson.Object(members...)
}

// standsForOmitted reports whether a value is a client's stand-in for leaving a member
// out, which it is only where the schema cannot take it.
func standsForOmitted(node schema.Node, value string) bool {
	empty := value == "null" || rawjson.IsString(value) && schema.MeansOmitted(rawjson.Text(value))
	return empty && len(node.Validate(json.RawMessage(value))) > 0
}
