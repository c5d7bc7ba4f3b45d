package htmltext

import (
	"regexp"
	"sort"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/words"
)

var whiteSpace = regexp.MustCompile(`[ \t\r\n\f\x{a0}]+`)

// Collapse returns a phrase with each run of white space as one space, as a Text's Plain has it.
func Collapse(phrase string) string { return whiteSpace.ReplaceAllString(phrase, " ") }

// Quotes need no escape between tags, and a model reads them better without.
var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Literal returns the Text of a string that is not HTML. It reads as it is written,
// except that a non-breaking space is a space.
func Literal(written string) Text {
	r := reader{Text: Text{written: written, literal: true}}
	from := 0
	for piece := range strings.SplitSeq(written, nbsp) {
		if from > 0 {
			r.appendRun(" ", Run{From: from - len(nbsp), To: from})
		}
		if piece != "" {
			r.appendRun(piece, Run{From: from, To: from + len(piece)})
		}
		from += len(piece) + len(nbsp)
	}
	r.Plain = string(r.plain)
	return r.Text
}

// Reword returns what was read, with the edits of a phrase made at each offset of Plain that has
// that phrase. It changes only the text between tags, so words that no edit touches keep their formatting.
func (t Text) Reword(offsets []int, ofPhrase []words.Edit) string {
	edits := make([][]words.Edit, len(t.Runs))
	for _, at := range offsets {
		for _, e := range ofPhrase {
			t.spread(edits, words.Edit{Start: at + e.Start, End: at + e.End, Text: e.Text}, e.Start > 0)
		}
	}
	var out strings.Builder
	done := 0
	for i, run := range t.Runs {
		// A bare & or < just before an edit could join with what follows it now.
		beforeEdit := i+1 < len(t.Runs) && edits[i+1] != nil && t.Runs[i+1].From == run.To
		if edits[i] == nil && !beforeEdit {
			continue
		}
		out.WriteString(t.written[done:run.From])
		kept := run.Start
		for _, e := range edits[i] {
			if kept < e.Start {
				out.WriteString(t.write(run, kept, e.Start))
			}
			out.WriteString(t.escape(e.Text))
			kept = e.End
		}
		if edits[i] == nil || kept < run.End {
			out.WriteString(t.write(run, kept, run.End))
		}
		done = run.To
	}
	return out.String() + t.written[done:]
}

// spread adds an edit's share to each run that it touches. Its text goes between the two
// tags that held most of the old text. An insertion joins the character before it if
// follows is set, and else the one after.
func (t Text) spread(edits [][]words.Edit, e words.Edit, follows bool) {
	first := sort.Search(len(t.Runs), func(i int) bool { return t.Runs[i].End >= e.Start })
	host, most := -1, 0
	// held counts the old text since the last tag, and opening is the run where that began.
	opening, held := -1, 0
	for i := first; i < len(t.Runs) && t.Runs[i].Start <= e.End; i++ {
		run := t.Runs[i]
		share := words.Edit{Start: max(run.Start, e.Start), End: min(run.End, e.End)}
		switch {
		case run.Start == run.End: // This white space would show once the space before it is gone.
		case share.Start < share.End:
			if opening < 0 || t.Runs[i-1].To != run.From {
				opening, held = i, 0
			}
			if held += share.End - share.Start; held > most {
				host, most = opening, held
			}
		case e.Start == e.End && (follows && run.Start < e.Start || !follows && run.End > e.Start):
			host = i
		default:
			continue
		}
		edits[i] = append(edits[i], share)
	}
	edits[host][len(edits[host])-1].Text = e.Text
}

// write returns a part of a run, written so that it reads the same whatever follows it.
func (t Text) write(run Run, start, end int) string {
	written := t.written[run.From:run.To]
	isEntity := strings.HasSuffix(written, ";") && written != t.Plain[run.Start:run.End]
	if start == run.Start && end == run.End && (isEntity || !strings.ContainsAny(written, "&<")) {
		return written
	}
	return t.escape(t.Plain[start:end])
}

func (t Text) escape(text string) string {
	if t.literal {
		return text
	}
	return escaper.Replace(text)
}
