package document

import (
	"cmp"
	"context"
	"fmt"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// maxSeenParts bounds the parts of a text that count as read, since each takes a pass over the outline.
const maxSeenParts = 100

// textView returns the members "note" and "text" that show these places of body, or
// given none all of it. seen are the places that then count as read, or nil for all.
func (t *Type) textView(ctx context.Context, body string, places []patch.Place) (members []rawjson.Member, seen []patch.Place, err error) {
	if err := t.checkDepth(body); err != nil {
		return nil, nil, err
	}
	if places == nil {
		places = []patch.Place{{Document: body}}
	}
	done, err := inflight.HeavyIfLarge(ctx, len(body))
	if err != nil {
		return nil, nil, err
	}
	defer done()
	limit := cmp.Or(t.options.MaxResult, patch.MaxBytes)
	view := t.text.View(places, limit)
	if view.Cut {
		return nil, nil, fmt.Errorf("The result takes more than the limit of %d bytes. Read smaller parts, with paths.", limit)
	}
	members = []rawjson.Member{text("note", view.Note), member("text", rawjson.Quote(view.Text))}
	if len(view.Seen) == 1 && len(view.Seen[0]) == 0 {
		return members, nil, nil
	}
	seen = make([]patch.Place, min(len(view.Seen), maxSeenParts))
	for i, path := range view.Seen[:len(seen)] {
		seen[i] = patch.Locate(body, path, t.rules.IDKey)
	}
	return members, seen, nil
}

// checkDepth refuses a document that is too deep for package textview.
func (t *Type) checkDepth(body string) error {
	if rawjson.DeeperThan(body, rawjson.MaxDepth) {
		return fmt.Errorf("This %s nests more than %d deep, so it can only be read as JSON.", t.options.Name, rawjson.MaxDepth)
	}
	return nil
}
