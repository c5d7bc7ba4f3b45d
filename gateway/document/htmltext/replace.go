package htmltext

import (
	"sort"
	"strings"
)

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

// Reword returns what was read, with every match reworded. It changes only the text between tags.
func (t Text) Reword(r Rewording) string {
	edits := make([][]edit, len(t.Runs))
	for _, at := range r.Matches(t.Plain) {
		for _, e := range r.edits {
			t.spread(edits, edit{at + e.start, at + e.end, e.text}, e.start > 0)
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
			if kept < e.start {
				out.WriteString(t.write(run, kept, e.start))
			}
			out.WriteString(t.escape(e.text))
			kept = e.end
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
func (t Text) spread(edits [][]edit, e edit, follows bool) {
	first := sort.Search(len(t.Runs), func(i int) bool { return t.Runs[i].End >= e.start })
	host, most := -1, 0
	// held counts the old text since the last tag, and opening is the run where that began.
	opening, held := -1, 0
	for i := first; i < len(t.Runs) && t.Runs[i].Start <= e.end; i++ {
		run := t.Runs[i]
		share := edit{start: max(run.Start, e.start), end: min(run.End, e.end)}
		switch {
		case run.Start == run.End: // This white space would show once the space before it is gone.
		case share.start < share.end:
			if opening < 0 || t.Runs[i-1].To != run.From {
				opening, held = i, 0
			}
			if held += share.end - share.start; held > most {
				host, most = opening, held
			}
		case e.start == e.end && (follows && run.Start < e.start || !follows && run.End > e.start):
			host = i
		default:
			continue
		}
		edits[i] = append(edits[i], share)
	}
	edits[host][len(edits[host])-1].text = e.text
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
