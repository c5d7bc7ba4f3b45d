package photo

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"slices"
	"time"
)

// maxDecodeMemory is enough for any usual JPEG within maxPixels, and for a progressive one of 12 megapixels.
const maxDecodeMemory = 128 << 20

// maxDecodeTime is many times what a real photo takes. A small file can have scans enough for hours.
var maxDecodeTime = 10 * time.Second

// JPEG's markers (ITU-T T.81, table B.1).
const (
	baselineFrame, extendedFrame, progressiveFrame = 0xc0, 0xc1, 0xc2
	huffmanTables, quantizationTables              = 0xc4, 0xdb
	restartInterval, firstApplication              = 0xdd, 0xe0
)

// decodeMemory returns about the most bytes that image/jpeg takes for a file.
func decodeMemory(data []byte, size image.Config) float64 {
	// That is a byte for each component, and four more if it converts the colours.
	perPixel := 3.0
	switch size.ColorModel {
	case color.RGBAModel:
		perPixel = 3 + 4
	case color.CMYKModel:
		perPixel = 4 + 4
	}
	return (perPixel + 4*coefficientsKept(data)) * float64(size.Width) * float64(size.Height)
}

// coefficientsKept returns how many coefficients a decoder keeps for each pixel, which
// is none unless the file is progressive. For an unusual header it assumes the most.
func coefficientsKept(data []byte) float64 {
	for rest := data[2:]; len(rest) >= 4 && rest[0] == 0xff; {
		marker, end := rest[1], 2+int(rest[2])<<8+int(rest[3])
		switch {
		case marker == 0xff: // A marker may be padded.
			end = 1
		case marker == baselineFrame, marker == extendedFrame:
			return 0
		case marker == progressiveFrame && end > 10 && end <= len(rest):
			// Each component has three bytes, of which the second says how densely it is sampled.
			all, densest := 0, 1
			for i := 11; i < end; i += 3 {
				samples := int(rest[i]>>4) * int(rest[i]&0x0f)
				all, densest = all+samples, max(densest, samples)
			}
			return float64(all) / float64(densest)
		case marker < firstApplication && !slices.Contains([]byte{huffmanTables, quantizationTables, restartInterval}, marker):
			return 4
		}
		rest = rest[min(end, len(rest)):]
	}
	return 4
}

// stoppable is a file that cannot be read on once ctx has ended, which stops its decoder.
type stoppable struct {
	ctx  context.Context
	file *bytes.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	// A few bytes can be a scan of the whole picture, so the decoder must come back often.
	return s.file.Read(p[:min(len(p), 256)])
}
