package schema

import (
	"bytes"
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// This file has the rules for the mistakes that MCP clients and models are known
// to make. The aim is to change a value only where it cannot be meant as it is.
//
//   - JSON inside a string: "4", "true", "[...]". It is decoded, at any depth, where
//     the schema refuses the string and allows its content's type (Coerce and
//     Arguments). Where only an object or array can be meant, no schema is needed
//     (Unquoted).
//   - A number for a string. In arguments it becomes its digits, where the schema
//     allows a string and no number.
//   - 5.0 or 5e0 for an integer. JSON Schema allows it, but many servers do not, so
//     in arguments it becomes 5 where the schema allows no fraction.
//   - "null" for null. As an argument it becomes null where the schema allows null,
//     unless the schema allows anything or lists that word.
//   - null, "null" or "" for an optional argument that was to be left out. It is
//     left out where it has no meaning (meansOmitted). Inside an argument that holds
//     for null only. A plain-text argument has no schema to ask (MeansOmitted).
//   - An empty value for each argument that the model has no use for. It may be
//     meant to erase something, so the caller decides (IsFiller).

// IsFiller reports whether JSON text is null, "", [] or {}. Some models send one
// of these for each argument that they have no use for.
func IsFiller(value string) bool {
	if rawjson.IsContainer(value) {
		return strings.TrimSpace(value[1:len(value)-1]) == ""
	}
	return value == "null" || value == `""`
}

// MeansOmitted reports whether a plain-text argument is "" or "null", which some
// clients send for an argument that they mean to leave out.
func MeansOmitted(text string) bool { return text == "" || text == "null" }

// Unquoted returns the JSON object or array inside a JSON string, compacted. It
// returns any other value as it is.
func Unquoted(value string) string {
	if rawjson.IsString(value) {
		if content := rawjson.Compact([]byte(rawjson.Text(value))); rawjson.IsContainer(content) && !rawjson.MoreValuesThan(content, maxValues) {
			return content
		}
	}
	return value
}

// Coerce decodes, at any depth, each string that the schema cannot take there
// but whose content it can. All else keeps its bytes, and text stays text
// wherever text is allowed.
func (n Node) Coerce(value json.RawMessage) json.RawMessage {
	if n.Shape() == anything || !rawjson.Valid(value) {
		return value
	}
	given := string(bytes.TrimSpace(value))
	if mended := (mender{}).mend(n.shape, given); mended != given {
		return json.RawMessage(mended)
	}
	return value
}

// mendArgument mends one of a call's arguments, or reports that it is to be left out.
func mendArgument(sh *Shape, value string, required bool) (mended string, omit bool) {
	if sh.Types.Has(TypeNull) && sh.isQuotedNull(value) {
		value = "null"
	}
	if !required && sh.meansOmitted(value) {
		return value, true
	}
	return mender{arguments: true, depth: 1}.mend(sh, value), false
}

// isQuotedNull reports whether a value is the string "null" and stands for null.
// It does not where the schema allows anything, or lists that very word.
func (sh *Shape) isQuotedNull(value string) bool {
	if value != `"null"` || sh.Types == TypeAny {
		return false
	}
	listed, _ := sh.Values(TypeString)
	return !among(listed, "null")
}

// meansOmitted reports whether a value stands for leaving an optional argument
// out. "" may empty a text, but nobody overwrites one with the bare word "null".
func (sh *Shape) meansOmitted(value string) bool {
	switch value {
	case "null":
		return !sh.accepts(nil)
	case `""`:
		// Formats are not validated, but only these have an empty value.
		return !slices.Contains([]string{"", "html", "markdown", "text", "textarea"}, sh.As(TypeString).Format) || !sh.accepts("")
	}
	return sh.isQuotedNull(value)
}

// shortDecimal matches a number that costs little to work out.
var shortDecimal = regexp.MustCompile(`^-?[\d.]{1,80}([eE][-+]?\d{1,2})?$`)

// mender mends a value and all that is inside it.
type mender struct {
	arguments bool // also apply the rules that hold for a call's arguments only
	depth     int
}

func (m mender) mend(sh *Shape, value string) string {
	switch {
	case rawjson.IsString(value) && sh.Types != TypeString && sh != anything:
		text := rawjson.Text(value)
		content := strings.TrimSpace(text)
		if sh.Types.Has(typeOfText(content)&^TypeString) && !sh.accepts(text) && rawjson.Valid([]byte(content)) && !rawjson.MoreValuesThan(content, maxValues) {
			return m.mend(sh, content)
		}
	case rawjson.IsNumber(value) && m.arguments && sh.Types.Has(TypeString) && !sh.Types.Has(TypeNumber):
		return `"` + value + `"`
	case m.arguments && sh.Types&TypeNumber == TypeInteger && rawjson.IsNumber(value) && shortDecimal.MatchString(value):
		if number, ok := new(big.Rat).SetString(value); ok && number.IsInt() {
			return number.Num().String()
		}
	case rawjson.IsContainer(value) && m.depth < maxDepth && sh.Types.Has(typeOfText(value)):
		m.depth++
		// What one branch of a union would mend, another may take as it is.
		if mended := m.children(sh.Resolve(value), value); mended != value && (len(sh.alternatives) == 0 || !sh.Accepts(value)) {
			return mended
		}
	}
	return value
}

func (m mender) children(sh *Shape, parent string) string {
	if len(sh.Names) == 0 && !sh.Open && sh.Prefix == 0 && sh.Rest() == anything {
		return parent
	}
	index := -1
	return rawjson.Rewrite(parent, func(name, value string) string {
		if index++; rawjson.IsArray(parent) {
			return m.mend(sh.Item(index), value)
		}
		member := sh.Member(name)
		if m.arguments && value == "null" && member.Types != 0 && !member.Types.Has(TypeNull) && !sh.Requires(name) {
			return ""
		}
		return m.mend(member, value)
	})
}
