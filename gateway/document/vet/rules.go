// Package vet holds a document to its schema. It completes the values that a
// patch puts in, and finds the violations that a patch adds.
package vet

import (
	"encoding/json"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// Rules say what one kind of document must be like.
type Rules struct {
	// Root is the schema. The zero Node allows anything.
	Root schema.Node
	// IDKey names the member that holds an item's id.
	IDKey string
	// NewIDs is the profile's setting for what gives a new item its id, or "".
	NewIDs string
	// HTML lists the fields that hold HTML.
	HTML rawjson.Patterns
	// Defaults are the values for required members that a new object leaves out.
	Defaults *schema.Defaults
	// Protected lists the fields that are the product's to set, beside those that
	// Root marks readOnly. HasReadOnly is false if it marks none.
	Protected   rawjson.Patterns
	HasReadOnly bool
	// Pairs, if set, is shared with other walks over the same edit.
	Pairs *rawjson.PairCache
}

// At returns the schema of a place in a document.
func (r Rules) At(place patch.Place) schema.Node {
	node := r.Root
	for _, step := range place.Steps {
		node = node.Child(step.IndexToken(), json.RawMessage(step.Parent))
	}
	return node
}

// AtMany returns At for many places in one document. It picks the branch of each
// object and array once, which may take a pass over all of it.
func (r Rules) AtMany() func(place patch.Place) schema.Node {
	resolved := map[string]schema.Node{}
	return func(place patch.Place) schema.Node {
		node, path := r.Root, place.IndexPath()
		for depth, step := range place.Steps {
			key := path[:depth].String()
			if _, known := resolved[key]; !known {
				resolved[key] = node.Resolve(json.RawMessage(step.Parent))
			}
			if step.InArray() {
				node = resolved[key].Item(max(step.Index, 0))
			} else {
				node = resolved[key].Member(step.Token)
			}
		}
		return node
	}
}

// ParentOf returns the schema of the object or array that a place is in.
func (r Rules) ParentOf(place patch.Place) schema.Node {
	return r.At(place.Parent()).Resolve(json.RawMessage(place.Last().Parent))
}
