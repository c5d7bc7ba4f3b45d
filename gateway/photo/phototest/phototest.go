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
	return withOrientation(file.Bytes(), orientation)
}

// Progressive returns a grey progressive JPEG that is tagged as lying on its side. Its three
// components have full resolution. Each of its extra scans goes over all of one of them.
func Progressive(width, height, extraScans int) []byte {
	segment := func(marker byte, content ...byte) []byte {
		return append([]byte{0xff, marker, 0, byte(len(content) + 2)}, content...)
	}
	// Each Huffman table has one code, a zero bit. For DC it means no change, and for AC that 2^14 blocks are empty.
	table := func(class, value byte) []byte {
		return segment(0xc4, slices.Concat([]byte{class << 4, 1}, make([]byte, 15), []byte{value})...)
	}
	blocks := (width + 7) / 8 * ((height + 7) / 8)
	return withOrientation(slices.Concat(
		[]byte{0xff, 0xd8}, segment(0xdb, append([]byte{0}, bytes.Repeat([]byte{1}, 64)...)...),
		segment(0xc2, 8, byte(height>>8), byte(height), byte(width>>8), byte(width), 3, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0),
		table(0, 0), table(1, 0xe0), segment(0xda, 3, 1, 0, 2, 0, 3, 0, 0, 0, 0), make([]byte, blocks*3/8+1),
		bytes.Repeat(append(segment(0xda, 1, 1, 0, 1, 63, 0), make([]byte, blocks>>14*2+2)...), extraScans),
		[]byte{0xff, 0xd9},
	), 6)
}

func withOrientation(file []byte, orientation byte) []byte {
	// An APP1 segment that holds a big-endian TIFF header and one tag.
	exif := []byte("\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00")
	return slices.Concat(file[:2], exif, []byte{orientation, 0, 0, 0, 0, 0, 0}, file[2:])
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
