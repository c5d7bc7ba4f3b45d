package words

import (
	"regexp"
	"sort"
	"strings"
)

// compound matches what reads as one name although it has punctuation inside: a web or
// email address, a name with a dot such as a domain's, and a number with a decimal or thousands sign.
var compound = regexp.MustCompile(`(?:\w+://|\b(?:mailto|tel):)` + addressText + `|` +
	`(?:[\w.+-]+@)?[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}(?:/` + addressText + `)?|\d+(?:[.,]\d+)+`)

// addressText ends at a space, or at the punctuation of a script that has no spaces.
const addressText = `[!-~\pL\pM\pN]+`

// HasCompound reports whether a text has an address, a name with a dot, or a number with a point or comma.
func HasCompound(text string) bool { return compound.MatchString(text) }

// IsCompound reports whether a text is one such name and nothing else.
func IsCompound(text string) bool { return compound.FindString(text) == text }

// Find returns the offsets at which a text has a phrase, which is not empty. whole are those that
// start and end between words, and they do not overlap. partial are the others. Unless inCompounds
// is set, a compound such as an address counts as one word.
func Find(text, phrase string, inCompounds bool) (whole, partial []int) {
	if !strings.Contains(text, phrase) {
		return nil, nil
	}
	var compounds [][]int
	if !inCompounds {
		compounds = compound.FindAllStringIndex(text, -1)
	}
	splits := func(at int) bool {
		i := sort.Search(len(compounds), func(i int) bool { return compounds[i][1] > at })
		return Inside(text, at) || i < len(compounds) && compounds[i][0] < at
	}
	for from := 0; ; {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			return whole, partial
		}
		if at += from; !splits(at) && !splits(at+len(phrase)) {
			whole, from = append(whole, at), at+len(phrase)
			continue
		}
		for partial, from = append(partial, at), at+1; Inside(text, from); {
			from++
		}
	}
}
