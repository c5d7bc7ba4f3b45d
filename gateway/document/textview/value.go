// Package textview shows documents to a model as text: whole or in parts, where
// a phrase occurs, and how two differ. It does no I/O. Its input nests no deeper
// than rawjson.MaxDepth, and its paths have short ids.
package textview

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/resumegate/resumegate/gateway/document/htmltext"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// Rules say how to read one kind of document.
type Rules struct {
	// IDKey names the member that holds an item's id.
	IDKey string
	// HTML lists the fields that hold HTML, and Design those that a View leaves out.
	HTML, Design rawjson.Patterns
}

var (
	// lineBreak matches all that Unicode, or a common splitter of lines, takes for one.
	lineBreak = regexp.MustCompile(`\r\n|[\n\v\f\r\x1c-\x1e\x{85}\x{2028}\x{2029}]`)
	// plainToken matches a step of a path that needs no quotes.
	plainToken = regexp.MustCompile(`^[\pL\pN_$@]([\pL\pM\pN_$@ .~-]*[\pL\pM\pN_])?$`)
)

// node is a value of a document.
type node struct {
	// path has indices, as patterns do, and short has the short ids that a model gets.
	path, short rawjson.Pointer
	value       string
	// id is that of an item which has one.
	id string
}

// name returns the last step of the node's path.
func (n node) name() string { return n.path[len(n.path)-1] }

// member returns a member of the node, which is an object.
func (n node) member(name, value string) node {
	return node{path: n.path.Below(name), short: n.short.Below(name), value: value}
}

// children lists the members of an object or the items of an array.
func (r Rules) children(parent node) (children []node) {
	if rawjson.IsObject(parent.value) {
		children = make([]node, 0, 10)
		for name, value := range rawjson.Children(parent.value) {
			children = append(children, parent.member(name, value))
		}
		return children
	}
	items := rawjson.Items(parent.value, r.IDKey)
	for i, token := range rawjson.ShortTokens(items) {
		children = append(children, node{parent.path.Below(strconv.Itoa(i)), parent.short.Below(token), items[i].Value, items[i].ID})
	}
	return children
}

// leaves calls visit for each string, number and literal at or below a node, other than ids.
func (r Rules) leaves(n node, visit func(node)) {
	if !rawjson.IsContainer(n.value) {
		visit(n)
		return
	}
	for _, child := range r.children(n) {
		if child.name() != r.IDKey {
			r.leaves(child, visit)
		}
	}
}

func (r Rules) isHTML(n node) bool { return rawjson.IsString(n.value) && r.HTML.Match(n.path) }

// reads returns a string or a number as it reads, on one line, and "" for all else.
func (r Rules) reads(n node) string {
	text := rawjson.Text(n.value)
	if r.isHTML(n) {
		text = htmlLines(text, " ")
	}
	return strings.Join(strings.Fields(text), " ")
}

// htmlLines returns HTML as it reads, with "- " before each list item and newLine
// before each other line but the first. The addresses of a line's links follow it,
// so that any phrase within a line is as htmltext gives it.
func htmlLines(fragment, newLine string) string {
	var out strings.Builder
	text, end := htmltext.Read(fragment), 0
	for line := range strings.SplitSeq(text.Plain, "\n") {
		start, links := newLine, ""
		if end == 0 {
			start = ""
		}
		for end += len(line) + 1; len(text.Marks) > 0 && text.Marks[0].At < end; text.Marks = text.Marks[1:] {
			if mark := text.Marks[0]; mark.Depth > 0 {
				start = "\n" + strings.Repeat(" ", min(mark.Depth-1, maxIndent)) + "- "
			} else if !strings.Contains(line, strings.TrimPrefix(mark.URL, "mailto:")) {
				links += " <" + mark.URL + ">"
			}
		}
		out.WriteString(start + replaceBreaks(line+links, newLine))
	}
	return out.String()
}

// replaceBreaks puts newLine in the place of each line break. Most text has none, which is far quicker to tell without the pattern.
func replaceBreaks(text, newLine string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }) {
		return text
	}
	return lineBreak.ReplaceAllLiteralString(text, newLine)
}

// pathText writes the steps of a path, without the first slash. A step that could
// be taken for anything else, such as a line of its own, is quoted.
func pathText(path rawjson.Pointer) string {
	tokens := make([]string, len(path))
	for i, token := range path {
		if tokens[i] = (rawjson.Pointer{token}).String()[1:]; !plainToken.MatchString(tokens[i]) {
			tokens[i] = strconv.Quote(tokens[i])
		}
	}
	return strings.Join(tokens, "/")
}

// scalarText writes a string without quotes, unless it could then be taken for
// another value or has any of the special characters.
func scalarText(value, special string) string {
	if !rawjson.IsString(value) {
		return value
	}
	text := rawjson.Text(value)
	if text == "" || text != strings.TrimSpace(text) || text[0] == '"' || text[0] == '[' || rawjson.Valid([]byte(text)) || strings.ContainsAny(text, special) {
		return strconv.Quote(text)
	}
	return replaceBreaks(text, continuation)
}
