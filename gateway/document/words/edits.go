package words

import (
	"slices"
	"strings"
)

// maxPairs bounds the table that finds the words which two texts share.
const maxPairs = 1 << 20

// Edit puts Text in the place of a text's bytes from Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// Edits returns, in order, the edits of whole words that turn one text into another. If both
// texts differ over more than about 500 words, one edit covers all from the first difference to the last.
func Edits(old, updated string) (edits []Edit) {
	offset, end := SharedEnds(old, updated)
	a, b := Split(old[offset:len(old)-end]), Split(updated[offset:len(updated)-end])
	i, j := 0, 0
	for _, pair := range append(sharedWords(a, b), [2]int{len(a), len(b)}) {
		was, is := strings.Join(a[i:pair[0]], ""), strings.Join(b[j:pair[1]], "")
		if head, tail := SharedEnds(was, is); was != is {
			edits = append(edits, Edit{offset + head, offset + len(was) - tail, is[head : len(is)-tail]})
		}
		if offset += len(was); pair[0] < len(a) {
			offset += len(a[pair[0]])
		}
		i, j = pair[0]+1, pair[1]+1
	}
	return edits
}

// SharedEnds counts the bytes of the whole words that two texts share at their start, and then at their end.
func SharedEnds(a, b string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head > 0 && (Inside(a, head) || Inside(b, head)) {
		head--
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && (Inside(a, len(a)-tail) || Inside(b, len(b)-tail)) {
		tail--
	}
	return head, tail
}

// sharedWords returns the indices of a longest common subsequence, or none for very long
// lists. Spaces do not count, so changed words in a row make one edit.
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
