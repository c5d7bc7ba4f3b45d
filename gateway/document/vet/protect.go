package vet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// RuleProtected is the rule of a violation that changes a protected value.
const RuleProtected = "readOnly"

// Protects reports whether the value at a path, which has this schema, is the product's to set.
func (r Rules) Protects(node schema.Node, path rawjson.Pointer) bool {
	return node.ReadOnly() || r.Protected.Match(path)
}

func (r Rules) protectsAny() bool { return r.HasReadOnly || len(r.Protected) > 0 }

// ProtectedChanges returns the protected values that differ between two states of a
// document, whichever operation reached them. An item may be removed with its
// protected members. It may come with them only if it is restored, as an undo does.
func (r Rules) ProtectedChanges(before, after string, restored bool) []schema.Violation {
	if !r.protectsAny() {
		return nil
	}
	p := protection{Rules: r, restored: restored}
	p.check(r.Root, nil, before, after)
	return p.found
}

type protection struct {
	Rules
	restored bool
	found    []schema.Violation
}

func (p *protection) check(node schema.Node, path rawjson.Pointer, before, after string) {
	switch {
	case before == after:
	case len(path) > 0 && p.Protects(node, path):
		p.refuse(node, path, before, after)
	case !p.HasReadOnly && !p.Protected.MatchBelow(path):
	case rawjson.SameContainer(before, after):
		p.checkChildren(node, path, before, after)
	default:
		p.checkChildren(node, path, before, "")
		p.checkChildren(node, path, "", after)
	}
}

// checkChildren takes two objects or two arrays, of which one may be missing.
func (p *protection) checkChildren(node schema.Node, path rawjson.Pointer, before, after string) {
	value := after
	if after == "" {
		value = before
	}
	if !rawjson.IsContainer(value) {
		return
	}
	resolved := node.Resolve(json.RawMessage(value))
	if rawjson.IsArray(value) {
		p.checkItems(resolved, path, rawjson.Items(before, p.IDKey), rawjson.Items(after, p.IDKey))
		return
	}
	for _, pair := range p.Pairs.Members(before, after) {
		if pair.Old == pair.New {
			continue
		}
		if name := p.otherSpelling(resolved, path, pair.Token); name != "" && pair.New != "" {
			p.checkAs(name, resolved, path, before, pair)
			continue
		}
		child := resolved.Member(pair.Token)
		if pair.Old != "" && !child.ReadOnly() && node.Child(pair.Token, json.RawMessage(before)).ReadOnly() {
			// A change of the object's kind does not free what its old kind protected.
			child = node.Child(pair.Token, json.RawMessage(before))
		}
		p.check(child, path.Below(pair.Token), pair.Old, pair.New)
	}
}

// otherSpelling returns the name in the schema or in a pattern that differs from a member's only
// in letter case. It is "" if there is none, or if they name the member as it is.
func (p *protection) otherSpelling(object schema.Node, path rawjson.Pointer, member string) string {
	names := slices.Clip(object.Properties())
	for _, pattern := range p.Protected {
		for i, token := range pattern {
			if strings.EqualFold(token, member) && (rawjson.Patterns{pattern[:i+1]}).Match(path.Below(token)) {
				names = append(names, token)
			}
		}
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, member) }); i >= 0 && !slices.Contains(names, member) {
		return names[i]
	}
	return ""
}

// checkAs checks a member of an object under another name, as a server that ignores letter case reads it.
func (p *protection) checkAs(name string, object schema.Node, path rawjson.Pointer, before string, member rawjson.Pair) {
	known := len(p.found)
	p.check(object.Member(name), path.Below(name), cmp.Or(member.Old, rawjson.Get(before, name)), member.New)
	for i := known; i < len(p.found); i++ {
		p.found[i] = schema.Violation{Path: path.Below(member.Token), Rule: RuleProtected,
			Message: fmt.Sprintf("may be read as %q, and would then change what is read-only, so leave it out", name)}
	}
	p.found = p.found[:min(len(p.found), known+1)]
}

func (p *protection) checkItems(node schema.Node, path rawjson.Pointer, old, items []rawjson.Item) {
	kept := make([]bool, len(old))
	for i, was := range patch.OldIndices(old, items) {
		child, below := node.Item(i), path.Below(strconv.Itoa(i))
		switch value := items[i].Value; {
		case was >= 0:
			kept[was] = true
			p.check(child, below, old[was].Value, value)
		case p.restored && !p.Protects(child, below):
		case items[i].ID != "":
			// The product is not sent a new item's id if that is protected.
			p.check(child, below, "", rawjson.With(value, p.IDKey, ""))
		default:
			p.check(child, below, "", value)
		}
	}
	for i, item := range old {
		if below := path.Below(strconv.Itoa(i)); !kept[i] && p.Protects(node.Item(i), below) {
			p.refuse(node.Item(i), below, item.Value, "")
		}
	}
}

func (p *protection) refuse(node schema.Node, path rawjson.Pointer, before, after string) {
	v := schema.Violation{Path: path, Rule: RuleProtected, Message: "is read-only: only the product sets it, so leave it out"}
	if before != "" {
		v.Message, v.Found = "is read-only: only the product sets it, so keep it as it is", json.RawMessage(rawjson.Abbreviate(before, maxFound))
	} else {
		before = rawjson.Compact(node.Default()) // The gateway may have filled that in.
	}
	if before == "" || after == "" || !rawjson.Equal(before, after) {
		p.found = append(p.found, v)
	}
}

// WithoutProductsOwn drops the violations which say only that a document lacks a
// member that is the product's to set.
func (r Rules) WithoutProductsOwn(body string, violations []schema.Violation) []schema.Violation {
	if len(violations) == 0 || !r.protectsAny() && r.NewIDs != config.ProductIDs {
		return violations
	}
	locator, schemaAt := patch.NewLocator(body, r.IDKey), r.AtMany()
	return slices.DeleteFunc(violations, func(v schema.Violation) bool {
		if v.Rule != "required" {
			return false
		}
		place := locator.Locate(v.Path)
		isID := place.Last().Token == r.IDKey && place.Parent().Last().InArray()
		return r.Protects(schemaAt(place), v.Path) || isID && r.NewIDs == config.ProductIDs
	})
}
