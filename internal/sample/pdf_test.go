package sample

import (
	"bytes"
	"compress/zlib"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// prints reports whether the PDF's first page draws the text.
func (r reply) prints(text string) bool {
	_, stream, _ := strings.Cut(r.body, "stream\n")
	page := must(io.ReadAll(must(zlib.NewReader(strings.NewReader(stream)))))
	return bytes.Contains(page, must(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(text))))
}

func TestPDF(t *testing.T) {
	alex, sam := seeded(t)
	id := alex.resumeID()
	alex.ok("patchResume", id, replace("/content/basics/name", "Łucja Пример 🙂 履歴書"))
	alex.ok("patchResume", id, replace("/content/experiences/1/isVisible", false))
	file := alex.ok("downloadResumePdf", id)
	for text, want := range map[string]bool{"Łucja Пример": true, "• Mentored 5": true, "<li>": false, "Placeholder Freight": false} {
		if file.prints(text) != want {
			t.Errorf("prints %q: want %t", text, want)
		}
	}
	alex.refused("400 NO_COVER_LETTER", "downloadResumePdf", id, "target=cover-letter")
	alex.ok("getResumeStatistics", id).has(t, "[views,downloads]", "[0,1]")
	if !sam.ok("downloadResumePdf", sam.resumeID(), "target=cover-letter").prints("Dear hiring team") {
		t.Error("the cover letter is not in its PDF")
	}
}
