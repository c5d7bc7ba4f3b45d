package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/resumegate/resumegate/schema/internal/lists"
)

// Node is a place in a schema. It sees through $ref, allOf and unions with
// null. The zero Node allows anything.
type Node struct {
	shape *Shape
	item  bool // of an array, so its id is the server's to assign
}

// Shape returns all that the schema says about the value here.
func (n Node) Shape() *Shape { return cmp.Or(n.shape, anything) }

// With returns the place once an option of its union is known to apply.
func (n Node) With(option *Shape) Node { return Node{n.Shape().With(option), n.item} }

// IsItem reports whether the place is an item of an array.
func (n Node) IsItem() bool { return n.item }

// Child returns the place of a member or item. In an array, a token that is no
// index (such as "-") means an item after any prefixItems. The parent's value
// picks a union's branch; with nil, the child allows what any branch that names
// it does. Where the schema is silent the result is the zero Node.
func (n Node) Child(token string, parent json.RawMessage) Node {
	if n = n.Resolve(parent); !n.Shape().holdsItems(token, parent) {
		return n.Member(token)
	}
	index, err := strconv.Atoi(token)
	if err != nil || index < 0 {
		index = n.Shape().Prefix
	}
	return n.Item(index)
}

// Member is Child for an object's member, where n has been resolved. A loop over
// members uses it, since Child would look at the whole object for each.
func (n Node) Member(name string) Node { return nodeOf(n.Shape().Member(name), false) }

// Item is to an array what Member is to an object.
func (n Node) Item(index int) Node { return nodeOf(n.Shape().Item(index), true) }

func nodeOf(sh *Shape, item bool) Node {
	if sh == anything {
		return Node{}
	}
	return Node{sh, item}
}

func (sh *Shape) holdsItems(token string, parent json.RawMessage) bool {
	if parent = bytes.TrimSpace(parent); len(parent) > 0 && (parent[0] == '[' || parent[0] == '{') {
		return parent[0] == '['
	}
	return sh.Types.Has(TypeArray) && sh.members()[token] == nil && (sh.Prefix > 0 || sh.Rest() != anything)
}

// Resolve returns the branch of a union, or of if/then/else, that this value
// means, even if the value has mistakes. Where no branch can be told, as with an
// unknown discriminator, it returns n.
func (n Node) Resolve(value json.RawMessage) Node {
	if len(n.Shape().alternatives) > 0 && len(value) > 0 {
		n.shape = n.shape.Resolve(string(bytes.TrimSpace(value)))
	}
	return n
}

// Properties returns the names that the schema gives to an object's members, in
// its own order; for an unresolved union, those of every branch. The caller
// must not change the slice.
func (n Node) Properties() []string { return slices.Clip(n.Shape().Names) }

// Required returns the members that an object must have; for an unresolved
// union, in every branch. The caller must not change the slice.
func (n Node) Required() []string { return slices.Clip(n.Shape().Required) }

// Types returns the names of the JSON types allowed here, or nil if all are.
func (n Node) Types() []string {
	if n.Shape().Types == TypeAny {
		return nil
	}
	return lists.Map(n.Shape().Types.Split(), TypeSet.Name)
}

// Default returns the schema's default, or nil if it has none.
func (n Node) Default() json.RawMessage {
	if n.Shape().Default == "" {
		return nil
	}
	return json.RawMessage(n.Shape().Default)
}

// ReadOnly reports whether the value is the product's to set.
func (n Node) ReadOnly() bool { return n.Shape().readOnly }

// Format returns the schema's format, or "".
func (n Node) Format() string { return n.Shape().Format }

// Closed reports whether the schema lists properties and does not explicitly
// allow more, by additionalProperties or patternProperties.
func (n Node) Closed() bool { return len(n.Shape().Names) > 0 && !n.Shape().Open }

// Local reports whether a change inside one child can be validated at that
// child alone. Adding or removing a child still needs the node itself.
func (n Node) Local() bool { return n.Shape().local }

// AllowsLength reports whether a Local array may have this many items, all under one
// schema. Adding, removing or moving an item then needs only that item validated.
func (n Node) AllowsLength(length int) bool {
	sh := n.Shape()
	return sh.Prefix == 0 && len(sh.Unions) == 0 && sh.Types&TypeArray != 0 && !slices.ContainsFunc(sh.parts, func(part *jsonschema.Schema) bool {
		return part.MinItems != nil && length < *part.MinItems || part.MaxItems != nil && length > *part.MaxItems
	})
}
