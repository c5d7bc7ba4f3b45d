package sample

import (
	"bytes"
	"image"
	"image/jpeg"
	_ "image/png" // for image.Decode
	"io"
	"net/http"
	"strings"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // for image.Decode
)

const (
	photosPath     = "/photos/"
	maxPhoto       = 11 << 20
	maxPhotoPixels = 25_000_000
	photoSide      = 400
)

// photos are square JPEGs. Anyone who has the address of one can see it, as on a shared resume.
const photos table[[]byte] = "photo"

type storedPhoto struct {
	Path string `json:"path"`
}

// uploadPhoto keeps the middle of a picture, as a small square.
func uploadPhoto(c *call, form []byte) (any, error) {
	c.request.Body = io.NopCloser(bytes.NewReader(form))
	_ = c.request.ParseMultipartForm(maxPhoto) // FormFile reports a failure.
	file, _, err := c.request.FormFile("file")
	if err != nil {
		return nil, badRequest("Send a multipart form with the field file.")
	}
	data, _ := io.ReadAll(file) // It is in memory.
	if size, _, _ := image.DecodeConfig(bytes.NewReader(data)); size.Width*size.Height > maxPhotoPixels {
		return nil, badRequest("The picture is too large.")
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, badRequest("The file is not a picture that can be read.")
	}
	size := picture.Bounds().Size()
	side := min(size.X, size.Y)
	middle := image.Rect(0, 0, side, side).Add(size.Sub(image.Pt(side, side)).Div(2))
	square := image.NewRGBA(image.Rect(0, 0, photoSide, photoSide))
	draw.Draw(square, square.Rect, image.White, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(square, square.Rect, picture, middle, draw.Over, nil)
	var small bytes.Buffer
	if err := jpeg.Encode(&small, square, nil); err != nil {
		return nil, err
	}
	id := newID()
	return storedPhoto{photosPath + id}, photos.put(c, "", id, small.Bytes())
}

// photoAt returns the JPEG at a path that uploadPhoto gave.
func photoAt(c *call, path string) ([]byte, error) {
	data, _, err := photos.find(c, strings.TrimPrefix(path, photosPath))
	return data, err
}

func (p *Product) servePhoto(w http.ResponseWriter, r *http.Request) {
	var data []byte
	c := &call{request: r}
	if err := p.transact(c, func() (err error) {
		data, err = photoAt(c, r.URL.Path)
		return err
	}); err != nil {
		sendProblem(w, err)
		return
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, _ = w.Write(data)
}
