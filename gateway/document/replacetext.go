package document

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/htmltext"
	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// maxListedMatches bounds the matches, or the paths, that an answer lists for one replace_text.
	maxListedMatches = 20
	// maxListedSkips bounds the matches that it lists as skipped.
	maxListedSkips = 5

	skippedAdvice = "in a longer word, an address or a design setting. To change one, give the whole word or address, or the setting's path."
)

// markup matches what a caller may have meant as HTML, or as a new line.
var markup = regexp.MustCompile(`</?\w+[^<>]*>|&#?\w+;|\n`)

// phraseSearch is the work of one replace_text.
type phraseSearch struct {
	draft   *draft
	op      operation
	locator *patch.Locator
	// html and literal are the phrase for HTML fields and for all others.
	html, literal []phrase

	replacements []patch.Operation
	// count counts the matches, and size the bytes of the new strings.
	count, size int
	// paths and matches list the first strings that match and the first matches, as JSON.
	paths, matches []string
	note           string
	// done means that some match is already as the operation asks.
	done bool
	// skips counts the matches that the caller is unlikely to mean, and skipped lists the first, as JSON.
	skips   int
	skipped []string
	// fixed is the path of a match that may never be changed, or nil.
	fixed rawjson.Pointer
	// unmatched are the strings that were searched in vain.
	unmatched []readString
}

// readString is a string of the document as it reads.
type readString struct {
	path  rawjson.Pointer
	plain string
}

// expandText returns the replace operations that a replace_text at this place comes down to, and reports it.
func (d *draft) expandText(op operation, place patch.Place) ([]patch.Operation, error) {
	value := rawjson.Text(op.Value)
	s := &phraseSearch{
		draft: d, op: op, locator: patch.NewLocator(place.Document, d.kind.rules.IDKey),
		html:    spellings(htmltext.Collapse(op.Find), value),
		literal: spellings(htmltext.Literal(op.Find).Plain, value),
	}
	switch err := s.search(place); {
	case err != nil:
		return nil, err
	case s.count == 0 && !s.done:
		return nil, s.noMatch()
	case s.count > 1 && !op.All:
		return nil, &matchError{fmt.Sprintf(`There are %d matches. To change each, add "all":true. For one, give a longer "find" or its own path.`, s.count), rawjson.Array(s.matches)}
	}
	where := member("paths", rawjson.Array(s.paths))
	if d.report.preview {
		where = member("matches", rawjson.Array(s.matches))
	}
	var skipped rawjson.Member
	if s.skips > 0 {
		skipped, s.note = member("skipped", rawjson.Array(s.skipped)), strings.TrimSpace(fmt.Sprintf("%s Skipped %d %s", s.note, s.skips, skippedAdvice))
	}
	d.report.addEntry(text("op", op.Op), member("count", fmt.Sprint(s.count)), where, skipped, text("note", s.note))
	d.reworded += len(s.replacements)
	return s.replacements, nil
}

