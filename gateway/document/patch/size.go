package patch

import (
	"fmt"

	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// maxLargeBytes is how far the large values that a document already holds may take
// it past MaxBytes. The sum leaves room in the largest reply that is read.
const maxLargeBytes = 3 << 20

const (
	// maxValues bounds the values of a document that is edited. Validation takes up to a kilobyte for each.
	maxValues = 100_000
	// maxItems bounds the items of the arrays that a patch's paths go through, summed
	// over its edits. Each is matched with the baselines anew.
	maxItems = 250_000
)

// budget holds a patch to its limits on size and work. It makes allowance for a
// photo that the product has stored, so that edits beside it go through.
type budget struct {
	// largeBytes is the size of the large values in the document before the patch.
	largeBytes, work int
	// items counts towards maxItems.
	items int
}

// spend counts one more operation on a document.
func (b *budget) spend(document string) error {
	if b.work == 0 && rawjson.MoreValuesThan(document, maxValues) {
		return fmt.Errorf("%w: the document holds more than %d values.", ErrLimit, maxValues)
	}
	if b.work == 0 && len(document) > maxWork/MaxOperations {
		b.largeBytes = large.Size(document)
	}
	// One long string is passed over much faster than other JSON.
	if b.work += len(document) - min(b.largeBytes, len(document))*3/4; b.work > maxWork || b.items > maxItems {
		return fmt.Errorf("%w: it has too many operations for a document of this size. Split it before this operation.", ErrLimit)
	}
	return nil
}

// countItems counts the items around an edit's place.
func (b *budget) countItems(place Place) {
	for _, step := range place.Steps {
		b.items += len(step.Items)
	}
}

// checkValues refuses a document that an edit has given too many values.
func checkValues(document string) error {
	if rawjson.MoreValuesThan(document, maxValues) {
		return fmt.Errorf("%w: it gives the document more than %d values.", ErrLimit, maxValues)
	}
	return nil
}

// checkSize refuses an edit that enlarges its document past the limit.
func (b *budget) checkSize(edit Edit) error {
	growth, limit := len(edit.Value)-len(edit.Old()), MaxBytes+min(b.largeBytes, maxLargeBytes)
	if growth > 0 && edit.Op != Test && len(edit.Place.Document)+growth > limit {
		return fmt.Errorf("%w: it makes the document larger than %d MiB.", ErrLimit, limit>>20)
	}
	return nil
}
