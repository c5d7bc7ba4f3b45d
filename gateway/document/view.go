package document

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
	"github.com/resumegate/resumegate/schema/render"
)

// SchemaView returns an outline of the schema or, with a path,
// {"path", "schema", "example"} for that part. Any index, "-" or @id means an item.
func (t *Type) SchemaView(path string) (json.RawMessage, error) {
	if path == "/" {
		path = ""
	}
	pointer, err := patch.ParsePath(path)
	if err != nil {
		return nil, err
	}
	node, err := t.nodeAt(pointer)
	if err != nil {
		return nil, err
	}
	idKey, defaults := t.rules.IDKey, t.rules.Defaults.Below(pointer...)
	if len(pointer) == 0 {
		return render.Outline(node, idKey, defaults), nil
	}
	return rawjson.AppendObject(nil, text("path", path), member("schema", string(render.View(node, idKey, defaults))), member("example", string(render.Example(node, idKey, defaults)))), nil
}

// SchemaResource returns the complete JSON Schema of the part at root.
func (t *Type) SchemaResource(root rawjson.Pointer) (json.RawMessage, error) {
	node, err := t.nodeAt(root)
	if err != nil {
		return nil, err
	}
	return render.Resource(node, t.rules.IDKey), nil
}

// nodeAt follows a path through the schema alone.
func (t *Type) nodeAt(path rawjson.Pointer) (schema.Node, error) {
	if t.options.Schema == nil {
		return t.rules.Root, fmt.Errorf("There is no schema for a %s. Read one, and follow its shape.", t.options.Name)
	}
	node, err := t.rules.Root.Follow(path)
	if fault, ok := errors.AsType[*schema.PathError](err); ok && len(fault.Reached) == 0 {
		err = fmt.Errorf("A %s %s", t.options.Name, fault.Fault)
	}
	return node, err
}
