package pdf

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

const (
	// Unknown stands in a quote for a character that is drawn, but that the PDF does not name.
	Unknown = utf8.RuneError
	// hyphenAtLineEnd is what PDFium gives for such a hyphen.
	hyphenAtLineEnd = '\x02'
	// maxCharacters bounds the text of one page. A dense A4 page has about 6,000.
	maxCharacters = 60000
)

var errTooMuchText = fmt.Errorf("A page of the product's PDF has more than the limit of %d characters.", maxCharacters)

// box is a part of a page, in shares of the page's width and height, from its top left corner.
type box struct{ left, top, right, bottom float64 }

func (b box) union(other box) box {
	return box{min(b.left, other.left), min(b.top, other.top), max(b.right, other.right), max(b.bottom, other.bottom)}
}

func (b box) height() float64 { return b.bottom - b.top }

// line is text that the page draws in one row, with no other text in between.
type line struct {
	box
	text string
}

// content is what is on a page.
type content struct {
	// lines are in the order in which they are drawn.
	lines []line
	// cutOff means that there is more text, beyond the page's edges.
	cutOff bool
	// drawnBottom is set for a page with no lines.
	drawnBottom float64
}

func (p openPage) content() (c content, err error) {
	characters, err := p.characters()
	if err != nil {
		return c, err
	}
	place, err := p.placer()
	if err != nil {
		return c, err
	}
	var text strings.Builder
	var extent box
	endLine := func() {
		if text.Len() > 0 {
			c.lines = append(c.lines, line{extent, strings.Join(strings.Fields(text.String()), " ")})
		}
		text.Reset()
	}
	for _, character := range characters {
		switch r, at := character.r, place(character.at); {
		case r == '\n':
			endLine()
		case unicode.IsSpace(r) && text.Len() > 0:
			text.WriteByte(' ')
		case unicode.IsSpace(r), !unicode.IsGraphic(r): // As are the glyphs of an icon font.
		case at.top > 1 || at.bottom < 0 || at.left > 1 || at.right < 0:
			c.cutOff = true
		default:
			// PDFium marks no new line after a hyphen.
			if at.top > extent.bottom+at.height()/4 && at.left < extent.right-(at.right-at.left)*2 {
				endLine()
			}
			if text.Len() == 0 {
				extent = at
			}
			extent = extent.union(at)
			text.WriteRune(r)
		}
	}
	if endLine(); len(c.lines) == 0 {
		c.drawnBottom, err = p.drawnBottom()
	}
	return c, err
}

// character is one character of a page, or a space or line break that PDFium has inferred.
type character struct {
	r  rune
	at responses.CharPosition
}

// characters returns the page's text in the order in which it is drawn.
func (p openPage) characters() ([]character, error) {
	text, err := p.instance.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: p.page})
	if err != nil {
		return nil, err
	}
	// They are counted first, since each then takes memory outside PDFium's limit.
	count, err := p.instance.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text.TextPage})
	if err != nil {
		return nil, err
	}
	if count.Count > maxCharacters {
		return nil, errTooMuchText
	}
	all, err := p.instance.GetPageTextStructured(&requests.GetPageTextStructured{Page: p.page, Mode: requests.GetPageTextStructuredModeChars})
	if err != nil {
		return nil, err
	}
	characters := make([]character, len(all.Chars))
	for i, found := range all.Chars {
		// Where a font does not say which character a glyph is, PDFium gives the glyph's number.
		unmapped, err := p.instance.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: text.TextPage, Index: i})
		if err != nil {
			return nil, err
		}
		characters[i] = character{Unknown, found.PointPosition}
		if r, _ := utf8.DecodeRuneInString(found.Text); r == hyphenAtLineEnd && !unmapped.HasUnicodeMapError {
			characters[i].r = '-'
		} else if !unmapped.HasUnicodeMapError {
			characters[i].r = r
		}
	}
	_, err = p.instance.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.TextPage})
	return characters, err
}

// placer returns the function that finds a position on the page as it is shown.
// A page may be rotated or cropped, so PDFium is asked where three points go.
func (p openPage) placer() (func(responses.CharPosition) box, error) {
	const side, step = 1 << 16, 100
	var xs, ys [3]float64
	for i, point := range [3][2]float64{{0, 0}, {step, 0}, {0, step}} {
		shown, err := p.instance.FPDF_PageToDevice(&requests.FPDF_PageToDevice{Page: p.page, SizeX: side, SizeY: side, PageX: point[0], PageY: point[1]})
		if err != nil {
			return nil, err
		}
		xs[i], ys[i] = float64(shown.DeviceX)/side, float64(shown.DeviceY)/side
	}
	along := func(axis [3]float64, x, y float64) float64 {
		return axis[0] + (axis[1]-axis[0])*x/step + (axis[2]-axis[0])*y/step
	}
	return func(at responses.CharPosition) box {
		x1, x2 := along(xs, at.Left, at.Top), along(xs, at.Right, at.Bottom)
		y1, y2 := along(ys, at.Left, at.Top), along(ys, at.Right, at.Bottom)
		return box{min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)}
	}, nil
}
