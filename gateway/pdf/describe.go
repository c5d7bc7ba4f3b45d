package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/resumegate/resumegate/internal/clip"
)

// Distances on a page are shares of its height.
const (
	// maxQuote is how much of a line is quoted.
	maxQuote = 60
	// marginBand is how near the edge a header or footer lies.
	marginBand = 0.1
	// footerGap is how many times its own height a footer may be below the text, and be known by that alone.
	footerGap = 4
	// columnsStartWithin is how far down a second column may start.
	columnsStartWithin = 0.5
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
	// Starts and Ends quote the highest and the lowest line.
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

// withoutFooter drops the lines near the bottom edge if a wide gap sets them off from the rest.
func withoutFooter(lines []line) []line {
	inBand := func(l line) bool { return l.top > 1-marginBand }
	textBottom, footer := 0.0, box{top: 1, bottom: 1}
	for _, l := range lines {
		if !inBand(l) {
			textBottom = max(textBottom, l.bottom)
		} else if l.top < footer.top {
			footer = l.box
		}
	}
	if footer.top-textBottom > footerGap*footer.height() {
		return slices.DeleteFunc(lines, inBand)
	}
	return lines
}

// spanOf describes one or more lines. Of those that are level, it quotes the one drawn first.
func spanOf(lines []line) Span {
	highest := slices.MinFunc(lines, func(a, b line) int { return cmp.Compare(a.top, b.top) })
	lowest := slices.MaxFunc(lines, func(a, b line) int { return cmp.Compare(a.bottom, b.bottom) })
	quote := func(level line) string {
		i := slices.IndexFunc(lines, func(l line) bool { return l.levelWith(level.box) })
		return clip.Text(lines[max(i, 0)].text, maxQuote)
	}
	return Span{Starts: quote(highest), Ends: quote(lowest), Full: percent(lowest.bottom)}
}

// columnsOf returns a page's two columns, or nil. One column is drawn after the other, so
// the second starts where the text jumps up and then stays beside all that it is level with.
// Dates at the right of a single column do not: the text after them goes back to the left.
func columnsOf(lines []line) (columns []Span) {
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
