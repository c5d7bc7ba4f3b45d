package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// member returns the shape of an object's member.
func (sh *shape) member(name string) *shape {
	if known := sh.members()[name]; known != nil {
		return known
	}
	return sh.findMember(name)
}

// item returns the shape of an array's item.
func (sh *shape) item(index int) *shape {
	if sh == anything {
		return anything
	}
	return sh.items()[min(index, sh.prefix)]
}

// rest returns the shape of the items after an array's prefix.
func (sh *shape) rest() *shape { return sh.item(sh.prefix) }

func (sh *shape) properties(find func(name string) *shape) map[string]*shape {
	found := make(map[string]*shape, len(sh.names))
	for _, name := range sh.names {
		found[name] = find(name)
	}
	return found
}

// certain returns what holds for a member whichever alternative applies.
func (sh *shape) certain(name string) *shape {
	var roots []*jsonschema.Schema
	for _, part := range sh.parts {
		roots = merge(roots, memberSchemas(part, name)...)
	}
	return sh.owner.all(roots...)
}

func (sh *shape) findMember(name string) *shape {
	if found := sh.certain(name); found != anything {
		return found
	}
	// Alternatives that name the member say more than those that tolerate it.
	named := slices.Contains(sh.names, name)
	return sh.either(func(a *shape) *shape {
		if named && !slices.Contains(a.names, name) {
			return anything
		}
		return a.member(name)
	})
}

func (sh *shape) findItems() []*shape {
	items := make([]*shape, sh.prefix+1)
	for i := range items {
		var roots []*jsonschema.Schema
		for _, part := range sh.parts {
			roots = merge(roots, present(itemSchema(part, i))...)
		}
		if items[i] = sh.owner.all(roots...); items[i] == anything {
			items[i] = sh.either(func(a *shape) *shape { return a.item(i) })
		}
	}
	return items
}

// either returns the union of a child's shapes under each alternative, for when
// no value tells which applies. Each option is labelled with its alternative.
func (sh *shape) either(child func(*shape) *shape) *shape {
	var (
		u     = &union{derived: true}
		texts []string
	)
	offer := func(option *shape, label string) {
		text := strings.Join(each(option.parts, func(part *jsonschema.Schema) string {
			return cmp.Or(sh.owner.source(part).Raw, part.Location)
		}), "")
		if i := slices.Index(texts, text); i >= 0 {
			u.labels[i] = merge(u.labels[i], label)
			return
		}
		texts = append(texts, text)
		u.options, u.shapes, u.labels = append(u.options, option.rules), append(u.shapes, option), append(u.labels, []string{label})
	}
	for _, a := range sh.alternatives {
		options := []*shape{child(a.shape)}
		if inner := options[0].unions; len(inner) > 0 && inner[0].derived {
			options = inner[0].shapes // nested ones would grow without end in a schema that recurses
		}
		for _, option := range options {
			if option == anything {
				continue
			}
			if a.union == nil {
				offer(option, "")
				continue
			}
			u.by = a.union.by
			for _, label := range a.union.labels[a.index] {
				offer(option, label)
			}
		}
	}
	switch len(u.shapes) {
	case 0:
		return anything
	case 1:
		return u.shapes[0]
	}
	return sh.owner.intern("either", u.options, func() *shape {
		u.findTag()
		sub := sh.owner.fresh()
		sub.Extensions = []jsonschema.SchemaExt{u}
		return sh.owner.build([]*jsonschema.Schema{sub})
	})
}

// extra returns the shape of the values in a map, whose keys the schema leaves free.
func (sh *shape) extra() *shape {
	for _, part := range sh.parts {
		if sub := asSchema(part.AdditionalProperties); sub != nil && !forbids(sub) {
			return sh.owner.all(sub)
		}
	}
	return anything
}
