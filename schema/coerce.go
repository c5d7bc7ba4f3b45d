package schema

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// Coerce decodes, at any depth, each string that the schema cannot take there
// but whose content it can: "4", "true", "[...]". Some clients send every value
// so. All else keeps its bytes, and text stays text wherever text is allowed.
func (n Node) Coerce(value json.RawMessage) json.RawMessage {
	if n.at() == anything || !json.Valid(value) {
		return value
	}
	if fixed, changed := (coercion{}).apply(n.shape, gjson.ParseBytes(value)); changed {
		return json.RawMessage(fixed.Raw)
	}
	return value
}

// coercion mends the types that clients get wrong.
type coercion struct {
	// arguments also turns a number into its digits where only a string fits,
	// and drops a null from an optional member that cannot take one.
	arguments bool
	depth     int
}

func (c coercion) apply(sh *shape, value gjson.Result) (fixed gjson.Result, changed bool) {
	switch value.Type {
	case gjson.String:
		if content, ok := sh.unquote(value.Str); ok {
			fixed, _ = c.apply(sh, content)
			return fixed, true
		}
	case gjson.Number:
		if c.arguments && sh.types.has(typeString) && !sh.types.has(typeNumber) {
			return gjson.Parse(`"` + value.Raw + `"`), true
		}
	case gjson.JSON:
		if c.depth++; c.depth <= maxDepth && sh.types.has(typeOfRaw(value)) {
			fixed, changed = c.children(sh.resolve(value), value)
			// What one branch would mend, another may take as it is.
			if changed && (len(sh.alternatives) == 0 || !sh.accepts(decode(value))) {
				return fixed, true
			}
		}
	}
	return value, false
}

// unquote returns the JSON inside a string, if the shape wants that instead.
func (sh *shape) unquote(text string) (gjson.Result, bool) {
	if sh.types == typeString {
		return gjson.Result{}, false
	}
	trimmed := strings.TrimSpace(text)
	content := gjson.Parse(trimmed)
	types := typeOfRaw(content)
	if !content.Exists() || types == typeString || !sh.types.has(types) || sh.accepts(text) || !json.Valid([]byte(trimmed)) {
		return gjson.Result{}, false
	}
	return content, true
}

// children rewrites an object or array only if something inside it changes.
func (c coercion) children(sh *shape, parent gjson.Result) (gjson.Result, bool) {
	if len(sh.names) == 0 && !sh.open && sh.prefix == 0 && sh.rest() == anything {
		return parent, false
	}
	var edits map[int]string // by position; "" drops the child
	inArray, i := parent.IsArray(), -1
	for key, child := range parent.ForEach {
		i++
		var wanted *shape
		if inArray {
			wanted = sh.item(i)
		} else {
			wanted = sh.member(key.Str)
		}
		fixed, changed := c.apply(wanted, child)
		if c.arguments && !inArray && child.Type == gjson.Null && wanted.types != 0 && !wanted.types.has(typeNull) && !sh.requires(key.Str) {
			fixed, changed = gjson.Result{}, true
		}
		if changed {
			if edits == nil {
				edits = map[int]string{}
			}
			edits[i] = fixed.Raw
		}
	}
	if edits == nil {
		return parent, false
	}
	return rewrite(parent, edits), true
}

func rewrite(parent gjson.Result, edits map[int]string) gjson.Result {
	var children []string
	i := -1
	for key, child := range parent.ForEach {
		i++
		text, edited := edits[i]
		if !edited {
			text = child.Raw
		}
		if text == "" {
			continue
		}
		if parent.IsObject() {
			text = key.Raw + ":" + text
		}
		children = append(children, text)
	}
	if parent.IsObject() {
		return gjson.Parse(object(children).String())
	}
	return gjson.Parse(array(children))
}
