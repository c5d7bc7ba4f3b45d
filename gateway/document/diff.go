package document

import (
	"context"
	"fmt"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// Diff returns how a second document differs from a first, as {"changes": [...]}. It records no baseline.
func (t *Type) Diff(ctx context.Context, s Session, id, otherID string) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, scanTime)
	defer cancel()
	ids, bodies := [2]string{id, otherID}, [2]string{}
	err := source.InParallel(limited, len(ids), len(ids), func(ctx context.Context, i int) (err error) {
		if bodies[i], err = t.peek(ctx, s, ids[i]); err != nil {
			return fmt.Errorf("The %s %q: %w", t.options.Name, clip.Text(ids[i], 100), err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	done, err := inflight.Heavy(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	comparison := t.text.Diff(limited, bodies[0], bodies[1])
	var listed, notes []string
	size := 0
	for _, change := range comparison.Changes {
		encoded := rawjson.Marshal(change)
		if size += len(encoded); size > t.reportLimit() {
			break
		}
		listed = append(listed, string(encoded))
	}
	if more := comparison.More + len(comparison.Changes) - len(listed); more > 0 {
		notes = append(notes, fmt.Sprintf("%d more changes are past the limit of %d bytes. Read both to see them.", more, t.reportLimit()))
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if limited.Err() != nil {
		notes = append(notes, fmt.Sprintf("It stopped at the limit of %s, so there may be more changes.", scanTime))
	}
	if comparison.Rough {
		notes = append(notes, "A list has too many changed items to match them all, so an edited one may show as removed and added.")
	}
	return rawjson.AppendObject(nil, member("changes", rawjson.Array(listed)), text("note", strings.Join(notes, " "))), nil
}
