package pdf

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"
)

// square is a page on which a point is a tenth of a percent.
const square = "/MediaBox [0 0 1000 1000]"

// fileOf returns a PDF with a page for each content stream. It has no cross-reference
// table, which PDFium rebuilds. Object 3 is the first of the extra objects.
func fileOf(pageEntries string, extra []string, streams ...string) []byte {
	objects := append([]string{"<</Type/Catalog/Pages 2 0 R>>", ""}, extra...)
	var kids string
	for _, stream := range streams {
		objects = append(objects, streamOf("", stream))
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Contents %d 0 R%s/Resources<<"+
			"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/ExtGState<</Half<</ca 0.5>>>>/XObject<</X 3 0 R>>>>>>", len(objects), pageEntries))
		kids += fmt.Sprintf("%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(streams), kids)
	file := []byte("%PDF-1.7\n")
	for i, object := range objects {
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return append(file, "trailer\n<</Root 1 0 R>>\n%%EOF\n"...)
}

func streamOf(entries, data string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
}

// at draws text on a square page, x and y percent from its top left corner.
func at(x, y int, text string) string {
	return fmt.Sprintf("BT /F 12 Tf %d %d Td (%s) Tj ET\n", x*10, 1000-y*10, text)
}

// rows draws a line that names its height at every second percent of a range.
func rows(x, from, to int, word string) string {
	var stream strings.Builder
	for y := from; y <= to; y += 2 {
		stream.WriteString(at(x, y, fmt.Sprint(word, " ", y)))
	}
	return stream.String()
}

// requestFor has a time limit that a busy machine cannot reach.
func requestFor(t *testing.T, file []byte) Request {
	return Request{User: t.Name(), Timeout: 5 * time.Minute, Fetch: func(context.Context) ([]byte, error) { return file, nil }}
}

func mustRead(t *testing.T, request Request) *Report {
	t.Helper()
	<-processEngine().ready
	report, err := Read(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// bomb returns a small PDF that draws a million shapes, which PDFium holds all at once.
func bomb() []byte {
	form := streamOf("/Subtype/Form/BBox[0 0 9 9]", strings.Repeat("0 0 9 9 re f ", 1000))
	return fileOf(square, []string{form}, strings.Repeat("/X Do ", 1000))
}

// slowPage is a page that takes minutes to draw, and little memory.
var slowPage = "/Half gs " + strings.Repeat("0 0 m 999 9 l 990 999 l 9 990 l f ", 50000)
