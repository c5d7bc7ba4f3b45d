package redline

import (
	"strings"

	"github.com/resumegate/resumegate/gateway/document/htmltext"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// maxText bounds each side of a changed text, and maxGist the text of a whole value.
	maxText = 2 << 10
	maxGist = 600
	// maxContext bounds the unchanged text on each side of a change.
	maxContext = 120

	spaces = " \n"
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
	start := max(0, strings.LastIndex(sharedStart(old, updated), "<li>"))
	old, updated = old[start:], updated[start:]
	_, rest, _ := strings.Cut(sharedEnd(old, updated), "</li>")
	was, now := htmlText(old[:len(old)-len(rest)]), htmlText(updated[:len(updated)-len(rest)])
	if was == now {
		return Change{Kind: Formatted, Lead: clip.Text(now, maxGist)}
	}
	return narrow(was, now)
}

// narrow takes the words that two texts start and end with out of both, and keeps
// the nearest of them as context, as far as the line goes.
func narrow(old, updated string) Change {
	start := strings.LastIndexAny(sharedStart(old, updated), spaces) + 1
	lead, old, updated := old[:start], old[start:], updated[start:]
	end, tail := sharedEnd(old, updated), ""
	if space := strings.IndexAny(end, spaces); space >= 0 {
		tail = end[space:]
	}
	old, updated = old[:len(old)-len(tail)], updated[:len(updated)-len(tail)]

	if lead = lead[strings.LastIndexByte(lead, '\n')+1:]; len(lead) > maxContext {
		_, lead, _ = strings.Cut(lead[len(lead)-maxContext:], " ")
		lead = "… " + lead
	}
	if tail, _, _ = strings.Cut(tail, "\n"); len(tail) > maxContext {
		tail = tail[:strings.LastIndexByte(tail[:maxContext], ' ')] + " …"
	}
	if len(old) > maxText || len(updated) > maxText {
		return Change{Kind: Changed, Lead: lead, Old: clip.Text(old, maxText), New: clip.Text(updated, maxText), Cut: true}
	}
	return Change{Kind: Changed, Lead: lead, Old: old, New: updated, Tail: tail}
}

func sharedStart(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

func sharedEnd(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return a[len(a)-n:]
}
