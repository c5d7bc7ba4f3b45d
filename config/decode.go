package config

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/openapi"
	"github.com/resumegate/resumegate/schema"
)

// decode fills a part of a profile from its merged YAML. name is what errors
// call that part. The YAML library's own decoder would know neither the file
// of a node nor the key that was likely meant.
func (l *loader) decode(node *yaml.Node, name string, target reflect.Value) error {
	switch value := target.Addr().Interface().(type) {
	case *expr.Expr:
		return l.decodeExpr(node, name, value)
	case *Source:
		return l.decodeSource(node, name, value)
	case *Arg:
		return l.decodeArg(node, value)
	case *PromptArg:
		// The mark of a tool's optional argument means the same here.
		value.Name, value.Optional = strings.CutSuffix(value.Name, "?")
	case *LoginCall:
		if node.Kind == yaml.ScalarNode {
			return l.decode(node, name, reflect.ValueOf(&value.Operation).Elem())
		}
	case *Default:
		var err error
		if value.Value, err = openapi.NodeJSON(node); err != nil {
			return value.At.Errorf("the default for %s: %w", name, err)
		}
		return nil
	case *Field:
		return l.decode(node, name, reflect.ValueOf(&value.Pointer).Elem())
	}
	if isNull(node) {
		return nil
	}
	if short, ok := target.Addr().Interface().(interface{ shortForm() *string }); ok && node.Kind == yaml.ScalarNode {
		target = reflect.ValueOf(short.shortForm()).Elem()
	}
	switch kind := target.Kind(); {
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return l.decode(node, name, target.Elem())
	case kind == reflect.Struct:
		return l.decodeStruct(node, name, target)
	case kind == reflect.Slice && reflect.PointerTo(target.Type().Elem()).Implements(reflect.TypeFor[named]()):
		return l.decodeNamed(node, name, target)
	case kind == reflect.Slice && node.Kind == yaml.SequenceNode:
		target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
		for i, item := range node.Content {
			if err := l.decode(item, "an item of "+name, target.Index(i)); err != nil {
				return err
			}
		}
		return nil
	}
	if node.Decode(target.Addr().Interface()) != nil {
		return l.mismatch(node, name, target.Kind())
	}
	return nil
}

func (l *loader) mismatch(node *yaml.Node, name string, kind reflect.Kind) error {
	wanted := map[reflect.Kind]string{
		reflect.String: "text; put quotes around text that starts with { or [",
		reflect.Bool:   "true or false",
		reflect.Int:    "a whole number",
		reflect.Slice:  "a list",
		reflect.Map:    "a mapping of names to text",
		reflect.Struct: "a mapping",
	}
	return l.position(node).Errorf("%s must be %s", name, wanted[kind])
}

func (l *loader) decodeStruct(node *yaml.Node, name string, target reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return l.mismatch(node, name, reflect.Struct)
	}
	if placed, ok := target.Addr().Interface().(interface{ place(Position) }); ok {
		placed.place(l.position(node))
	}
	fields := map[string]reflect.Value{}
	for field, value := range target.Fields() {
		if tag := field.Tag.Get("yaml"); tag != "" && tag != "-" {
			fields[tag] = value
		}
	}
	for key, value := range pairs(node) {
		field, known := fields[key.Value]
		if !known {
			return l.position(key).Errorf("%s has no setting %q%s", name, key.Value, Suggest(key.Value, slices.Sorted(maps.Keys(fields))))
		}
		if err := l.decode(value, key.Value, field); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) decodeNamed(node *yaml.Node, name string, target reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return l.mismatch(node, name, reflect.Struct)
	}
	// An empty mapping is not the same as none: `args: {}` declares no arguments.
	target.Set(reflect.MakeSlice(target.Type(), 0, len(node.Content)/2))
	for key, value := range pairs(node) {
		item := reflect.New(target.Type().Elem())
		*item.Interface().(named).entry() = Entry{Name: key.Value, At: l.position(key)}
		if err := l.decode(value, key.Value, item.Elem()); err != nil {
			return err
		}
		target.Set(reflect.Append(target, item.Elem()))
	}
	return nil
}

func (l *loader) decodeExpr(node *yaml.Node, name string, target *expr.Expr) error {
	if node.Kind != yaml.ScalarNode {
		return l.position(node).Errorf("%s is a jq expression; put quotes around one that starts with { or [", name)
	}
	parsed, err := expr.ParseWith(node.Value, l.files[node].module)
	if err != nil {
		return l.position(node).Errorf("%s: %w", name, err)
	}
	*target = *parsed
	return nil
}

func (l *loader) decodeSource(node *yaml.Node, name string, target *Source) (err error) {
	if name == "schema" && node.Kind == yaml.MappingNode {
		*target = Source{Ref: "in the profile", At: l.position(node)}
		if target.Data, err = openapi.NodeJSON(node); err != nil {
			return target.At.Errorf("the schema: %w", err)
		}
		return nil
	}
	var ref string
	if err = l.decode(node, name, reflect.ValueOf(&ref).Elem()); err == nil {
		*target, err = l.files[node].source(ref, l.position(node))
	}
	return err
}

// checkArgSchema compiles an argument's schema alone, and then as a tool holds
// it, where a $ref starts from another root.
func checkArgSchema(raw json.RawMessage) error {
	if _, err := schema.Compile(raw); err != nil {
		return err
	}
	if _, err := schema.Compile([]byte(`{"properties":{"argument":` + string(raw) + `}}`)); err != nil {
		return errors.New("its schema cannot refer to its own parts: write each in place of its $ref")
	}
	return nil
}

func (l *loader) decodeArg(node *yaml.Node, arg *Arg) (err error) {
	arg.Name, arg.Optional = strings.CutSuffix(arg.Name, "?")
	switch {
	case isNull(node):
		arg.Schema = json.RawMessage(`{}`)
	case node.Kind == yaml.ScalarNode:
		arg.Schema, err = json.Marshal(map[string]string{"description": node.Value})
	case node.Kind == yaml.MappingNode:
		if arg.Schema, err = openapi.NodeJSON(node); err == nil {
			err = checkArgSchema(arg.Schema)
		}
	default:
		err = errors.New("give a description or a JSON Schema")
	}
	if err != nil {
		return arg.At.Errorf("the argument %q: %w", arg.Name, err)
	}
	return nil
}
