package document

import "context"

// PresentWarnings reads a document, and returns all its warnings as a JSON array, or "" if it
// has none. It records no baseline, since the caller is not shown the document's values.
func (t *Type) PresentWarnings(ctx context.Context, s Session, id string) (string, error) {
	_, read, err := t.load(ctx, s, id)
	if err != nil {
		return "", err
	}
	return t.Warnings(ctx, read.Body), nil
}
