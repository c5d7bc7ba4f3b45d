package htmltext

import (
	"regexp"
	"slices"
	"strings"
)

// maxPairs bounds the table that finds the words which two phrases share.
const maxPairs = 1 << 18

var (
	whiteSpace = regexp.MustCompile(`[ \t\r\n\f\x{a0}]+`)
	// word matches a word, or else one character. Scripts that put no spaces between words go by character.
	word = regexp.MustCompile(`(?s)(?:[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}]|[\pN\pM])+|.`)
)

// Collapse returns a phrase with each run of white space as one space, as a Text's Plain has it.
func Collapse(phrase string) string { return whiteSpace.ReplaceAllString(phrase, " ") }

// Rewording turns one phrase into another. It leaves the words that they share
// where they are, so that those keep their formatting.
type Rewording struct {
	find  string
	edits []edit
}

// edit puts text in the place of the bytes from start up to end.
type edit struct {
	start, end int
	text       string
}

// NewRewording returns the rewording of find, which is not empty, into value.
func NewRewording(find, value string) Rewording {
	old, updated := word.FindAllString(find, -1), word.FindAllString(value, -1)
	r, offset, i, j := Rewording{find: find}, 0, 0, 0
	for _, pair := range append(sharedWords(old, updated), [2]int{len(old), len(updated)}) {
		was, is := old[i:pair[0]], updated[j:pair[1]]
		head, tail := commonEnds(was, is)
		if text := strings.Join(is[head:len(is)-tail], ""); text != "" || head+tail < len(was) {
			r.edits = append(r.edits, edit{offset + size(was[:head]), offset + size(was[:len(was)-tail]), text})
		}
		offset += size(old[i:min(pair[0]+1, len(old))])
		i, j = pair[0]+1, pair[1]+1
	}
	return r
}

// Find returns the phrase that is reworded.
func (r Rewording) Find() string { return r.find }

// Matches returns the offset of each match in a text. They do not overlap.
func (r Rewording) Matches(plain string) (offsets []int) {
	for from := 0; ; {
		at := strings.Index(plain[from:], r.find)
		if at < 0 {
			return offsets
		}
		offsets, from = append(offsets, from+at), from+at+len(r.find)
	}
}

func size(words []string) (bytes int) {
	for _, w := range words {
		bytes += len(w)
	}
	return bytes
}

// commonEnds counts the words that two lists share at their start, and then at their end.
func commonEnds(a, b []string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// sharedWords returns the indices of a longest common subsequence, or none for very long
// lists. Spaces do not count: pairing them would put formatting on words that have no link to it.
func sharedWords(a, b []string) (pairs [][2]int) {
	if (len(a)+1)*(len(b)+1) > maxPairs {
		return nil
	}
	width := len(b) + 1
	same := func(i, j int) bool { return a[i] == b[j] && a[i] != " " }
	// longest[i*width+j] is the length for a[i:] and b[j:].
	longest := make([]int32, (len(a)+1)*width)
	for i := range slices.Backward(a) {
		for j := range slices.Backward(b) {
			if at := i*width + j; same(i, j) {
				longest[at] = longest[at+width+1] + 1
			} else {
				longest[at] = max(longest[at+width], longest[at+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at := i*width + j; {
		case same(i, j):
			pairs = append(pairs, [2]int{i, j})
			i, j = i+1, j+1
		case longest[at+width] >= longest[at+1]:
			i++
		default:
			j++
		}
	}
	return pairs
}
