// Package slug makes the part of a link that follows a name.
package slug

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

// maxStem leaves room for a number within the 64 characters that products
// commonly allow.
const maxStem = 56

// word is letters and digits of any script. A mark counts only after one of
// those, since emoji have marks too.
var word = regexp.MustCompile(`[\p{L}\p{N}][\p{L}\p{N}\p{M}]*`)

// Free returns the name's words in lower case, joined by hyphens. If that slug is
// taken, it adds the lowest number that makes it free.
func Free(name string, taken func(slug string) bool) string {
	words := word.FindAllString(strings.ToLower(norm.NFKC.String(name)), maxStem)
	stem := cmp.Or(cut(strings.Join(words, "-")), "untitled")
	slug := stem
	for n := 2; taken(slug); n++ {
		slug = fmt.Sprintf("%s-%d", stem, n)
	}
	return slug
}

// cut shortens a slug to maxStem UTF-16 code units, which is how JavaScript measures it.
func cut(slug string) string {
	units := 0
	for i, r := range slug {
		if units += utf16.RuneLen(r); units > maxStem {
			return strings.TrimSuffix(slug[:i], "-")
		}
	}
	return slug
}
