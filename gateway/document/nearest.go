package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/resumegate/resumegate/internal/clip"
)

const (
	// matchMargin is how many bytes an excerpt shows on each side of a match. The nearest
	// text gets more, so that a caller can copy the phrase from it.
	matchMargin, nearestMargin = 30, 120
	maxExcerpt                 = 500
	// shortPhrase is the length under which a phrase has too few triples of characters to be found by them.
	shortPhrase = 12
)

// nearest returns the part of a text that is most like a phrase: of the parts that are as long, the one
// that has most of its triples of characters, in any letter case. in is nil if none has any.
func nearest(texts []readString, phrase string) (in *readString, start, end int) {
	size := 3
	if utf8.RuneCountInString(phrase) < shortPhrase {
		size = min(2, utf8.RuneCountInString(phrase))
	}
	wanted, _ := grams(phrase, size)
	// lacking counts what the phrase has and the part in view does not.
	lacking := map[gram]int{}
	for _, g := range wanted {
		lacking[g]++
	}
	best := 0
	for i := range texts {
		all, offsets := grams(texts[i].plain, size)
		// The part in view slides on past the end, which leaves lacking as it was.
		for last, shared := 0, 0; last < len(all)+min(len(all), len(wanted)); last++ {
			if first := last - min(len(all), len(wanted)); first >= 0 {
				if count, isWanted := lacking[all[first]]; isWanted {
					if lacking[all[first]]++; count >= 0 {
						shared--
					}
				}
			}
			if last >= len(all) {
				continue
			}
			if count, isWanted := lacking[all[last]]; isWanted {
				if lacking[all[last]]--; count > 0 {
					shared++
				}
			}
			if shared > best {
				best, in, start, end = shared, &texts[i], offsets[max(0, last+1-len(wanted))], offsets[last+size]
			}
		}
	}
	return in, start, end
}

// gram is up to three characters in a row, in lower case.
type gram [3]rune

// grams returns each row of this many characters in a text. offsets has that of each character, and of the text's end.
func grams(text string, size int) (all []gram, offsets []int) {
	var latest gram
	for offset, r := range text {
		copy(latest[:], latest[1:size])
		latest[size-1] = unicode.ToLower(r)
		if offsets = append(offsets, offset); len(offsets) >= size {
			all = append(all, latest)
		}
	}
	return all, append(offsets, len(text))
}

// excerpt returns a part of a text with a margin around it, all from the line that the part ends in. "…" marks a cut.
func excerpt(text string, start, end, margin int) string {
	from := strings.LastIndexByte(strings.TrimSuffix(text[:end], "\n"), '\n') + 1
	start = max(start, from)
	after, _, _ := strings.Cut(text[end:], "\n")
	return clip.Text(clip.Tail(text[from:start], margin)+text[start:end]+clip.Text(after, margin), maxExcerpt)
}
