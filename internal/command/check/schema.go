package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

// maxUnnamed bounds the text that lists the fields which a schema leaves out.
const maxUnnamed = 2000

// schemaRoot takes any value if the document has no schema.
func (d *documentChecker) schemaRoot() schema.Node {
	if compiled, _ := d.surface.API().Schema(d.spec.Schema); compiled != nil { // The document's type was built with it.
		return compiled.Root()
	}
	return schema.Node{}
}

func (d *documentChecker) schema() outcome {
	name, ref := d.spec.Name, d.spec.Schema.Ref
	switch {
	case ref == "":
		return skip("The profile gives no schema for a %s, so patches are not validated.", name)
	case d.unread != "":
		return skip("%s", d.unread)
	}
	// A schema that requires nothing is not broken by an object that it says nothing about.
	root := d.schemaRoot()
	if root.Closed() && !slices.ContainsFunc(d.bodies, func(body string) bool { return namesAny(root, body) }) {
		for member, value := range rawjson.Children(d.bodies[0]) {
			if namesAny(root, value) {
				return fail("The schema %s names no field of what was read, but names some inside %q.", ref, member).
					fix("Write `body: %s%s` beside read in documents.%s, at %s.", d.spec.Body, rawjson.Pointer{member}, name, d.spec.At)
			}
		}
	}
	if len(d.violations) > 0 {
		return fail("What is stored does not fit the schema %s:%s", ref, listed(d.violations)).
			fix("Correct the schema, or body in documents.%s. Until then, models are taught the wrong fields and good edits may be refused.", name)
	}
	found := fmt.Sprintf("What is stored fits the schema %s.", ref)
	if unnamed := d.unnamedFields(root); len(unnamed) > 0 {
		found += "\nIt does not name these fields, so a patch can change them unchecked. Add each to the schema, or to protect or ignore:\n" +
			clip.Text(strings.Join(unnamed, ", "), maxUnnamed)
	}
	return pass("%s", found)
}

// namesAny reports whether a schema names any member of a value.
func namesAny(node schema.Node, value string) bool {
	return slices.ContainsFunc(node.Properties(), func(name string) bool { return rawjson.Get(value, name) != "" })
}

// unnamedFields returns the patterns of the stored fields that a patch may change but that the schema leaves out.
func (d *documentChecker) unnamedFields(root schema.Node) (unnamed []string) {
	protected, _ := rawjson.ParsePatterns(d.spec.Protect...) // The profile has been checked.
	var visit func(node schema.Node, path rawjson.Pointer, value string)
	visit = func(node schema.Node, path rawjson.Pointer, value string) {
		if len(path) > maxPlaceDepth || !rawjson.IsObject(value) && !rawjson.IsArray(value) || node.ReadOnly() {
			return
		}
		node = node.Resolve([]byte(value))
		if rawjson.IsArray(value) {
			for i, item := range rawjson.Members(value) {
				visit(node.Item(i), path.Below("*"), item.Value)
			}
			return
		}
		for name, member := range rawjson.Children(value) {
			switch below := path.Below(name); {
			case name == d.idKey() || protected.MatchWithin(below):
			case !node.Closed() || slices.Contains(node.Properties(), name):
				visit(node.Member(name), below, member)
			default:
				unnamed = append(unnamed, below.String())
			}
		}
	}
	for _, body := range d.bodies {
		visit(root, nil, body)
	}
	slices.Sort(unnamed)
	return slices.Compact(unnamed)
}
