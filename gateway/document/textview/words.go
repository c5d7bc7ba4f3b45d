package textview

import (
	"strings"

	"github.com/resumegate/resumegate/gateway/document/words"
)

// wordContext is about how many bytes of unchanged text are shown on each side of a change.
const wordContext = 24

// changedWords shows how two texts differ, as git's word diff does: "…some [-old-]{+new+} words…".
func changedWords(old, updated string) string {
	var out strings.Builder
	done := 0
	for i, edit := range words.Edits(old, updated) {
		switch between := old[done:edit.Start]; {
		case i == 0:
			out.WriteString(words.Last(between, wordContext))
		case len(between) > 2*wordContext:
			out.WriteString(words.First(between, wordContext) + strings.TrimPrefix(words.Last(between, wordContext), "…"))
		default:
			out.WriteString(between)
		}
		if edit.Start < edit.End {
			out.WriteString("[-" + old[edit.Start:edit.End] + "-]")
		}
		if done = edit.End; edit.Text != "" {
			out.WriteString("{+" + edit.Text + "+}")
		}
	}
	return out.String() + words.First(old[done:], wordContext)
}
