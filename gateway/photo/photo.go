// Package photo checks a picture that a user has chosen, and turns it upright.
package photo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/png" // for image.DecodeConfig
	"slices"

	_ "golang.org/x/image/webp" // for image.DecodeConfig
)

// maxPixels bounds the memory that decoding takes at the product.
const maxPixels = 25_000_000

// MediaTypes are those that a photo may have. SVG is not one, since it can hold scripts.
var MediaTypes = []string{"image/jpeg", "image/png", "image/webp"}

// The reasons why a file is refused, as sentences for the user.
var (
	ErrNotAPhoto = errors.New("That file is not a JPEG, PNG or WebP picture, or it is damaged.")
	ErrTooLarge  = fmt.Errorf("That picture has more than %d megapixels. Choose a smaller copy.", maxPixels/1_000_000)
	ErrTooCostly = errors.New("That picture is stored on its side, and is too large to be turned upright. Choose a smaller copy.")
)

// Photo is a picture file.
type Photo struct {
	// Name is a file name with the right extension. The user's own name for the file is never used.
	Name      string
	MediaType string
	Data      []byte
}

// Read returns the photo that a file holds. Its type is told by its bytes alone.
func Read(ctx context.Context, data []byte) (Photo, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	photo := Photo{Name: "photo." + format, MediaType: "image/" + format, Data: data}
	switch pixels := int64(size.Width) * int64(size.Height); {
	case err != nil || pixels == 0 || !slices.Contains(MediaTypes, photo.MediaType):
		return Photo{}, ErrNotAPhoto
	case pixels > maxPixels:
		return Photo{}, ErrTooLarge
	case format == "jpeg":
		photo.Data, err = upright(ctx, data, size)
	}
	return photo, err
}
