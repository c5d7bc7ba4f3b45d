// Package phototest makes pictures and upload forms for tests.
package phototest

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"mime/multipart"
	"slices"
)

// Picture is blue, but for its top left quarter, which is red.
func Picture(width, height int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{B: 255, A: 255}), image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, 0, width/2, height/2), image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	return picture
}

// PNG returns a Picture as a file.
func PNG(width, height int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, Picture(width, height)) // A buffer takes every write.
	return file.Bytes()
}

// JPEG returns a Picture as a file with an EXIF orientation, as a phone saves it.
func JPEG(width, height int, orientation byte) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, Picture(width, height), nil)
	// An APP1 segment that holds a big-endian TIFF header and one tag.
	exif := []byte("\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00")
	return slices.Concat(file.Bytes()[:2], exif, []byte{orientation, 0, 0, 0, 0, 0, 0}, file.Bytes()[2:])
}

// RedCorner says which quarter of a picture file is red, as in "top left".
func RedCorner(file []byte) string {
	picture, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return err.Error()
	}
	size, found := picture.Bounds().Size(), ""
	for i, name := range []string{"top left", "top right", "bottom left", "bottom right"} {
		if red, _, blue, _ := picture.At(size.X*(1+i%2*2)/4, size.Y*(1+i/2*2)/4).RGBA(); red > blue {
			found += name
		}
	}
	return found
}

// Form returns the body that a browser posts for a file, which it labels as a JPEG whatever it holds.
func Form(file []byte) (body, contentType string) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	part, _ := form.CreatePart(map[string][]string{
		"Content-Disposition": {multipart.FileContentDisposition("photo", "me at the seaside.jpg")}, "Content-Type": {"image/jpeg"},
	})
	_, _ = part.Write(file)
	_ = form.Close()
	return buffer.String(), form.FormDataContentType()
}
