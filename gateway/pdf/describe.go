package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/resumegate/resumegate/internal/clip"
)

const (
	// maxQuote is how many bytes of text are quoted.
	maxQuote = 50
	// marginBand is how near the edge a header or footer lies, as a share of the page's height.
	marginBand = 0.1
	// A footer that is on one page only lies more than footerGap rows below the text, and is less than footerHeight rows high.
	footerGap, footerHeight = 4, 3
	// columnsStartWithin is how far down the page a second column may start.
	columnsStartWithin = 0.5
	// maxColumnLines bounds the search for columns, whose work is the square of the lines. A dense page has 200.
	maxColumnLines = 1000
)

// Page describes one page, without its header and footer.
type Page struct {
	Number int `json:"page"`
	Span
	// Columns has the left and the right column, if the page has two.
	Columns []Span `json:"columns,omitempty"`
	// NoText means that the page is blank, or has only pictures and shapes.
	NoText bool `json:"noText,omitempty"`
	// CutOff means that some of its text lies beyond its edges.
	CutOff bool `json:"cutOff,omitempty"`
}

// Span is the text of a page, or of a column.
type Span struct {
	// Starts and Ends quote the text at its top and at its bottom.
	Starts string `json:"starts,omitempty"`
	Ends   string `json:"ends,omitempty"`
	// Full is how far down the page the text reaches, in percent.
	Full int `json:"full"`
}

func describe(contents []content) []Page {
	pages := make([]Page, len(contents))
	repeated := repeatedLines(contents)
	for i, c := range contents {
		lines := slices.DeleteFunc(slices.Clone(c.lines), func(l line) bool {
			// What heads every page may be the title of the first.
			return repeated[marginLineOf(l)] > 1 && (i > 0 || l.top > marginBand)
		})
		lines = withoutFooter(lines)
		pages[i] = Page{Number: i + 1, Span: Span{Full: percent(c.drawnBottom)}, NoText: len(lines) == 0, CutOff: c.cutOff}
		if len(lines) > 0 {
			pages[i].Span, pages[i].Columns = spanOf(lines), columnsOf(lines)
		}
	}
	return pages
}

// marginLine is what a header or footer has in common from page to page.
type marginLine struct {
	withoutDigits string
	bottom        int
}

func marginLineOf(l line) marginLine {
	return marginLine{strings.Join(strings.FieldsFunc(l.text, unicode.IsDigit), "0"), percent(l.bottom)}
}

// repeatedLines counts the pages that have each line near their top or bottom edge.
func repeatedLines(contents []content) map[marginLine]int {
	counts := map[marginLine]int{}
	for _, c := range contents {
		seen := map[marginLine]bool{}
		for _, l := range c.lines {
			if key := marginLineOf(l); (l.bottom < marginBand || l.top > 1-marginBand) && !seen[key] {
				seen[key] = true
				counts[key]++
			}
		}
	}
	return counts
}

// withoutFooter drops the lines near the bottom edge, if they are a row or two that a wide gap sets off.
func withoutFooter(lines []line) []line {
	inBand := func(l line) bool { return l.top > 1-marginBand }
	textBottom, rowHeight, footer := 0.0, 0.0, box{top: 1}
	for _, l := range lines {
		if inBand(l) {
			footer, rowHeight = footer.union(l.box), max(rowHeight, l.height())
		} else {
			textBottom = max(textBottom, l.bottom)
		}
	}
	if footer.top-textBottom > footerGap*rowHeight && footer.height() < footerHeight*rowHeight {
		return slices.DeleteFunc(lines, inBand)
	}
	return lines
}

// spanOf describes one or more lines. A first or last line is often a word or two, so
// each quote goes on into the lines that are drawn next to it, as far as those run down the page.
func spanOf(lines []line) Span {
	highest := slices.MinFunc(lines, func(a, b line) int { return cmp.Compare(a.top, b.top) })
	lowest := slices.MaxFunc(lines, func(a, b line) int { return cmp.Compare(a.bottom, b.bottom) })
	first := slices.IndexFunc(lines, func(l line) bool { return l.top <= highest.bottom })
	last := slices.Index(lines, lowest)
	starts, ends := lines[first].text, lowest.text
	for i := first + 1; i < len(lines) && len(starts) <= maxQuote && lines[i].bottom >= lines[i-1].top; i++ {
		starts += " " + lines[i].text
	}
	for i := last; i > 0 && len(ends) <= maxQuote && lines[i].bottom >= lines[i-1].top; i-- {
		ends = lines[i-1].text + " " + ends
	}
	return Span{Starts: clip.Text(starts, maxQuote), Ends: clip.Tail(ends, maxQuote), Full: percent(lowest.bottom)}
}

// columnsOf returns a page's two columns, or nil. One column is drawn after the other, so
// the second starts where the text jumps up and then stays beside all that it is level with.
// Dates at the right of a single column do not: the text after them goes back to the left.
func columnsOf(lines []line) (columns []Span) {
	if len(lines) > maxColumnLines {
		return nil
	}
	longest, rest := 0.0, lines[len(lines)-1].box
	for i := len(lines) - 1; i > 0; i-- {
		rest = rest.union(lines[i].box)
		jump := lines[i-1].top - lines[i].bottom
		if jump <= longest || lines[i].top > columnsStartWithin {
			continue
		}
		// What ends above the second column is a header, which may span both.
		first := slices.DeleteFunc(slices.Clone(lines[:i]), func(l line) bool { return l.bottom < rest.top })
		switch {
		case !slices.ContainsFunc(first, func(l line) bool { return l.right > rest.left }):
			longest, columns = jump, []Span{spanOf(first), spanOf(lines[i:])}
		case !slices.ContainsFunc(first, func(l line) bool { return l.left < rest.right }):
			longest, columns = jump, []Span{spanOf(lines[i:]), spanOf(first)}
		}
	}
	return columns
}

func percent(share float64) int { return int(math.Round(100 * min(share, 1))) }
