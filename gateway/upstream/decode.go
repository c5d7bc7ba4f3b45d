package upstream

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

var errCoding = errors.New("the reply's compression is not supported")

// decompress undoes a reply's content coding. A request that names none allows
// any (RFC 9110, section 12.5.3), and some servers do always compress.
func decompress(response *http.Response) error {
	label := response.Header["Content-Encoding"]
	if len(label) == 0 {
		return nil
	}
	switch coding := strings.ToLower(label[0]); coding {
	case "gzip", "x-gzip":
		plain, err := gzip.NewReader(response.Body)
		if errors.Is(err, io.EOF) {
			return nil // There is no body.
		}
		if err != nil {
			return err
		}
		response.ContentLength, response.Body = -1, struct {
			io.Reader
			io.Closer
		}{plain, response.Body}
	case "br", "zstd", "deflate":
		return fmt.Errorf("%w: %s", errCoding, coding)
	}
	return nil
}

// asUTF8 returns a body as UTF-8 with no byte-order mark. Frameworks label
// UTF-8 with their default charset too, so only other bytes are converted.
// They label PDFs so as well, which are not text.
func asUTF8(header http.Header, body []byte) []byte {
	label := header.Get("Content-Type")
	if strings.Contains(label, ";") && !strings.EqualFold(label, "application/json; charset=utf-8") && !utf8.Valid(body) && !bytes.HasPrefix(body, []byte("%PDF-")) {
		_, parameters, _ := mime.ParseMediaType(label) // A label that does not parse names no charset.
		if charset, err := htmlindex.Get(parameters["charset"]); err == nil {
			body, _ = charset.NewDecoder().Bytes(body) // A decoder replaces what it cannot read.
		}
	}
	return bytes.TrimPrefix(body, []byte("\ufeff"))
}
