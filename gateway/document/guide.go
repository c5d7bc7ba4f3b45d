package document

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
	"github.com/resumegate/resumegate/schema/render"
)

// GuideNames are the names of a profile's tools for one kind of document. One that is absent is "".
type GuideNames struct {
	Read, Patch, Preview, Schema, Undo string
	// Parts gives the Name and Root of each list of operations, if the patch tool has several.
	Parts []Part
}

// HasIDs reports whether items may have ids: the schema gives some of them one, or there is no schema.
func (t *Type) HasIDs() bool {
	return t.options.Schema == nil || t.rules.Root.HasItemsWith(t.rules.IDKey)
}

// ItemAdvice says how a patch names and adds items, for a tool's description.
func (t *Type) ItemAdvice() string {
	if t.HasIDs() {
		return "@<id> may stand for a list index, and /- appends. Omit ids of new items."
	}
	return "Name a list's item by its index; /- appends."
}

// RewordingAdvice says how a patch changes a phrase, for a tool's description.
const RewordingAdvice = `To reword, use op replace_text, which needs no read: it changes the whole words find to value in any text at or below path ("" is everywhere). ` +
	`Give both as they read, without HTML: markup is kept. Several matches need all:true.`

// Guide returns the editing guide, in Markdown. Its examples come from the schema.
func (t *Type) Guide(names GuideNames) string {
	var guide strings.Builder
	// say writes a line, if it applies.
	say := func(when bool, format string, args ...any) {
		if when {
			fmt.Fprintf(&guide, format+"\n", args...)
		}
	}
	name, spec := t.options.Name, t.options.Config
	say(true, "# Editing a %s\n", name)
	say(names.Read != "", "- Read first, with `%s`. Paths are JSON Pointers that start inside the result's `data`, without `/data`.", names.Read)
	say(names.Schema != "", "- Before you add an item, ask `%s` for its fields, with a path that ends in `/-`.", names.Schema)
	say(names.Patch != "", "- Send one JSON Patch (RFC 6902) with all your changes to `%s`. All of it lands, or none.", names.Patch)
	say(names.Patch != "", "- Pass the `base` of the read that you wrote the patch from, or of your last patch. An index then means the item that you saw there, even if it has moved.")
	for _, part := range names.Parts {
		say(true, "- Paths in `%s` start inside `%s`, and leave that out.", part.Name, part.Root)
	}
	say(names.Preview != "", "- `%s` checks a patch and saves nothing.", names.Preview)
	ids := t.HasIDs()
	say(ids, "- Name an item by `@` and its `%s` in place of an index: that stays right when items move. `/-` appends. An index counts the array as earlier operations left it.", t.rules.IDKey)
	say(ids, "- Leave out the `%s` of new items. The result gives those that were assigned. A replaced item keeps its own.", t.rules.IDKey)
	say(!ids, "- Name an item by its index, from 0. `/-` appends. An index counts the array as earlier operations left it.")
	say(true, "- To reword, use `replace_text`. It changes the phrase `find` to `value` in any text at or below `path`, where `\"\"` is the whole %s. It matches whole words, and skips links and design settings unless `path` names them or `find` and `value` are addresses. It needs no read. Several matches need `\"all\":true`.", name)
	say(len(spec.HTML) > 0, "- In HTML, give `replace_text` the words as they read, within one paragraph or bullet. It keeps the markup. To add or remove a bullet, `replace` the field.")
	say(true, "- Change the smallest part that you can. `replace` drops whatever the new value leaves out.")
	say(true, "- If someone has changed a target since you saw it, the patch is refused with the present value. Look at that before you send it again, with the `base` that the refusal gives.")
	say(names.Undo != "", "- To take back your edits, give `%s` the `undo` of each. It keeps all other changes.", names.Undo)
	say(true, "- If a result has `stored`, the product kept something other than you sent. Tell the user.")
	say(true, "- `[large value …]` stands for a photo or other long value. Send it back unchanged to keep that value. Read its own path only if you need the value itself.")
	say(len(spec.HTML) > 0, "- These fields hold HTML, without scripts, event handlers or `javascript:` links: `%s`.", strings.Join(spec.HTML, "`, `"))
	say(spec.Guide != "", "\n%s", strings.TrimSpace(spec.Guide))
	root, defaults, heading := t.rules.Root, t.rules.Defaults, "Examples"
	if len(names.Parts) > 0 {
		root, _ = t.nodeAt(names.Parts[0].Root) // Without a schema there are no examples.
		defaults = defaults.Below(names.Parts[0].Root...)
		heading += " for `" + names.Parts[0].Name + "`"
	}
	for i, e := range t.examples(root, defaults) {
		say(i == 0, "\n## %s", heading)
		say(true, "\n%s:\n```json\n[%s]\n```", e.title, e.operation)
	}
	return guide.String()
}

