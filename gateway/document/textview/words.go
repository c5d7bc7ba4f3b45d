package textview

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aryann/difflib"
)

const (
	// wordContext is about how many bytes of unchanged text are shown on each side of a change.
	wordContext = 24
	// maxCells bounds the table that aligning two sequences takes, whose size is the product of their lengths.
	maxCells = 1 << 20
)

// word matches a word with the space before it. In scripts with no spaces, a character counts as one.
var word = regexp.MustCompile(`\s*(?:[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+)`)

// align returns the edits from one sequence to another. Past maxCells, all
// between the first difference and the last counts as changed.
func align(a, b []string) []difflib.DiffRecord {
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	left, right := a[start:len(a)-end], b[start:len(b)-end]
	middle := slices.Concat(records(left, difflib.LeftOnly), records(right, difflib.RightOnly))
	if len(left)*len(right) <= maxCells {
		middle = difflib.Diff(left, right)
	}
	return slices.Concat(records(a[:start], difflib.Common), middle, records(a[len(a)-end:], difflib.Common))
}

func records(sequence []string, delta difflib.DeltaType) []difflib.DiffRecord {
	all := make([]difflib.DiffRecord, len(sequence))
	for i, payload := range sequence {
		all[i] = difflib.DiffRecord{Payload: payload, Delta: delta}
	}
	return all
}

// changedWords shows how two texts differ, as git's word diff does: "…some [-old-]{+new+} words…".
func changedWords(old, updated string) string {
	var out, same, removed, added strings.Builder
	flush := func() {
		if removed.Len()+added.Len() == 0 {
			return
		}
		out.WriteString(" ")
		if removed.Len() > 0 {
			out.WriteString("[-" + strings.TrimSpace(removed.String()) + "-]")
		}
		if added.Len() > 0 {
			out.WriteString("{+" + strings.TrimSpace(added.String()) + "+}")
		}
		removed.Reset()
		added.Reset()
	}
	for _, record := range align(word.FindAllString(" "+old, -1), word.FindAllString(" "+updated, -1)) {
		if record.Delta == difflib.Common {
			flush()
			same.WriteString(record.Payload)
			continue
		}
		switch between := same.String(); {
		case out.Len() == 0:
			out.WriteString(lastWords(between, wordContext))
		case len(between) > 2*wordContext:
			out.WriteString(firstWords(between, wordContext) + strings.TrimPrefix(lastWords(between, wordContext), "…"))
		default:
			out.WriteString(between)
		}
		if same.Reset(); record.Delta == difflib.LeftOnly {
			removed.WriteString(record.Payload)
		} else {
			added.WriteString(record.Payload)
		}
	}
	flush()
	return strings.TrimSpace(out.String() + firstWords(same.String(), wordContext))
}
