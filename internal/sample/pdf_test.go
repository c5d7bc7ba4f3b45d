package sample

import (
	"bytes"
	"compress/zlib"
	"io"
	"mime"
	"strings"
	"testing"

	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/text/encoding/unicode"

	"github.com/resumegate/resumegate/internal/need"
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
	alex.ok("patchResume", id, replace("/content/basics/name", "Łucja Пример"))
	alex.ok("patchResume", id, replace("/content/experiences/1/isVisible", false))
	file := alex.ok("downloadResumePdf", id)
	for text, want := range map[string]bool{"Łucja Пример": true, "Mentored 5": true, "<li>": false, "Placeholder Freight": false} {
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

func TestThePDFIsNamedByItsTitle(t *testing.T) {
	alex, _ := seeded(t)
	id := alex.resumeID()
	for title, want := range map[string]string{"履歴書": "履歴書.pdf", "Hồ sơ 🙂": "Hồ sơ 🙂.pdf", `UI/UX "lead"`: "UI-UX -lead-.pdf"} {
		alex.ok("updateResume", id, string(must(encode(object{"name": title}))))
		if _, got, _ := mime.ParseMediaType(alex.ok("downloadResumePdf", id).header.Get("Content-Disposition")); got["filename"] != want {
			t.Errorf("the file is %q, want %q", got["filename"], want)
		}
	}
}

const noFontNotice = "the server has no font for it"

func printed(name string, fonts *typesetter) reply {
	return reply{body: string(must(sheet{Name: name}.pdf("title", fonts)).content)}
}

func TestThePDFSaysWhenItHasNoFont(t *testing.T) {
	fonts := newTypesetter(func(*fontscan.FontMap) {})
	for name, want := range map[string]bool{
		"Nguyễn": true, "山田太郎": true, "김민수": true, "محمد": true, "שרה": true, "प्रिया": true, "สมชาย": true, "🙂": true,
		"Łucja Пример": false, "Zoe\u0308\tsoft\u00adhyphen\u200b": false, "": false,
	} {
		if printed(name, fonts).prints(noFontNotice) != want {
			t.Errorf("the notice for %q: want %t", name, want)
		}
	}
	if _, err := (sheet{Name: strings.Repeat("山 ", maxOutlines)}).pdf("title", fonts); problemOf(err).Code != "PDF_TOO_LARGE" {
		t.Errorf("got %v for too much text", err)
	}
}

func TestInstalledFontsAreShapedAndOrdered(t *testing.T) {
	fonts := newTypesetter(addInstalledFonts)
	const name = "Nguyễn محمد שרה"
	if file := printed(name, fonts); file.prints(noFontNotice) {
		need.Missing(t, "this test needs installed fonts for Vietnamese, Arabic and Hebrew, such as DejaVu Sans")
	} else if !file.prints("Nguyễn") {
		t.Error("the name cannot be copied from the PDF")
	}
	// The first and the third letter are the same, but the first joins on one side and the third on both.
	if glyphs := fonts.lines("محمد", false, 100)[0].runs[0].Glyphs; len(glyphs) != 4 || glyphs[3].GlyphID == glyphs[1].GlyphID {
		t.Errorf("the Arabic letters are not joined: %v", glyphs)
	}
	for text, want := range map[string]string{"at אב 12 גד.": "at דג 12 בא.", "at אב 12 now": "at 12 בא now", "אב Go 12 גד.": ".דג Go 12 בא"} {
		var got []rune
		marked := []rune(rightToLeftNumber.ReplaceAllString(text, "$0"+rightToLeftMark))
		for _, run := range fonts.lines(text, false, 100)[0].runs {
			for _, g := range run.Glyphs {
				got = append(got, marked[g.TextIndex()])
			}
		}
		if strings.ReplaceAll(string(got), rightToLeftMark, "") != want {
			t.Errorf("from left to right %+q is %+q, want %+q", text, string(got), want)
		}
	}
}

func TestThaiToneMarksStandAboveVowels(t *testing.T) {
	fonts := sharedTypesetter()
	fonts.Lock()
	defer fonts.Unlock()
	if _, found := fonts.installed().FindSystemFont("Noto Sans Thai"); !found {
		t.Skip("this test needs the font Noto Sans Thai")
	}
	glyphs := fonts.lines("ที่", false, 100)[0].runs[0].Glyphs
	if vowel, tone := glyphs[1], glyphs[2]; tone.YOffset+tone.YBearing+tone.Height < vowel.YOffset+vowel.YBearing {
		t.Errorf("the tone mark %v overlaps the vowel %v", tone, vowel)
	}
}
