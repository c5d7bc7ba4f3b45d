package large

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// marker is how a stand-in starts, after its bracket.
	marker = "large value"
	// maxRestored bounds the values that the stand-ins of one patch stand for.
	maxRestored = 16 << 20
)

// standIn matches a stand-in, or what is left of one that was cut or retyped.
// Its groups are the hash and, if the stand-in is whole, the rest.
var standIn = regexp.MustCompile(`\[` + marker + ` ([0-9a-f]{6,})(:[^\[\]"]{0,120}\])?`)

// Restorer puts back the values that the stand-ins in one patch name.
type Restorer struct {
	// Document is where the values are looked for.
	Document string

	// values maps the hash of each of the document's large values to its text.
	values   map[string]string
	restored int
}

// Restore returns JSON with the value that each stand-in names in its place. It
// fails if the document has no such value.
func (r *Restorer) Restore(json string) (string, error) {
	if !strings.Contains(json, marker) {
		return json, nil
	}
	var out strings.Builder
	done := 0
	for start, end := range rawjson.Strings(json) {
		var err error
		given := rawjson.Text(json[start:end])
		text := standIn.ReplaceAllStringFunc(given, func(found string) (text string) {
			if err == nil {
				text, err = r.lookUp(found)
			}
			return text
		})
		if err != nil {
			return "", err
		}
		if text != given {
			out.WriteString(json[done:start] + rawjson.Quote(text))
			done = end
		}
	}
	return out.String() + json[done:], nil
}

func (r *Restorer) lookUp(found string) (string, error) {
	if r.values == nil {
		r.index()
	}
	groups := standIn.FindStringSubmatch(found)
	text, known := r.values[groups[1]]
	switch {
	case known && groups[2] != "":
	case known:
		return "", fmt.Errorf("%q is a part of the stand-in for a large value. To keep that value, send the whole stand-in, as a read gave it.", found)
	default:
		if text, known = r.values[found]; !known {
			return "", fmt.Errorf("%q stands for a large value that this document does not hold, and is never stored. "+
				"Leave it out, or read the document again for the stand-in that it has now.", found)
		}
	}
	if r.restored += len(text); r.restored > maxRestored {
		return "", fmt.Errorf("The patch's stand-ins stand for more than %d MiB. Change only the parts beside them.", maxRestored>>20)
	}
	return text, nil
}

func (r *Restorer) index() {
	r.values = map[string]string{}
	for start, end := range longStrings(r.Document, maxText) {
		text := rawjson.Text(r.Document[start:end])
		for _, v := range valuesIn(text, maxText) {
			r.values[hash(text[v.start:v.end])] = text[v.start:v.end]
		}
	}
	// Words that look like a stand-in, and that the document already holds, stand for themselves.
	if strings.Contains(r.Document, marker) {
		for _, words := range standIn.FindAllString(r.Document, -1) {
			r.values[words] = words
		}
	}
}

// WithoutStandIns returns text with its stand-ins taken out.
func WithoutStandIns(text string) string {
	if !strings.Contains(text, marker) {
		return text
	}
	return standIn.ReplaceAllLiteralString(text, "")
}

// Refuse fails if JSON holds a stand-in. It is for what goes to the product with
// no document to take the value from.
func Refuse(json []byte) error {
	if !bytes.Contains(json, []byte(marker)) {
		return nil
	}
	found := standIn.Find(json)
	if found == nil {
		return nil
	}
	return errors.New(rawjson.Quote(string(found)) + " is a stand-in for a large value, which only a patch of its own document can keep. " +
		"Nothing was written. Leave it out, or copy that document and patch the copy.")
}
