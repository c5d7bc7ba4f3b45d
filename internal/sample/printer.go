package sample

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf16"

	"codeberg.org/go-pdf/fpdf"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/text/encoding/unicode"
)

// Lengths are in points, on A4.
const (
	pageWidth, pageHeight, margin = 595.28, 841.89, 50.0
	// An outline takes up to half a kilobyte of the file.
	maxOutlines = 20_000
)

var fontStyle = map[bool]string{true: "B"}

type rgb [3]int

type style struct {
	size  float64
	bold  bool
	color rgb
	// align is 0 for the side on which the text starts, 0.5 for the middle and 1 for the other side.
	align float64
}

// printer writes lines down a column, and on to the next page.
type printer struct {
	*fpdf.Fpdf
	fonts          *typesetter
	left, width, y float64
	// outlines counts the glyphs that were drawn as shapes, and unprinted those that no font has.
	outlines, unprinted int
}

func newPrinter(fonts *typesetter, paper rgb) *printer {
	p := &printer{Fpdf: fpdf.New("P", "pt", "A4", ""), fonts: fonts, left: margin, width: pageWidth - 2*margin, y: margin}
	for bold, file := range goFonts {
		p.AddUTF8FontFromBytes("go", fontStyle[bold], bytes.Clone(file)) // The library writes into these bytes.
	}
	p.SetHeaderFunc(func() { p.box(0, 0, pageWidth, pageHeight, paper) })
	p.AddPage()
	return p
}

func (p *printer) ink(color rgb) {
	p.SetFillColor(color[0], color[1], color[2])
	p.SetTextColor(color[0], color[1], color[2])
}

func (p *printer) box(x, y, width, height float64, color rgb) {
	p.ink(color)
	p.Rect(x, y, width, height, "F")
}

// need moves on to the next page unless this one has that much room left.
func (p *printer) need(height float64) {
	if p.y+height <= pageHeight-margin {
		return
	}
	if p.y = margin; p.PageNo() == p.PageCount() {
		p.AddPage()
	} else {
		p.SetPage(p.PageNo() + 1)
	}
}

// beside prints columns whose widths are in these proportions, and goes on below the longest.
func (p *printer) beside(shares []float64, column func(int)) {
	const gap = 28
	left, width, page, top := p.left, p.width, p.PageNo(), p.y
	total, lastPage, bottom := 0.0, page, top
	for _, share := range shares {
		total += share
	}
	for i, share := range shares {
		p.SetPage(page)
		p.y, p.width = top, (width-gap*float64(len(shares)-1))*share/total
		column(i)
		if p.PageNo() > lastPage || p.PageNo() == lastPage && p.y > bottom {
			lastPage, bottom = p.PageNo(), p.y
		}
		p.left += p.width + gap
	}
	p.SetPage(lastPage)
	p.left, p.width, p.y = left, width, bottom
}

// write prints paragraphs. The lines of one that starts with a bullet hang beside it.
func (p *printer) write(s style, text string) {
	for paragraph := range strings.Lines(text) {
		paragraph, bullet := strings.CutPrefix(strings.TrimSpace(paragraph), "• ")
		indent := 0.0
		if bullet {
			indent = s.size
		}
		lines := p.fonts.lines(paragraph, s.bold, (p.width-indent)/s.size)
		if len(lines) == 0 {
			p.y += s.size
		}
		for i, l := range lines {
			p.need(s.size * 1.45)
			spare := p.width - indent - l.width*s.size
			x, bulletX := p.left+indent+spare*s.align, p.left
			if l.rightToLeft {
				x, bulletX = p.left+spare*(1-s.align), p.left+p.width-indent/2
			}
			if bullet && i == 0 {
				p.draw(s, bulletX, line{text: "• ", builtIn: true})
			}
			p.draw(s, x, l)
			p.y += s.size * 1.45
		}
	}
}

// draw prints one line. The PDF library can neither shape text nor embed most installed fonts, so
// their glyphs are drawn as shapes, over invisible text that can be searched and copied.
func (p *printer) draw(s style, x float64, l line) {
	baseline := p.y + s.size
	p.ink(s.color)
	p.SetFont("go", fontStyle[s.bold], s.size)
	if l.builtIn {
		p.text(x, baseline, l.text)
		return
	}
	if p.outlines += len([]rune(l.text)); p.outlines > maxOutlines {
		p.SetError(refuse(http.StatusUnprocessableEntity, "PDF_TOO_LARGE", "The sample prints at most %d characters of text that its built-in font lacks.", maxOutlines))
		return
	}
	p.TransformBegin()
	p.TransformScaleX(max(1, 100*l.width*s.size/max(1, p.GetStringWidth(strings.Map(basicPlane, l.text)))), x, baseline)
	p.SetTextRenderingMode(3)
	p.text(x, baseline, l.text)
	p.TransformEnd()
	for _, run := range l.runs {
		for _, g := range run.Glyphs {
			// Glyph 0 is a font's sign for a character that it lacks. A color emoji has no outline.
			if outline, ok := run.Face.GlyphData(g.GlyphID).(font.GlyphOutline); ok && g.GlyphID != 0 {
				p.fill(outline, x+inEms(g.XOffset)*s.size, baseline-inEms(g.YOffset)*s.size, s.size/float64(run.Face.Upem()))
			} else if g.GlyphID != font.EmptyGlyph {
				p.unprinted++
				p.text(x, baseline, "□")
			}
			x += inEms(g.Advance) * s.size
		}
	}
}

// text also names its characters as ActualText, because PDFium reads the library's own table only up to U+00FF.
func (p *printer) text(x, y float64, text string) {
	p.RawWriteStr(fmt.Sprintf("/Span <</ActualText <%x>>> BDC", must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text))))
	p.Text(x, y, strings.Map(basicPlane, text))
	p.RawWriteStr("EMC")
}

// fill draws an outline, whose points are in the font's units.
func (p *printer) fill(outline font.GlyphOutline, x, y, scale float64) {
	var path strings.Builder
	var last font.SegmentPoint
	for _, segment := range outline.Segments {
		points, operator := segment.ArgsSlice(), "c"
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			operator = "m"
		case opentype.SegmentOpLineTo:
			operator = "l"
		case opentype.SegmentOpQuadTo: // PDF has only cubic curves.
			control, end := points[0], points[1]
			points = []font.SegmentPoint{
				{X: (last.X + 2*control.X) / 3, Y: (last.Y + 2*control.Y) / 3}, {X: (end.X + 2*control.X) / 3, Y: (end.Y + 2*control.Y) / 3}, end,
			}
		}
		for _, last = range points {
			fmt.Fprintf(&path, "%.0f %.0f ", last.X, last.Y)
		}
		path.WriteString(operator + " ")
	}
	if path.Len() > 0 {
		p.RawWriteStr(fmt.Sprintf("q %f 0 0 %[1]f %.2f %.2f cm %sf Q", scale, x, pageHeight-y, &path))
	}
}

// basicPlane replaces the characters that the library cannot index.
func basicPlane(r rune) rune {
	if utf16.RuneLen(r) != 1 {
		return '\uFFFD'
	}
	return r
}
