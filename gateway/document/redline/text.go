package redline

import (
	"strings"

	"github.com/resumegate/resumegate/gateway/document/htmltext"
	"github.com/resumegate/resumegate/gateway/document/words"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// maxText bounds each side of a changed text, and maxGist the text of a whole value.
	maxText = 2 << 10
	maxGist = 600
	// maxContext bounds the unchanged text on each side of a change.
	maxContext = 120
)

// text returns a value as it reads. That of an object or a list is the texts in it.
func (c *comparer) text(path rawjson.Pointer, value string) string {
	switch {
	case value == "true":
		return "Yes"
	case value == "false":
		return "No"
	case value == "null":
		return ""
	case rawjson.IsString(value) && c.HTML.Match(path):
		return htmlText(rawjson.Text(value))
	case !rawjson.IsContainer(value):
		return rawjson.Text(value)
	}
	var all strings.Builder
	for name, child := range rawjson.Children(value) {
		// A number or a flag means nothing without its name.
		if all.Len() > maxText || name == c.IDKey || !rawjson.IsString(child) && !rawjson.IsContainer(child) || c.Ignores(path.Below(name)) {
			continue
		}
		text := c.text(path.Below(name), child)
		switch {
		case text == "" || all.Len() == 0:
		case strings.Contains(text, "\n") || strings.HasPrefix(text, "•"):
			all.WriteString("\n")
		default:
			all.WriteString(" · ")
		}
		all.WriteString(text)
	}
	return all.String()
}

// htmlText returns HTML as it reads, with a bullet before each list item.
func htmlText(fragment string) string {
	read := htmltext.Read(fragment)
	var text strings.Builder
	done := 0
	for _, mark := range read.Marks {
		if mark.Depth > 0 {
			text.WriteString(read.Plain[done:mark.At] + "• ")
			done = mark.At
		}
	}
	return text.String() + read.Plain[done:]
}

// gist returns the start of a value's text.
func (c *comparer) gist(at place, value string) string {
	return clip.Text(c.text(at.path, value), maxGist)
}

// compareHTML describes a change to a fragment of HTML. To save time, it does
// not read the list items before and after those that differ.
func compareHTML(old, updated string) Change {
	head, tail := words.SharedEnds(old, updated)
	_, rest, _ := strings.Cut(old[len(old)-tail:], "</li>")
	start := max(0, strings.LastIndex(old[:head], "<li>"))
	old, updated = old[start:], updated[start:]
	was, now := htmlText(old[:len(old)-len(rest)]), htmlText(updated[:len(updated)-len(rest)])
	if was == now {
		return Change{Kind: Formatted, Lead: clip.Text(now, maxGist)}
	}
	return narrow(was, now)
}

// narrow describes the stretch in which two texts differ, with the nearest words around it, as far as the line goes.
func narrow(old, updated string) Change {
	head, tail := words.SharedEnds(old, updated)
	after, _, _ := strings.Cut(old[len(old)-tail:], "\n")
	change := Change{Kind: Changed, Lead: words.Last(old[strings.LastIndexByte(old[:head], '\n')+1:head], maxContext), Tail: words.First(after, maxContext)}
	old, updated = old[head:len(old)-tail], updated[head:len(updated)-tail]
	if len(old) > maxText || len(updated) > maxText {
		old, updated, change.Tail, change.Cut = clip.Text(old, maxText), clip.Text(updated, maxText), "", true
	}
	edits, done := words.Edits(old, updated), 0
	if last := len(edits) - 1; change.Cut && last > 0 && edits[last].End >= len(strings.TrimSuffix(old, "…")) {
		edits = edits[:last] // Their ends differ only because they were cut.
	}
	for _, edit := range edits {
		change.Runs, done = append(change.Runs, Run{old[done:edit.Start], old[edit.Start:edit.End], edit.Text}), edit.End
	}
	if !change.Cut {
		change.Tail = old[done:] + change.Tail
	}
	return change
}
