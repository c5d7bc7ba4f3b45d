package openapi

import (
	"encoding/json"
	"slices"
)

// input writes the schema of the operation's arguments.
func (o *Operation) input() (json.RawMessage, error) {
	b := newBundle(true)
	b.out = append(b.out, `{"type":"object","properties":{`...)
	var required, withBody []string
	for i, argument := range o.arguments {
		if slices.ContainsFunc(o.arguments[:i], func(a Argument) bool { return a.Name == argument.Name }) {
			continue // a variable that a template uses twice
		}
		b.out = appendKey(b.out, argument.Name)
		b.argument(argument, o.body)
		switch {
		case argument.Required && argument.In == InBody && !o.bodyRequired:
			withBody = append(withBody, argument.Name)
		case argument.Required:
			required = append(required, argument.Name)
		}
	}
	b.out = appendNames(append(b.out, '}'), "required", required)
	if len(withBody) > 0 {
		// An optional body is sent as soon as any member is given.
		b.out = append(appendKey(b.out, "dependentRequired"), '{')
		for _, argument := range o.arguments {
			if argument.In == InBody {
				b.out = appendNames(b.out, argument.Name, slices.DeleteFunc(slices.Clone(withBody), func(name string) bool { return name == argument.Name }))
			}
		}
		b.out = append(b.out, '}')
	}
	// A part of the body that cannot be read may hide members.
	for _, part := range o.body.parts() {
		if _, err := part.resolve(); err != nil {
			return nil, err
		}
	}
	b.out = append(b.out, '}')
	return b.finish()
}

func (b *bundle) argument(argument Argument, body Shape) {
	shape := argument.Shape
	switch {
	case !shape.IsZero():
	case argument.In == InPath:
		shape = Shape{raw: `{"type":["string","integer"]}`}
	case argument.In != AsBody:
		shape = Shape{raw: `{"type":["string","number","boolean"]}`}
	}
	list := b.unwrapped(shape, argument.Description)
	if argument.In == InBody && list.get("allOf") == "" {
		// Each part of an allOf may say something about the same member.
		var others []Shape
		for _, part := range body.parts() {
			if other := part.child("properties").child(argument.Key); !other.IsZero() && other.raw != shape.raw {
				others = append(others, other)
			}
		}
		if len(others) > 0 {
			b.object(shape, list, nil)
			b.out = append(appendKey(b.out[:len(b.out)-1], "allOf"), '[')
			for _, other := range others {
				b.out = appendComma(b.out)
				b.schema(other, nil)
			}
			b.out = append(b.out, "]}"...)
			return
		}
	}
	b.object(shape, list, nil)
}
