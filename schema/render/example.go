package render

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
	"github.com/resumegate/resumegate/schema/internal/lists"
)

// maxExampleSize caps the items and characters that an example is padded to.
const maxExampleSize = 256

// Example returns a minimal value that is valid here once its items are given
// ids and its defaults are filled in. If the node itself is an array, it shows one
// item. It is null where no value can be found.
func Example(n schema.Node, idKey string, defaults *schema.Defaults) json.RawMessage {
	e := exampleWriter{idKey: idKey, defaults: defaults, showItem: true, steps: new(maxSteps)}
	return json.RawMessage(cmp.Or(e.value(n.Shape(), n.IsItem(), 0), "null"))
}

// exampleWriter builds JSON text; "" means that it found no value.
type exampleWriter struct {
	idKey    string
	defaults *schema.Defaults // at the value being written
	showItem bool             // give an array one item even if it needs none
	path     []*schema.Shape
	steps    *int // those left
}

// value returns a shape's nth example. A shape's examples differ from each other
// where they can, because an array with uniqueItems needs several.
func (e exampleWriter) value(sh *schema.Shape, item bool, nth int) string {
	if *e.steps--; *e.steps < 0 || slices.Contains(e.path, sh) {
		return ""
	}
	e.path = append(slices.Clip(e.path), sh)
	if len(sh.Unions) > 0 {
		return e.option(sh, item, nth)
	}
	if sh.Enum == nil {
		types := sh.LikelyTypes()
		if types != schema.TypeAny && types.Has(schema.TypeObject) {
			if text := e.object(sh, item, nth); text != "" {
				return text
			}
		}
		if types != schema.TypeAny && types.Has(schema.TypeArray) {
			if text := e.array(sh); text != "" {
				return text
			}
		}
	}
	var last string
	for _, text := range scalars(sh, nth) {
		if sh.Accepts(text) {
			if last = text; nth == 0 {
				break
			}
			nth--
		}
	}
	return last
}

// option takes the first option of a union that gives a valid value.
func (e exampleWriter) option(sh *schema.Shape, item bool, nth int) string {
	complete := e // Only a value with its ids and defaults can be validated.
	complete.idKey, complete.defaults = "", nil
	for _, option := range sh.Unions[0].Options {
		branch := sh.With(option)
		if text := complete.value(branch, item, nth); text != "" && sh.Accepts(text) {
			return e.value(branch, item, nth)
		}
	}
	return ""
}

func (e exampleWriter) object(sh *schema.Shape, item bool, nth int) string {
	// A member that has only one value may be what tells the options of a union apart.
	b, names := sh.Bounds(), slices.DeleteFunc(slices.Clone(sh.Required), func(name string) bool {
		return !e.defaults.Needs(sh, name) && len(sh.Member(name).Enum) != 1
	})
	for _, name := range sh.Names {
		if len(names) < b.MinProperties.Int() {
			names = lists.Merge(names, name)
		}
	}
	for i := 0; i < len(names); i++ {
		names = lists.Merge(names, b.DependentRequired[names[i]]...)
	}
	for i := len(names); i < min(b.MinProperties.Int(), maxExampleSize); i++ {
		names = append(names, "key"+strconv.Itoa(i+1))
	}

	inner := e
	inner.showItem = false
	var members []rawjson.Member
	for _, name := range lists.Merge(slices.Clone(sh.Names), names...) {
		if !slices.Contains(names, name) || isID(sh, name, e.idKey, item) {
			continue
		}
		inner.defaults = e.defaults.Below(name)
		text := inner.value(sh.Member(name), false, nth)
		if text == "" {
			return ""
		}
		members = append(members, member(name, text))
	}
	// The values chosen may bring a "then" or an "else" into force.
	if settled := sh.Resolve(rawjson.Object(members...)); settled != sh {
		return e.value(settled, item, nth)
	}
	return rawjson.Object(members...)
}

func (e exampleWriter) array(sh *schema.Shape) string {
	b := sh.Bounds()
	needed := min(b.MinItems.Int(), maxExampleSize)
	if b.Contains != nil {
		needed = max(needed, 1)
	}
	shown := needed
	if e.showItem && b.MaxItems.String() != "0" {
		shown = max(needed, 1)
	}
	e.showItem, e.defaults = false, e.defaults.Below("*")
	var items []string
	for i := range shown {
		wanted, nth := sh.Item(i), 0
		if i == shown-1 && b.Contains != nil {
			wanted = wanted.With(b.Contains)
		}
		if b.UniqueItems {
			nth = i
		}
		text := e.value(wanted, true, nth)
		if text == "" && i < needed {
			return ""
		}
		if text != "" {
			items = append(items, text)
		}
	}
	return rawjson.Array(items)
}
