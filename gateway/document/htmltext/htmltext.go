// Package htmltext gives the text of a fragment of HTML as it reads, and where
// each piece of that text is in the HTML. It rewords that text and leaves the markup as it is.
package htmltext

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const nbsp = "\u00a0"

var (
	// lineBreakers are the elements that end a line where they start or end.
	lineBreakers = strings.Fields("address article blockquote br dd div dl dt figure footer h1 h2 h3 h4 h5 h6 header hr li ol p pre section table td th tr ul")
	// special matches what may not read as it is written: an entity, or white space other than one plain space.
	special = regexp.MustCompile(`&#?\w+;?|[ \t\r\n\f\x{a0}]{2,}|[\t\r\n\f\x{a0}]`)
)

// Text is a fragment as it reads.
type Text struct {
	// Plain has no tags or entities. A run of white space is one space, and "\n" is between blocks.
	Plain string
	// Runs cover Plain, in order.
	Runs []Run
	// Marks are the list items and links, in order.
	Marks []Mark

	// written is what was read. literal means that it is not HTML.
	written string
	literal bool
}

// Run says that Plain[Start:End] is written as fragment[From:To]. If the two are
// not the same text, it is an entity or white space, and cannot be split. For a
// line break, which tags make, From equals To. For white space that does not show
// because a space is before it, Start equals End.
type Run struct{ Start, End, From, To int }

// Mark is the start of a list item or of a link.
type Mark struct {
	// At is its offset in Plain.
	At int
	// Depth counts the lists around an item. It is 0 for a link.
	Depth int
	// URL is a link's address.
	URL string
}

// reader collects a Text.
type reader struct {
	Text
	plain []byte
	// gap is the space or line break that is due before any more text, or "", and gapRuns are where it is written.
	gap     string
	gapRuns []Run
	// placed counts the Marks whose text has begun.
	placed int
	lists  int
}

// Read reads a fragment of HTML.
func Read(fragment string) Text {
	r := reader{Text: Text{written: fragment}, plain: make([]byte, 0, len(fragment))}
	tokens := html.NewTokenizer(strings.NewReader(fragment))
	for from, inCode := 0, false; ; {
		kind := tokens.Next()
		to := from + len(tokens.Raw())
		switch kind {
		case html.ErrorToken:
			r.Plain, r.Marks = string(r.plain), r.Marks[:r.placed]
			return r.Text
		case html.TextToken:
			if !inCode {
				r.text(fragment[from:to], from)
			}
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			tag := tokens.Token()
			inCode = kind != html.EndTagToken && (tag.Data == "script" || tag.Data == "style")
			r.tag(tag, from)
		default: // Comments do not show.
		}
		from = to
	}
}

func (r *reader) tag(tag html.Token, from int) {
	if slices.Contains(lineBreakers, tag.Data) {
		r.gap, r.gapRuns = "\n", append(r.gapRuns[:0], Run{From: from, To: from})
	}
	isList := tag.Data == "ul" || tag.Data == "ol"
	switch {
	case tag.Type == html.EndTagToken && isList:
		r.lists = max(0, r.lists-1)
	case tag.Type == html.EndTagToken && tag.Data == "li":
		r.Marks = r.Marks[:r.placed] // An item with no text has no mark.
	case tag.Type == html.EndTagToken:
	case isList:
		r.lists++
	case tag.Data == "li":
		r.Marks = append(r.Marks, Mark{Depth: max(1, r.lists)})
	case tag.Data == "a":
		if i := slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == "href" && a.Val != "" }); i >= 0 {
			r.Marks = append(r.Marks, Mark{URL: tag.Attr[i].Val})
		}
	}
}

// text reads the text between two tags, which starts at this offset of the fragment.
func (r *reader) text(written string, offset int) {
	done := 0
	for _, at := range findSpecial(written) {
		r.plainText(written[done:at[0]], offset+done)
		r.add(html.UnescapeString(written[at[0]:at[1]]), offset+at[0], offset+at[1])
		done = at[1]
	}
	r.plainText(written[done:], offset+done)
}

// findSpecial returns the matches of special. Most text has none, which is far quicker to tell without it.
func findSpecial(written string) [][]int {
	if !strings.ContainsAny(written, "&\t\r\n\f") && !strings.Contains(written, "  ") && !strings.Contains(written, nbsp) {
		return nil
	}
	return special.FindAllStringIndex(written, -1)
}

// plainText adds text that reads as it is written. A space at either end may join a gap beside it.
func (r *reader) plainText(written string, from int) {
	start := len(written) - len(strings.TrimPrefix(written, " "))
	end := max(start, len(strings.TrimSuffix(written, " ")))
	r.add(written[:start], from, from+start)
	r.add(written[start:end], from+start, from+end)
	r.add(written[end:], from+end, from+len(written))
}

// add adds a run, or notes a gap if the run is white space.
func (r *reader) add(text string, from, to int) {
	if strings.Trim(text, " \t\r\n\f\u00a0") == "" {
		if r.gap != "\n" && text != "" {
			r.gap, r.gapRuns = " ", append(r.gapRuns, Run{From: from, To: to})
		}
		return
	}
	for _, run := range r.gapRuns {
		if len(r.plain) > 0 {
			r.appendRun(r.gap, run)
		}
		r.gap = ""
	}
	for r.gapRuns = r.gapRuns[:0]; r.placed < len(r.Marks); r.placed++ {
		r.Marks[r.placed].At = len(r.plain)
	}
	r.appendRun(text, Run{From: from, To: to})
}

func (r *reader) appendRun(text string, run Run) {
	run.Start, run.End = len(r.plain), len(r.plain)+len(text)
	r.plain, r.Runs = append(r.plain, text...), append(r.Runs, run)
}
