package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// mayBeShortID reports whether a token has the form of "@" and a short id.
func mayBeShortID(token string) bool {
	return len(token) == 1+rawjson.ShortIDLength && token[0] == '@'
}

// shortIDMatches returns the index of each item whose id has the step's token as its short form.
func (s Step) shortIDMatches() (indices []int) {
	if !mayBeShortID(s.Token) {
		return nil
	}
	for i, item := range s.Items {
		if rawjson.ShortID(item.ID) == s.Token[1:] {
			indices = append(indices, i)
		}
	}
	return indices
}

// Ambiguity returns an error that lists the candidates if the path ends at a short id that several items share.
func (p Place) Ambiguity() error {
	last := p.Last()
	if last.Value != "" {
		return nil
	}
	var candidates []string
	for _, i := range last.shortIDMatches() {
		candidates = append(candidates, "@"+clip.Text(last.Items[i].ID, 100))
	}
	if candidates == nil {
		return nil
	}
	return fmt.Errorf("%s is short for more than one id. Write one in full: %s.", last.Token, strings.Join(candidates[:min(len(candidates), maxNames)], ", "))
}

// ShortPath is IDPath with the short form of each id.
func (p Place) ShortPath() rawjson.Pointer {
	path := p.IndexPath()
	for i, step := range p.Steps {
		if step.ID != "" {
			path[i] = rawjson.ShortTokens(step.Items)[step.Index]
		}
	}
	return path
}

// resolveWithShortIDs calls Resolve, which knows only full ids and stops at any other.
// Each short id is looked up once the indices before it have been resolved.
func (e *Editor) resolveWithShortIDs(op string, path rawjson.Pointer) (rawjson.Pointer, error) {
	resolved, err := e.Resolve(op, path)
	for i, token := range path {
		if err != nil || !mayBeShortID(token) {
			continue
		}
		place := Locate(e.Document, resolved[:i+1], e.IDKey)
		if place.Value() == "" {
			return resolved, place.Ambiguity()
		} else if id := place.Last().ID; id != "" && id != token[1:] {
			path = slices.Clone(path)
			path[i] = "@" + id
			resolved, err = e.Resolve(op, path)
		}
	}
	return resolved, err
}
