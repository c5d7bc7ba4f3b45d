package pdf

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

// maxCharacters bounds the text of one page. A dense A4 page has about 6,000.
const maxCharacters = 60000

var errTooMuchText = fmt.Errorf("A page of the product's PDF has more than the limit of %d characters.", maxCharacters)

// box is a part of a page, in shares of the page's width and height, from its top left corner.
type box struct{ left, top, right, bottom float64 }

func (b box) union(other box) box {
	return box{min(b.left, other.left), min(b.top, other.top), max(b.right, other.right), max(b.bottom, other.bottom)}
}

func (b box) height() float64 { return b.bottom - b.top }

// levelWith reports whether two boxes share some of their height.
func (b box) levelWith(other box) bool { return b.top <= other.bottom && other.top <= b.bottom }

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
		r, _ := utf8.DecodeRuneInString(character.Text)
		switch at := place(character.PointPosition); {
		case r == '\n':
			endLine()
		case unicode.IsSpace(r) && text.Len() > 0:
			text.WriteByte(' ')
		case unicode.IsSpace(r), r == utf8.RuneError, !unicode.IsGraphic(r): // As are the glyphs of an icon font.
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

// characters counts the page's characters first, since each then takes memory outside PDFium's limit.
func (p openPage) characters() ([]*responses.GetPageTextStructuredChar, error) {
	text, err := p.instance.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: p.page})
	if err != nil {
		return nil, err
	}
	count, err := p.instance.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text.TextPage})
	if err != nil {
		return nil, err
	}
	if count.Count > maxCharacters {
		return nil, errTooMuchText
	}
	if _, err := p.instance.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.TextPage}); err != nil {
		return nil, err
	}
	all, err := p.instance.GetPageTextStructured(&requests.GetPageTextStructured{Page: p.page, Mode: requests.GetPageTextStructuredModeChars})
	if err != nil {
		return nil, err
	}
	return all.Chars, nil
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
		return box{math.Min(x1, x2), math.Min(y1, y2), math.Max(x1, x2), math.Max(y1, y2)}
	}, nil
}
