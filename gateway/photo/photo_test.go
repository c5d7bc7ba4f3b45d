package photo

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/gif"
	"image/png"
	"runtime"
	"testing"
	"time"

	"github.com/resumegate/resumegate/gateway/photo/phototest"
)

func TestTheBytesTellTheType(t *testing.T) {
	var animation, huge bytes.Buffer
	if err := errors.Join(gif.Encode(&animation, phototest.Picture(8, 8), nil), png.Encode(&huge, image.NewGray(image.Rect(0, 0, 5001, 5000)))); err != nil {
		t.Fatal(err)
	}
	webp, _ := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	turned := phototest.JPEG(400, 300, 6)
	for name, c := range map[string]struct {
		file      []byte
		mediaType string
		err       error
	}{
		"JPEG":            {phototest.JPEG(8, 8, 1), "image/jpeg", nil},
		"PNG":             {phototest.PNG(8, 8), "image/png", nil},
		"WebP":            {webp, "image/webp", nil},
		"GIF":             {animation.Bytes(), "", ErrNotAPhoto},
		"SVG":             {[]byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`), "", ErrNotAPhoto},
		"only a start":    {[]byte("\xff\xd8\xff<html>"), "", ErrNotAPhoto},
		"half a JPEG":     {turned[:len(turned)/2], "", ErrNotAPhoto},
		"too many pixels": {huge.Bytes(), "", ErrTooLarge},
	} {
		got, err := Read(t.Context(), c.file)
		if !errors.Is(err, c.err) || err == nil && (got.MediaType != c.mediaType || !bytes.Equal(got.Data, c.file)) {
			t.Errorf("%s: got %q and %v, want %q unchanged and %v", name, got.MediaType, err, c.mediaType, c.err)
		}
	}
}

func TestAPhotoIsTurnedUpright(t *testing.T) {
	// EXIF 2.32, figure 12, says where each orientation shows the stored top left.
	for i, want := range []string{"top left", "top right", "bottom right", "bottom left", "top left", "top right", "bottom right", "bottom left"} {
		got, err := Read(t.Context(), phototest.JPEG(2400, 60, byte(i+1)))
		size, _, _ := image.DecodeConfig(bytes.NewReader(got.Data))
		wantSize := image.Pt(maxSide, 50)
		if i == 0 {
			wantSize = image.Pt(2400, 60)
		} else if i >= 4 {
			wantSize = image.Pt(50, maxSide)
		}
		if corner := phototest.RedCorner(got.Data); err != nil || corner != want || image.Pt(size.Width, size.Height) != wantSize {
			t.Errorf("orientation %d: %dx%d with the mark at the %s (%v), want %v and %s", i+1, size.Width, size.Height, corner, err, wantSize, want)
		}
	}
}

func allowForDecoding(t *testing.T, limit time.Duration) {
	before := maxDecodeTime
	maxDecodeTime = limit
	t.Cleanup(func() { maxDecodeTime = before })
}

func TestTurningTakesBoundedMemory(t *testing.T) {
	allowForDecoding(t, time.Hour) // The race detector makes it slow.
	for name, c := range map[string]struct {
		file []byte
		err  error
	}{
		"one that a phone saves":           {phototest.JPEG(4000, 3000, 6), nil},
		"the largest progressive one":      {phototest.Progressive(2900, 2900, 1), nil},
		"a progressive one that is larger": {phototest.Progressive(5000, 5000, 1), ErrTooCostly},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(t.Context(), c.file)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, c.err) || used > 160e6 {
			t.Errorf("%s: took %d MB and gave %v, want %v", name, used/1e6, err, c.err)
		}
	}
}

func TestTurningStopsInTime(t *testing.T) {
	// Decoding all its scans would take many minutes.
	file := phototest.Progressive(2000, 2000, 500_000)
	allowForDecoding(t, 300*time.Millisecond)
	if _, err := Read(t.Context(), file); !errors.Is(err, ErrTooCostly) {
		t.Errorf("got %v", err)
	}
}