func (s *phraseSearch) search(place patch.Place) error {
	kind, depth := s.draft.kind, len(place.Steps)
	isFree := kind.rules.FreeText(place.Document)
	// A path at or inside a design setting asks for it, as in a read as text.
	design := kind.text.Design
	if design.MatchWithin(place.IndexPath()) {
		design = nil
	}
	for found := range kind.rules.Strings(place) {
		if err := s.draft.completer.Stop(); err != nil {
			return err
		}
		written, read, phrases := rawjson.Text(found.Value), htmltext.Literal, s.literal
		isHTML := kind.rules.HTML.Match(found.Path)
		if isHTML {
			read, phrases = htmltext.Read, s.html
		}
		content := read(written)
		in, m := readString{found.Path, content.Plain}, matchPhrase(phrases, content.Plain, len(found.Path) == depth)
		// A picture in an attribute is no part of the text, so the text around it can be changed.
		if !isFree(found) || kind.api.IsVersion(found.Path) || large.Size(rawjson.Quote(content.Plain)) > 0 {
			if len(m.whole)+len(m.partial) > 0 && s.fixed == nil {
				s.fixed = found.Path
			}
			continue
		} else if design.MatchWithin(found.Path) {
			s.skip(in, m.whole, len(m.find))
			continue
		}
		s.skip(in, m.partial, len(m.find))
		for _, mark := range content.Marks {
			if at := strings.Index(mark.URL, m.find); m.isAddress && at >= 0 {
				s.skip(readString{found.Path, mark.URL}, []int{at}, len(m.find))
				s.note = "A link's address in HTML is markup, which only replace changes."
			}
		}
		if s.done = s.done || m.done; len(m.whole) == 0 {
			s.unmatched = append(s.unmatched, in)
			continue
		}
		s.list(in, m.whole, len(m.find))
		if s.count > 1 && !s.op.All {
			continue
		}
		if s.size += len(m.whole) * len(m.value); s.size > patch.MaxBytes || s.draft.reworded+len(s.replacements) == patch.MaxOperations {
			return fmt.Errorf("%w: replace_text changes at most %d texts in one patch, and writes at most %d MiB. Give a narrower path, or split the patch.", patch.ErrLimit, patch.MaxOperations, patch.MaxBytes>>20)
		}
		if reworded := content.Reword(m.whole, m.edits()); reworded != written {
			s.replacements = append(s.replacements, patch.Operation{Op: patch.Replace, Path: found.Path, Value: rawjson.Quote(reworded)})
		}
		if isHTML && markup.MatchString(m.value) {
			s.note = "Tags, entities and line breaks in the value were taken as plain text. To change markup, use replace."
		}
	}
	return nil
}

// skip counts matches that are left as they are, and lists the first of a string while there is room.
func (s *phraseSearch) skip(in readString, offsets []int, length int) {
	if s.skips += len(offsets); len(offsets) > 0 && len(s.skipped) < maxListedSkips {
		s.skipped = append(s.skipped, s.excerpt(in, offsets[0], offsets[0]+length, matchMargin))
	}
}

// list counts the matches in one string, and lists them while there is room.
func (s *phraseSearch) list(in readString, offsets []int, length int) {
	if s.count += len(offsets); len(s.paths) < maxListedMatches {
		s.paths = append(s.paths, rawjson.Quote(s.pathOf(in.path).String()))
	}
	for _, at := range offsets[:min(len(offsets), maxListedMatches-len(s.matches))] {
		s.matches = append(s.matches, s.excerpt(in, at, at+length, matchMargin))
	}
}

func (s *phraseSearch) excerpt(in readString, start, end, margin int) string {
	return rawjson.Object(text("path", s.pathOf(in.path).String()), text("text", excerpt(in.plain, start, end, margin)))
}

// pathOf returns a path as the caller would write it. An item with no id has the index that the caller knows.
func (s *phraseSearch) pathOf(path rawjson.Pointer) rawjson.Pointer {
	place := s.locator.Locate(path)
	short := place.ShortPath()
	for i, token := range s.draft.judge.AsSeen(place) {
		if place.Steps[i].ID == "" {
			short[i] = token
		}
	}
	return short[len(s.op.part.Root):]
}

func (s *phraseSearch) noMatch() error {
	if s.skips > 0 {
		return &matchError{strings.TrimSpace("That text is only where replace_text changes nothing: " + skippedAdvice + " " + s.note), rawjson.Array(s.skipped)}
	} else if s.fixed != nil {
		return fmt.Errorf("That text is only where replace_text changes nothing, as at %q: in an id, a fixed choice, or a read-only or large value.", s.pathOf(s.fixed))
	}
	message := "That text is not there. Letter case counts, and a match lies within one paragraph or bullet."
	if markup.MatchString(s.op.Find) {
		message += " Write it as it reads, with no tags or entities."
	}
	in, start, end := nearest(s.unmatched, s.op.Find)
	if in == nil {
		return errors.New(message)
	}
	return &matchError{message + " This is the nearest.", s.excerpt(*in, start, end, nearestMargin)}
}

// matchError refuses a replace_text, and shows some of the document's text. That is too
// little for any value to count as seen.
type matchError struct{ message, found string }

func (m *matchError) Error() string { return m.message }
