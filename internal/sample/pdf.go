package sample

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"codeberg.org/go-pdf/fpdf"
)

func downloadResumePdf(c *call, in struct{ Target string }) (pdfFile, error) {
	r, err := resumes.requested(c)
	if err != nil {
		return pdfFile{}, err
	}
	s, name := sheetOf(r.Data), r.Name
	if in.Target == "cover-letter" {
		if s.CoverLetter == "" {
			return pdfFile{}, refuse(http.StatusBadRequest, "NO_COVER_LETTER", "This resume has no cover letter.")
		}
		s.Sections, name = []section{{Title: "Cover letter", Entries: []entry{plainEntry(s.CoverLetter)}}}, name+" - cover letter"
	}
	if s.photoFile, err = photoAt(c, s.Photo); err != nil && !isMissing(err) {
		return pdfFile{}, err
	}
	file, err := s.pdf(name, sharedTypesetter())
	return file, cmp.Or(err, count(c, r, func(s *statistics) { s.Downloads, s.LastDownloadedAt = s.Downloads+1, new(now()) }))
}

// notInFileNames are the characters that some file system refuses.
var notInFileNames = regexp.MustCompile(`[/\\:*?"<>|\p{Cc}]+`)

// design is the colors and the text size of a sheet's PDF.
type design struct {
	paper, text, quiet, rule, accent rgb
	size                             float64
}

func (s sheet) design() design {
	d := design{paper: rgb{255, 255, 255}, text: rgb{28, 35, 43}, quiet: rgb{92, 103, 115}, rule: rgb{215, 221, 227}, size: 10}
	_, _ = fmt.Sscanf(s.Color, "#%02x%02x%02x", &d.accent[0], &d.accent[1], &d.accent[2]) // Without a color it is black.
	if s.Theme == "dark" {
		d.paper, d.text, d.quiet, d.rule = rgb{25, 29, 35}, rgb{230, 233, 237}, rgb{154, 165, 177}, rgb{62, 70, 81}
		for i, part := range d.accent {
			d.accent[i] = (part + 255) / 2
		}
	}
	if s.Template == "compact" {
		d.size = 9
	}
	return d
}

// pdf lays the sheet out as its web page does, but always in a sans-serif font.
func (s sheet) pdf(title string, fonts *typesetter) (pdfFile, error) {
	fonts.Lock()
	defer fonts.Unlock()
	d := s.design()
	p := newPrinter(fonts, d.paper)
	p.SetTitle(strings.Map(basicPlane, title), true)
	p.box(0, 0, pageWidth, 7, d.accent)
	p.header(s, d)
	columns := s.Columns()
	p.beside([]float64{2.5, 1}[:len(columns)], func(i int) {
		for _, section := range columns[i] {
			p.section(section, d)
		}
	})
	if p.unprinted > 0 {
		p.SetPage(1)
		p.y = 18
		p.write(style{size: 9, bold: true, color: rgb{214, 60, 48}},
			"Some text is not printed: the server has no font for it. A box stands for each such character.\nInstall a font that has it, such as Noto, and restart the server. Color emoji are never printed.")
	}
	p.SetPage(p.PageCount())
	var out bytes.Buffer
	err := p.Output(&out)
	return pdfFile{notInFileNames.ReplaceAllString(title, "-"), out.Bytes()}, err
}

func (p *printer) header(s sheet, d design) {
	align := 0.0
	if s.Template == "classic" {
		align = 0.5
	}
	if s.photoFile != nil {
		const side = 72
		asJPEG := fpdf.ImageOptions{ImageType: "JPEG"}
		p.RegisterImageOptionsReader("photo", asJPEG, bytes.NewReader(s.photoFile))
		p.ImageOptions("photo", p.left+(p.width-side)*align, p.y, side, side, false, asJPEG, 0, "")
		p.y += side + 6
	}
	p.write(style{d.size * 2.6, true, d.text, align}, s.Name)
	p.write(style{d.size * 1.3, false, d.accent, align}, s.Headline)
	p.y += 4
	p.write(style{d.size * 0.88, false, d.quiet, align}, strings.Join(s.Contacts, "  ·  "))
}

func (p *printer) section(s section, d design) {
	p.y += d.size * 1.6
	p.need(d.size * 7) // A heading stays with the start of its first entry.
	p.write(style{size: d.size * 1.1, bold: true, color: d.accent}, s.Title)
	p.box(p.left, p.y+1, p.width, 0.7, d.rule)
	across := 1
	if p.width > pageWidth*0.7 && (s.Key == "skills" || s.Key == "languages") {
		across = 3
	}
	for row := range slices.Chunk(s.Entries, across) {
		p.y += d.size * 0.8
		p.need(d.size * 4.5)
		p.beside(slices.Repeat([]float64{1}, across), func(i int) {
			if i < len(row) {
				p.entry(row[i], d)
			}
		})
	}
}

func (p *printer) entry(e entry, d design) {
	// The title leaves room on its right for the level.
	width, dots := p.width, min(e.Level, 1)*5
	for i := range dots {
		if p.ink(d.rule); i < e.Level {
			p.ink(d.accent)
		}
		p.Circle(p.left+width-float64(dots-i)*8+5, p.y+d.size*0.7, 2.5, "F")
	}
	p.width -= float64(dots) * 9
	p.write(style{size: d.size, bold: true, color: d.text}, e.Title)
	p.width = width
	p.write(style{size: d.size * 0.88, color: d.quiet}, strings.Join(nonEmpty(e.Subtitle, e.Dates, e.URL), " · "))
	p.write(style{size: d.size, color: d.text}, e.Plain())
}
