package photo

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/jpeg"

	"github.com/bep/imagemeta"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"github.com/resumegate/resumegate/gateway/inflight"
)

// maxSide is the longest side of a photo that had to be turned. It prints 17 cm wide at 300 dpi.
const maxSide = 2000

// turns has, for each EXIF orientation but the upright one, where it shows a stored
// pixel: x' = a·x + b·y and y' = c·x + d·y, from the picture's centre.
var turns = map[uint16]struct{ a, b, c, d float64 }{
	2: {-1, 0, 0, 1}, 3: {-1, 0, 0, -1}, 4: {1, 0, 0, -1},
	5: {0, 1, 1, 0}, 6: {0, -1, 1, 0}, 7: {0, -1, -1, 0}, 8: {0, 1, -1, 0},
}

// upright returns a JPEG whose pixels are the way up that it is meant to show. A phone
// stores a portrait on its side with a tag that says so, and a product that resizes
// it may drop the tag. A JPEG that needs no turning is returned as it is.
func upright(ctx context.Context, data []byte, size image.Config) ([]byte, error) {
	turn, needed := turns[orientation(data)]
	if !needed {
		return data, nil
	}
	if decodeMemory(data, size) > maxDecodeMemory {
		return nil, ErrTooCostly
	}
	done, err := inflight.Peak(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	ctx, cancel := context.WithTimeoutCause(ctx, maxDecodeTime, ErrTooCostly)
	defer cancel()
	stored, err := jpeg.Decode(stoppable{ctx, bytes.NewReader(data)})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), ErrNotAPhoto)
	}
	width, height := float64(stored.Bounds().Dx()), float64(stored.Bounds().Dy())
	scale := min(1, maxSide/max(width, height))
	a, b, c, d := turn.a*scale, turn.b*scale, turn.c*scale, turn.d*scale
	// Each shown side is as long as one stored side, and negative where it runs the other way.
	across, down := a*width+b*height, c*width+d*height
	shown := image.NewRGBA(image.Rect(0, 0, max(1, int(max(across, -across))), max(1, int(max(down, -down)))))
	draw.ApproxBiLinear.Transform(shown, f64.Aff3{a, b, max(0, -across), c, d, max(0, -down)}, stored, stored.Bounds(), draw.Src, nil)
	var file bytes.Buffer
	err = jpeg.Encode(&file, shown, &jpeg.Options{Quality: 90})
	return file.Bytes(), err
}

// orientation returns a JPEG's EXIF orientation, or 0 if it has none that can be read.
func orientation(data []byte) (found uint16) {
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(data), ImageFormat: imagemeta.JPEG, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Namespace == "IFD0" && tag.Tag == "Orientation" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			found, _ = tag.Value.(uint16)
			return imagemeta.ErrStopWalking
		},
	})
	return found
}
