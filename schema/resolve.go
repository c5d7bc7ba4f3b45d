package schema

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
)

// resolve narrows a shape to the alternatives that a value means. A type or a
// tag mostly tells, and the value is decoded only when they do not.
func (sh *shape) resolve(value gjson.Result) *shape {
	for len(sh.unions) > 0 {
		u := sh.unions[0]
		var tag gjson.Result
		if u.tag != nil && value.IsObject() {
			tag = value
			for _, token := range u.tag.path {
				tag = tag.Get(gjson.Escape(token))
			}
		}
		candidates := u.candidates(typeOfRaw(value), decode(tag), tag.Exists())
		if len(candidates) != 1 {
			break
		}
		sh = sh.with(u.options[candidates[0].index])
	}
	if len(sh.alternatives) == 0 {
		return sh
	}
	return sh.settle(decode(value))
}

// settle is resolve for a decoded value.
func (sh *shape) settle(value any) *shape {
	for _, u := range sh.unions {
		if chosen := sh.choose(u, value); chosen != nil {
			return chosen.settle(value)
		}
	}
	for _, part := range sh.parts {
		if part.If == nil {
			continue
		}
		if next := outcome(part, sh.owner.check(part.If, value)); next != nil && !sh.includes(next) {
			return sh.with(next).settle(value)
		}
	}
	return sh
}

// outcome returns the "then" or the "else", given what the "if" said.
func outcome(sub *jsonschema.Schema, condition error) *jsonschema.Schema {
	if condition == nil {
		return sub.Then
	}
	return sub.Else
}

// choose returns the shape with the option that a value means, or nil if it
// means none, or draws its members from several.
func (sh *shape) choose(u *union, value any) *shape {
	contenders := u.contenders(value)
	if len(contenders) == 0 {
		return nil
	}
	best, valid := contenders[0], 0
	if len(contenders) > 1 {
		best, valid = u.judge(contenders, func(option *jsonschema.Schema) error { return sh.owner.check(option, value) })
	}
	chosen := sh.with(u.options[best.index])
	members, _ := value.(map[string]any)
	lost := func(name string) bool {
		_, given := members[name]
		return given && !slices.Contains(chosen.names, name)
	}
	if valid > 1 && slices.ContainsFunc(sh.names, lost) {
		return nil
	}
	return chosen
}

// as narrows a shape to the option that takes a type, where only one does.
func (sh *shape) as(types typeSet) *shape {
	for _, u := range sh.unions {
		if candidates := u.candidates(types, nil, false); len(candidates) == 1 {
			return sh.with(u.options[candidates[0].index]).as(types)
		}
	}
	return sh
}