// exampleID stands for an item's id in the guide.
const exampleID = "ITEM_ID"

type example struct{ title, operation string }

// examples edits the first text field, and the first array whose items have text
// and, if any have, ids.
func (t *Type) examples(root schema.Node, defaults *schema.Defaults) []example {
	op := func(kind string, path rawjson.Pointer, extra ...rawjson.Member) string {
		return rawjson.Object(append([]rawjson.Member{text("op", kind), text("path", path.String())}, extra...)...)
	}
	var examples []example
	if path := findMember(root, t.isPlainText); path != nil {
		examples = append(examples, example{"Change a field", op(patch.Replace, path, member("value", exampleText))},
			example{"Reword a part of it", op(patch.ReplaceText, path, text("find", "New"), text("value", "Better"))})
	}
	ids := t.HasIDs()
	var item schema.Node
	var inItem rawjson.Pointer
	list := findMember(root, func(node schema.Node, _ string) bool {
		item = node.Child("-", json.RawMessage("[]"))
		inItem = findMember(item, t.isPlainText)
		// Items of several kinds make a poor first example.
		return slices.Contains(node.Types(), "array") && slices.Contains(item.Properties(), t.rules.IDKey) == ids && inItem != nil &&
			item.Resolve(render.Example(item, t.rules.IDKey, nil)) == item
	})
	if list == nil {
		return examples
	}
	named, title := list.Below("1"), "Change the second item"
	if ids {
		named, title = list.Below("@"+exampleID), "Change the item whose id is "+exampleID
	}
	return append(examples,
		example{"Append an item", op(patch.Add, list.Below("-"), member("value", string(render.Example(item, t.rules.IDKey, defaults.Below(list.Below("-")...)))))},
		example{title, op(patch.Replace, slices.Concat(named, inItem), member("value", exampleText))},
		example{"Move it to the top", op(patch.Move, list.Below("0"), text("from", named.String()))},
		example{"Remove it", op(patch.Remove, named)},
	)
}

const exampleText = `"New text"`

// isPlainText reports whether a field takes any words, and is no link, colour or the like.
func (t *Type) isPlainText(node schema.Node, name string) bool {
	technical := slices.ContainsFunc([]string{"url", "color", "icon", "image"}, func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
	return name != t.rules.IDKey && !technical && slices.Contains(node.Types(), "string") && node.Format() == "" && len(node.Validate(json.RawMessage(exampleText))) == 0
}

// findMember returns the path of the shallowest member that fits, or nil. It
// prefers one that is required, which every document has.
func findMember(root schema.Node, fits func(node schema.Node, name string) bool) rawjson.Pointer {
	if path := findAmong(root, schema.Node.Required, fits); path != nil {
		return path
	}
	return findAmong(root, schema.Node.Properties, fits)
}

// findAmong is findMember among the members that names lists.
func findAmong(root schema.Node, names func(schema.Node) []string, fits func(node schema.Node, name string) bool) rawjson.Pointer {
	type place struct {
		node schema.Node
		path rawjson.Pointer
	}
	for queue := []place{{node: root}}; len(queue) > 0 && len(queue[0].path) < 4; queue = queue[1:] {
		for _, name := range names(queue[0].node) {
			child := place{queue[0].node.Child(name, json.RawMessage("{}")), queue[0].path.Below(name)}
			if fits(child.node, name) {
				return child.path
			}
			queue = append(queue, child)
		}
	}
	return nil
}
