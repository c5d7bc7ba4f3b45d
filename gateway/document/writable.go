package document

import (
	"context"
	"fmt"
)

// CheckWritable returns an error if the caller has no such document, or if it is
// locked. It is for work that is wasted unless a patch can follow it.
func (t *Type) CheckWritable(ctx context.Context, s Session, id string) error {
	document, err := t.open(s, id)
	if err != nil {
		return err
	}
	now, err := document.load(ctx)
	if err == nil && t.api.Locked(now.Snapshot) {
		return &PatchError{Problems: []Problem{{Message: fmt.Sprintf("This %s is locked, and must be unlocked first.", t.options.Name)}}}
	}
	return err
}
