package vet

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/raw"
)

// escape matches one escape of JSON text, or a pair that stands for one
// character. Its group is U+0000 or half of such a pair.
var escape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\u0000|\\ud[89a-f]..)|\\.`)

// guardText refuses characters that are no text (RFC 8259, section 8.2), unless
// the document already holds them. Databases fail on them in a way that leaves
// a write's outcome unknown, or cut the text short.
func guardText(edit patch.Edit) error {
	for _, value := range []string{edit.Value, raw.Quote(edit.Place.Last().Token)} {
		if !strings.Contains(value, `\u`) {
			continue
		}
		for _, at := range escape.FindAllStringSubmatchIndex(value, -1) {
			if start := at[2]; start >= 0 && !strings.Contains(edit.Place.Document, value[start:at[3]]) {
				return fmt.Errorf("The text holds %s, which is not a character that can be stored. Take it out. It is here: %s",
					value[start:at[3]], strings.ToValidUTF8(value[max(0, start-maxFound/2):at[3]], ""))
			}
		}
	}
	return nil
}
