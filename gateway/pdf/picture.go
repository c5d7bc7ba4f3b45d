package pdf

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"

	"github.com/klippa-app/go-pdfium/requests"
)

const (
	// A picture fits within these many pixels, whatever the size of its page. A4 gets about 96 dpi.
	maxWidth, maxHeight = 800, 2000
	// maxPictures and maxPictureBytes bound the pictures of one PDF. In base64
	// they stay under the 1 MB that some clients allow a result.
	maxPictures     = 6
	maxPictureBytes = 700 << 10
	jpegQuality     = 70
	// thumbnailSide is the size of the drawing from which a page with no text is measured.
	thumbnailSide = 200
)

// Picture shows one page.
type Picture struct {
	JPEG          []byte
	Width, Height int
}

func (p openPage) picture() (picture Picture, err error) {
	var encoded bytes.Buffer
	err = p.draw(maxWidth, maxHeight, func(drawn *image.RGBA) error {
		picture.Width, picture.Height = drawn.Rect.Dx(), drawn.Rect.Dy()
		return jpeg.Encode(&encoded, drawn, &jpeg.Options{Quality: jpegQuality})
	})
	picture.JPEG = encoded.Bytes()
	return picture, err
}

// drawnBottom returns how far down the page anything is drawn, as a share of its height. Rows
// that are like the last one are background, which covers a coloured page or sidebar too.
func (p openPage) drawnBottom() (bottom float64, err error) {
	err = p.draw(thumbnailSide, thumbnailSide, func(drawn *image.RGBA) error {
		rows := slices.Collect(slices.Chunk(drawn.Pix, drawn.Stride))
		// The page's edge may cover only a part of the very last row.
		end := max(len(rows)-1, 1)
		background := rows[end-1]
		for end > 0 && bytes.Equal(rows[end-1], background) {
			end--
		}
		bottom = float64(end) / float64(len(rows))
		return nil
	})
	return bottom, err
}

// draw lends use the page as pixels, which lie in PDFium's own memory.
func (p openPage) draw(width, height int, use func(*image.RGBA) error) error {
	drawn, err := p.instance.RenderPageInPixels(&requests.RenderPageInPixels{Page: p.page, Width: width, Height: height})
	if err != nil {
		return err
	}
	defer drawn.Cleanup()
	return use(drawn.Result.RenderedImage.(*image.RGBA)) // That is the default format.
}
