package document

import (
	"context"
	"slices"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/document/warning"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// Warnings returns all that the profile's rules find in a document's body, as
// a JSON array, or "" if they find nothing. Its paths name items by id, so they need no base.
func (t *Type) Warnings(ctx context.Context, body string) string {
	if rawjson.DeeperThan(body, rawjson.MaxDepth) {
		return ""
	}
	return warning.Report(t.warnings.Caused(ctx, "", body), func(path rawjson.Pointer) rawjson.Pointer { return path })
}

// warnings returns the result's member for the warnings that the patch causes.
func (d *draft) warnings(ctx context.Context) rawjson.Member {
	if !slices.ContainsFunc(d.report.changes, func(c change) bool { return d.kind.warnings.Reads(c.path) }) {
		return rawjson.Member{}
	}
	return member("warnings", warning.Report(d.kind.warnings.Caused(ctx, d.base.Body, d.body), func(path rawjson.Pointer) rawjson.Pointer {
		return d.judge.AsSeen(patch.Locate(d.body, path, d.kind.rules.IDKey))
	}))
}
