package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
)

// shape is all that a schema says about one value, gathered from behind $ref,
// allOf and nullable unions. It never changes, and its children are worked out
// once, when first asked for.
type shape struct {
	owner *Schema
	roots []*jsonschema.Schema // the subschemas that it combines
	rules *jsonschema.Schema   // validates against all of roots
	parts []*jsonschema.Schema // roots, and all that they bring with them

	unions       []*union      // those with no option among parts
	alternatives []alternative // what applies to some values only

	types    typeSet
	enum     []any    // the only values allowed, or nil
	names    []string // of properties, in the schema's order, alternatives' too
	required []string
	open     bool // explicitly allows members beyond names
	local    bool
	prefix   int // how many of an array's first items have their own schema

	readOnly bool
	format   string
	fallback string // the default, as JSON

	declared func() map[string]*shape // what parts alone say of each property
	members  func() map[string]*shape
	items    func() []*shape // the prefix, then the rest
}

// alternative is an option of a union, or with no union a conditional subschema.
type alternative struct {
	*shape
	union *union
	index int
}

// anything is the shape of a value that the schema says nothing about.
var anything = &shape{
	owner:    &Schema{},
	rules:    &jsonschema.Schema{Bool: new(true)},
	types:    typeAny,
	local:    true,
	declared: func() map[string]*shape { return nil },
	members:  func() map[string]*shape { return nil },
}

// all returns the shape of the values that satisfy every one of roots.
func (s *Schema) all(roots ...*jsonschema.Schema) *shape {
	if len(roots) == 0 {
		return anything
	}
	return s.intern("all", roots, func() *shape { return s.build(roots) })
}

// intern keeps the number of shapes finite when a schema refers to itself.
func (s *Schema) intern(how string, subs []*jsonschema.Schema, build func() *shape) *shape {
	key := []byte(how)
	for _, sub := range subs {
		key = fmt.Appendf(key, "%p", sub)
	}
	known, ok := s.shapes.Load(string(key))
	if !ok {
		known, _ = s.shapes.LoadOrStore(string(key), build())
	}
	return known.(*shape)
}

func (s *Schema) build(roots []*jsonschema.Schema) *shape {
	sh := &shape{owner: s, roots: roots, types: typeAny, local: !s.dynamic}
	if len(roots) == 1 {
		sh.rules = roots[0]
	} else {
		sh.rules = s.fresh()
		sh.rules.AllOf = roots
	}
	for _, root := range roots {
		sh.types &= s.typesOf(root)
		sh.gather(root)
	}
	sealed := false
	for _, part := range sh.parts {
		sh.absorb(part)
		sealed = sealed || forbids(asSchema(part.AdditionalProperties)) && len(part.PatternProperties) == 0
	}
	sh.absorbAlternatives()
	sh.open = sh.open && !sealed
	if sh.enum != nil && sh.types.has(typeNull) && !among(sh.enum, nil) {
		sh.enum = append(sh.enum, nil) // from a nullable union around the enum
	}
	sh.declared = sync.OnceValue(func() map[string]*shape { return sh.properties(sh.certain) })
	sh.members = sync.OnceValue(func() map[string]*shape { return sh.properties(sh.findMember) })
	sh.items = sync.OnceValue(sh.findItems)
	return sh
}

func (sh *shape) gather(sub *jsonschema.Schema) {
	if sub == nil || slices.Contains(sh.parts, sub) {
		return
	}
	sh.parts = append(sh.parts, sub)
	sh.gather(refOf(sub))
	for _, next := range sub.AllOf {
		sh.gather(next)
	}
	for _, u := range unionsOf(sub) {
		sh.gather(sh.owner.nullable(u))
	}
}

// nullable returns the one option of a union whose others allow only null.
func (s *Schema) nullable(u *union) *jsonschema.Schema {
	others := slices.DeleteFunc(slices.Clone(u.options), func(option *jsonschema.Schema) bool { return s.all(option).types&^typeNull == 0 })
	if len(others) != 1 {
		return nil
	}
	return others[0]
}

func (s *Schema) typesOf(sub *jsonschema.Schema) typeSet {
	if forbids(sub) || sub.Not != nil && sub.Not.Bool != nil && *sub.Not.Bool {
		return 0
	}
	types := typeAny
	if sub.Types != nil {
		types = typesNamed(sub.Types.ToStrings())
	}
	if values := enumOf(sub); values != nil {
		var listed typeSet
		for _, value := range values {
			listed |= typeOf(value)
		}
		types &= listed
	}
	for _, next := range present(append(slices.Clone(sub.AllOf), refOf(sub))...) {
		types &= s.all(next).types
	}
	for _, u := range unionsOf(sub) {
		var offered typeSet
		for _, option := range u.options {
			offered |= s.all(option).types
		}
		types &= offered
	}
	return types
}

