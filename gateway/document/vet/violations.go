package vet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

const (
	// maxFound bounds the value that a violation quotes.
	maxFound = 80
	// ruleUnknown is also the schema's own rule, so one key is reported once.
	ruleUnknown = "additionalProperties"
	ruleHTML    = "html"
	ruleLink    = "link"
)

// sizeRules maps each rule whose Found is a size to the direction that makes it worse.
var sizeRules = map[string]int{
	"maxItems": 1, "additionalItems": 1, "maxProperties": 1, "maxContains": 1,
	"minItems": -1, "minProperties": -1, "minContains": -1,
}

// finding is a violation, and what makes it the same one in another state of the document.
type finding struct {
	schema.Violation
	// detail tells apart findings of one rule at one place.
	detail string
	// ofValue makes another scalar at the same place another finding.
	ofValue bool
	// excess grows as a size goes further out of bounds.
	excess int
}

// NewViolations returns the violations that after has and before has not, wherever
// items have moved. before may be "". Beside the schema's own, they are keys
// that it does not name, and HTML and links that can run code.
func (r Rules) NewViolations(before, after string) []schema.Violation {
	c := changes{idKey: r.IDKey, pairs: r.Pairs}
	c.find(r.Root, nil, before, after, true)
	return r.WithoutProductsOwn(after, r.added(before, after, c))
}

// added returns the violations in the changed regions that were not there before.
// One that was there counts as new only if a size went further out of bounds.
func (r Rules) added(before, after string, c changes) []schema.Violation {
	findings := r.findings(c.after, c.keysAfter)
	if len(findings) == 0 {
		return nil
	}
	old, oldTree := map[string][]int{}, &valueTree{idKey: r.IDKey, value: before}
	for _, f := range r.findings(c.before, c.keysBefore) {
		key := oldTree.key(f)
		old[key] = append(old[key], f.excess)
	}
	var added []schema.Violation
	tree := &valueTree{idKey: r.IDKey, value: after}
	for _, f := range findings {
		key := tree.key(f)
		if i := slices.IndexFunc(old[key], func(excess int) bool { return excess >= f.excess }); i >= 0 {
			// The first takes its place, since closing the gap would move all the others.
			old[key][i] = old[key][0]
			old[key] = old[key][1:]
		} else {
			added = append(added, f.Violation)
		}
	}
	return added
}

// findings checks the regions, and adds those of keys that the schema does not itself report.
func (r Rules) findings(regions []region, keys []finding) []finding {
	var found []finding
	for _, region := range regions {
		if region.inspect {
			keys = r.inspect(keys, region.node, region.path, region.value)
		}
		if !region.validate {
			continue
		}
		for _, violation := range region.node.Validate(json.RawMessage(region.value)) {
			violation.Path = slices.Concat(region.path, violation.Path)
			f := finding{Violation: violation}
			if direction := sizeRules[f.Rule]; direction != 0 {
				size, _ := strconv.Atoi(string(f.Found))
				f.excess = direction * size
			} else if f.Rule == "limit" {
				// It stands for violations that are not listed, so any change may add one.
				f.detail = region.value
			} else {
				f.ofValue = f.Rule != ruleUnknown && f.Rule != "unevaluatedProperties"
			}
			found = append(found, f)
		}
	}
	refused := map[string]bool{}
	for _, f := range found {
		refused[f.Rule+f.Path.String()] = true
	}
	return append(found, slices.DeleteFunc(keys, func(f finding) bool { return refused[f.Rule+f.Path.String()] })...)
}

// inspect finds what a schema lets through: unknown keys, and HTML and links that can run code.
func (r Rules) inspect(found []finding, node schema.Node, path rawjson.Pointer, value string) []finding {
	if rawjson.IsString(value) && r.HTML.Match(path) {
		for _, h := range hazards(rawjson.Text(value)) {
			found = append(found, finding{detail: h.text, Violation: schema.Violation{
				Path: path, Rule: ruleHTML, Found: json.RawMessage(rawjson.Quote(clip.Text(h.text, maxFound))),
				Message: "this HTML may not hold " + h.what + `; take it out, or write "&lt;" for a "<" that is text`,
			}})
		}
	} else if rawjson.IsString(value) {
		if message := linkProblem(node, path, value); message != "" {
			found = append(found, finding{ofValue: true, Violation: schema.Violation{
				Path: path, Rule: ruleLink, Found: json.RawMessage(rawjson.Abbreviate(value, maxFound)), Message: message,
			}})
		}
	}
	if !rawjson.IsContainer(value) {
		return found
	}
	node = node.Resolve(json.RawMessage(value))
	for i, member := range children(value) {
		below := path.Below(member.Name)
		if rawjson.IsArray(value) {
			found = r.inspect(found, node.Item(i), below, member.Value)
		} else {
			found = r.inspect(checkKey(found, node, below, member.Value), node.Member(member.Name), below, member.Value)
		}
	}
	return found
}

// checkKey adds a finding if the object's schema does not name the key that path ends in.
func checkKey(found []finding, object schema.Node, path rawjson.Pointer, value string) []finding {
	name := path[len(path)-1]
	if !object.Closed() || slices.Contains(object.Properties(), name) || slices.Contains(object.Required(), name) {
		return found
	}
	message := "there is no such member; the"
	if near := schema.Nearest(name, object.Properties()); near != "" {
		message = fmt.Sprintf("there is no such member; did you mean %q? The", near)
	}
	message += " members are " + clip.Text(strings.Join(object.Properties(), ", "), 600)
	return append(found, finding{Violation: schema.Violation{Path: path, Rule: ruleUnknown, Found: json.RawMessage(rawjson.Abbreviate(value, maxFound)), Message: message}})
}

// valueTree is a value whose children are indexed on first use, so that finding
// the places of many findings costs one pass.
type valueTree struct {
	idKey, value string
	children     map[string]*valueTree
}

// key names a finding by its rule and its path from the nearest item that has an
// id, with * for the index of an item that has none. Moving items does not change it.
func (p *valueTree) key(f finding) string {
	var path rawjson.Pointer
	for _, token := range f.Path {
		inArray := rawjson.IsArray(p.value)
		p = p.child(token)
		if !inArray {
			path = append(path, token)
		} else if id := rawjson.Text(rawjson.Get(p.value, p.idKey)); id != "" {
			path = rawjson.Pointer{"@" + id}
		} else {
			path = append(path, "*")
		}
	}
	if f.ofValue && !rawjson.IsContainer(p.value) {
		f.detail = rawjson.Digest(p.value)
	}
	return f.Rule + "\x00" + path.String() + "\x00" + f.detail
}

func (p *valueTree) child(token string) *valueTree {
	if p.children == nil {
		p.children = map[string]*valueTree{}
		for _, member := range children(p.value) {
			p.children[member.Name] = &valueTree{idKey: p.idKey, value: member.Value}
		}
	}
	return cmp.Or(p.children[token], &valueTree{})
}

// children lists an object's members, or an array's items with their indices as names.
func children(value string) []rawjson.Member {
	members := rawjson.Members(value)
	for i := 0; i < len(members) && rawjson.IsArray(value); i++ {
		members[i].Name = strconv.Itoa(i)
	}
	return members
}
