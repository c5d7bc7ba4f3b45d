package sample

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"
	"unicode/utf16"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
)

func downloadResumePdf(c *call, in struct{ Target string }) (pdfFile, error) {
	r, err := resumes.requested(c)
	if err != nil {
		return pdfFile{}, err
	}
	s, name := sheetOf(r.Data), r.Slug
	if in.Target == "cover-letter" {
		if s.CoverLetter == "" {
			return pdfFile{}, refuse(http.StatusBadRequest, "NO_COVER_LETTER", "This resume has no cover letter.")
		}
		s.Sections, name = []section{{Title: "Cover letter", Entries: []entry{plainEntry(s.CoverLetter)}}}, name+"-cover-letter"
	}
	if s.photoFile, err = photoAt(c, s.Photo); err != nil && !isMissing(err) {
		return pdfFile{}, err
	}
	file, err := s.pdf(name)
	return file, cmp.Or(err, count(c, r, func(s *statistics) { s.Downloads, s.LastDownloadedAt = s.Downloads+1, new(now()) }))
}

// pdf sets the sheet in the Go fonts, which cover Latin, Greek and Cyrillic.
func (s sheet) pdf(name string) (pdfFile, error) {
	doc := fpdf.New("P", "mm", "A4", "")
	// The library writes into the font's bytes.
	doc.AddUTF8FontFromBytes("go", "", bytes.Clone(goregular.TTF))
	doc.AddUTF8FontFromBytes("go", "B", bytes.Clone(gobold.TTF))
	doc.SetMargins(20, 18, 20)
	doc.AddPage()
	write := func(style string, size, above float64, text string) {
		if text == "" {
			return
		}
		doc.Ln(above)
		doc.SetFont("go", style, size)
		doc.MultiCell(0, size/2, strings.Map(basicPlane, text), "", "L", false)
	}
	if s.photoFile != nil {
		asJPEG := fpdf.ImageOptions{ImageType: "JPEG"}
		doc.RegisterImageOptionsReader("photo", asJPEG, bytes.NewReader(s.photoFile))
		doc.ImageOptions("photo", 20, 0, 28, 28, true, asJPEG, 0, "")
	}
	write("B", 22, 0, s.Name)
	write("", 12, 0, s.Headline)
	write("", 9, 1, strings.Join(s.Contacts, "  ·  "))
	for _, section := range s.Sections {
		write("B", 13, 6, section.Title)
		doc.Line(20, doc.GetY(), 190, doc.GetY())
		for _, e := range section.Entries {
			doc.Ln(2)
			write("B", 10.5, 0, e.Title)
			write("", 9, 0, strings.TrimSpace(e.Subtitle+"    "+e.Dates+"    "+e.URL))
			write("", 10, 0, e.Plain())
		}
	}
	var out bytes.Buffer
	err := doc.Output(&out)
	return pdfFile{name, out.Bytes()}, err
}

// basicPlane replaces the characters that the library cannot index.
func basicPlane(r rune) rune {
	if utf16.RuneLen(r) != 1 {
		return '?'
	}
	return r
}
