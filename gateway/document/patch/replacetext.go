package patch

import (
	"fmt"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// replaceText changes all the strings in one edit, so that it passes over the document once and not once for each.
func (e *Editor) replaceText(place Place) error {
	if place.Value() == "" {
		return &MissingError{Place: place}
	}
	replacements, err := e.ExpandText(place)
	if err != nil || len(replacements) == 0 {
		return err
	}
	edit, locator := Edit{Op: Replace, Place: place}, NewLocator(e.Document, e.IDKey)
	for _, op := range replacements {
		// The product gets an operation for each, and so does an undo.
		if err := e.budget.spend(e.Document); err != nil {
			return fmt.Errorf("%w: it changes too many texts for a document of this size. Give a narrower path.", ErrLimit)
		}
		part := Edit{Op: Replace, Place: locator.Locate(op.Path), Value: op.Value}
		if err := e.prepare(&part); err != nil {
			return err
		}
		edit.Parts = append(edit.Parts, part)
	}
	edit.Value = withParts(place.Value(), len(place.Steps), edit.Parts)
	return e.commit(edit)
}

// withParts returns the value that is so many steps along the parts' paths, with each of them replaced.
func withParts(value string, depth int, parts []Edit) string {
	if last := parts[len(parts)-1]; len(last.Place.Steps) == depth {
		return last.Value
	}
	below := map[string][]Edit{}
	for _, part := range parts {
		token := part.Place.Steps[depth].IndexToken()
		below[token] = append(below[token], part)
	}
	return rawjson.Rewrite(value, func(token, child string) string {
		inside := below[token]
		if inside == nil {
			return child
		}
		delete(below, token) // A path means the first of two members that have one name.
		return withParts(child, depth+1, inside)
	})
}

// Each returns the edits that the product is sent for this one: its Parts, or else itself.
func (e Edit) Each() []Edit {
	if e.Parts != nil {
		return e.Parts
	}
	return []Edit{e}
}
