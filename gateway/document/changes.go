package document

import (
	"github.com/resumegate/resumegate/gateway/document/redline"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// Changes lists what a write changed, for a person to read.
func (t *Type) Changes(outcome Outcome) redline.List {
	return redline.Compare(outcome.Before, outcome.After, redline.Rules{IDKey: t.rules.IDKey, HTML: t.rules.HTML, Ignores: t.productSets, Pairs: outcome.pairs})
}

// productSets reports whether a place is the product's to set, as the version is.
func (t *Type) productSets(path rawjson.Pointer) bool {
	var node schema.Node
	if t.rules.HasReadOnly {
		node = t.rules.Root
		for _, token := range path {
			node = node.Child(token, nil)
		}
	}
	return t.api.IsVersion(path) || t.rules.Protects(node, path)
}
