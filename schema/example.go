package schema

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// maxExampleSize caps the items and characters that an example is padded to.
const maxExampleSize = 256

// Example returns a minimal value that is valid here once its items are given
// ids. If the node itself is an array, it shows one item. It is null where no
// value can be found.
func (n Node) Example(idKey string) json.RawMessage {
	e := exampler{idKey: idKey, showItem: true, steps: new(maxSteps)}
	return json.RawMessage(cmp.Or(e.value(n.at(), n.item, 0), "null"))
}

// exampler builds JSON text; "" means that it found no value.
type exampler struct {
	idKey    string
	showItem bool
	path     []*shape
	steps    *int // those left
}

// value returns a shape's nth example. They differ where they can, for uniqueItems.
func (e exampler) value(sh *shape, item bool, nth int) string {
	if *e.steps--; *e.steps < 0 || slices.Contains(e.path, sh) {
		return ""
	}
	e.path = append(slices.Clip(e.path), sh)
	if len(sh.unions) > 0 {
		return e.option(sh, item, nth)
	}
	if sh.enum == nil {
		types := sh.likelyTypes()
		if types != typeAny && types.has(typeObject) {
			if text := e.object(sh, item, nth); text != "" {
				return text
			}
		}
		if types != typeAny && types.has(typeArray) {
			if text := e.array(sh); text != "" {
				return text
			}
		}
	}
	var last string
	for _, text := range sh.scalars(nth) {
		if sh.accepts(decode(gjson.Parse(text))) {
			if last = text; nth == 0 {
				break
			}
			nth--
		}
	}
	return last
}

// option takes the first option of a union that gives a valid value.
func (e exampler) option(sh *shape, item bool, nth int) string {
	whole := e
	whole.idKey = ""
	for _, option := range sh.unions[0].options {
		branch := sh.with(option)
		if text := whole.value(branch, item, nth); text != "" && sh.accepts(decode(gjson.Parse(text))) {
			return e.value(branch, item, nth)
		}
	}
	return ""
}

func (e exampler) object(sh *shape, item bool, nth int) string {
	names := slices.Clone(sh.required)
	for _, name := range sh.names {
		if len(names) < whole(sh.bounds().minProperties) {
			names = merge(names, name)
		}
	}
	for i := 0; i < len(names); i++ {
		for _, part := range sh.parts {
			names = merge(names, part.DependentRequired[names[i]]...)
		}
	}
	for i := len(names); i < min(whole(sh.bounds().minProperties), maxExampleSize); i++ {
		names = append(names, "key"+strconv.Itoa(i+1))
	}

	inner := e
	inner.showItem = false
	var members object
	for _, name := range merge(slices.Clone(sh.names), names...) {
		if !slices.Contains(names, name) || sh.isID(name, e.idKey, item) {
			continue
		}
		text := inner.value(sh.member(name), false, nth)
		if text == "" {
			return ""
		}
		members.add(name, text)
	}
	// The values chosen may bring a "then" or an "else" into force.
	if settled := sh.resolve(gjson.Parse(members.String())); settled != sh {
		return e.value(settled, item, nth)
	}
	return members.String()
}

// isID reports whether a member is an item's id, which the server assigns.
func (sh *shape) isID(name, idKey string, item bool) bool {
	return item && idKey != "" && name == idKey && (sh.members()[name] != nil || sh.requires(name))
}

func (e exampler) array(sh *shape) string {
	b := sh.bounds()
	needed, contained := min(whole(b.minItems), maxExampleSize), anything
	for _, part := range sh.parts {
		if part.Contains != nil {
			needed, contained = max(needed, 1), sh.owner.all(part.Contains)
		}
	}
	shown := needed
	if e.showItem && (b.maxItems == nil || whole(b.maxItems) > 0) {
		shown = max(needed, 1)
	}
	e.showItem = false
	var items []string
	for i := range shown {
		wanted, nth := sh.item(i), 0
		if i == shown-1 && contained != anything {
			wanted = sh.owner.all(slices.Concat(wanted.roots, contained.roots)...)
		}
		if b.unique {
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
	return array(items)
}