func enumOf(sub *jsonschema.Schema) []any {
	switch {
	case sub.Const != nil:
		return []any{*sub.Const}
	case sub.Enum != nil:
		return slices.Clone(sub.Enum.Values)
	}
	return nil
}

func (sh *shape) absorb(part *jsonschema.Schema) {
	source := sh.owner.source(part)
	for name := range source.Get("properties").ForEach {
		if part.Properties[name.Str] != nil {
			sh.names = merge(sh.names, name.Str)
		}
	}
	sh.names = merge(sh.names, slices.Sorted(maps.Keys(part.Properties))...) // for a part with no source
	sh.required = merge(sh.required, part.Required...)
	sh.readOnly = sh.readOnly || source.Get("readOnly").Bool()
	sh.format = cmp.Or(sh.format, source.Get("format").Str)
	sh.fallback = cmp.Or(sh.fallback, source.Get("default").Raw)
	prefix, _ := itemsOf(part)
	sh.prefix = max(sh.prefix, len(prefix))

	values := enumOf(part)
	if sh.enum == nil {
		sh.enum = values
	} else if values != nil {
		sh.enum = slices.DeleteFunc(sh.enum, func(value any) bool { return !among(values, value) })
	}
	sh.open = sh.open || len(part.PatternProperties) > 0 ||
		part.AdditionalProperties != nil && !forbids(asSchema(part.AdditionalProperties)) ||
		part.UnevaluatedProperties != nil && !forbids(part.UnevaluatedProperties)

	conditional := append(present(part.Then, part.Else), dependents(part)...)
	for _, sub := range conditional {
		sh.alternatives = append(sh.alternatives, alternative{shape: sh.owner.all(sub)})
	}
	if values != nil || len(conditional) > 0 || part.UniqueItems ||
		len(present(part.Not, part.Contains, part.UnevaluatedItems, part.UnevaluatedProperties)) > 0 {
		sh.local = false
	}
	for _, u := range unionsOf(part) {
		sh.local = sh.local && sh.owner.nullable(u) != nil
		if !slices.ContainsFunc(u.options, sh.includes) {
			sh.unions = append(sh.unions, u)
		}
	}
}

func (sh *shape) includes(sub *jsonschema.Schema) bool { return slices.Contains(sh.parts, sub) }

// absorbAlternatives adds the names that any alternative knows, and the
// requirements that all of a union's options share.
func (sh *shape) absorbAlternatives() {
	for _, u := range sh.unions {
		var objects []*shape
		for i, option := range u.options {
			offered := sh.owner.all(option)
			sh.alternatives = append(sh.alternatives, alternative{offered, u, i})
			if offered.types.has(typeObject) {
				objects = append(objects, offered)
				sh.open = sh.open || len(sh.names) == 0 && len(offered.names) == 0
			}
		}
		for _, offered := range objects[:min(1, len(objects))] {
			for _, name := range offered.required {
				if !slices.ContainsFunc(objects, func(other *shape) bool { return !other.requires(name) }) {
					sh.required = merge(sh.required, name)
				}
			}
		}
	}
	for _, a := range sh.alternatives {
		sh.names = merge(sh.names, a.names...)
		sh.open = sh.open || a.open
		sh.prefix = max(sh.prefix, a.prefix)
	}
	if len(sh.names) > 0 {
		sh.names = merge(sh.names, sh.required...)
	}
}

func (sh *shape) requires(name string) bool { return slices.Contains(sh.required, name) }

// with returns the shape once sub is known to apply as well.
func (sh *shape) with(sub *jsonschema.Schema) *shape {
	return sh.owner.all(merge(slices.Clone(sh.roots), sub)...)
}

// keyword returns the first value that a part gives to a keyword.
func (sh *shape) keyword(name string) gjson.Result {
	for _, part := range sh.parts {
		if value := sh.owner.source(part).Get(name); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// values returns the only values of these types that are allowed, if they can
// be listed.
func (sh *shape) values(types typeSet) (values []any, finite bool) {
	if types &= sh.types; sh.enum != nil || types == 0 {
		return slices.DeleteFunc(slices.Clone(sh.enum), func(value any) bool { return !types.has(typeOf(value)) }), true
	}
	if types == typeNull {
		return []any{nil}, true
	}
	if len(sh.unions) == 0 {
		return nil, false
	}
	for _, option := range sh.unions[0].options {
		more, finite := sh.owner.all(option).values(types)
		if !finite {
			return nil, false
		}
		values = mergeValues(values, more)
	}
	return values, true
}

func mergeValues(values, more []any) []any {
	for _, value := range more {
		if !among(values, value) {
			values = append(values, value)
		}
	}
	return values
}

func (sh *shape) accepts(value any) bool {
	return sh.types.has(typeOf(value)) && sh.owner.check(sh.rules, value) == nil
}
