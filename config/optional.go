package config

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// kinds are the settings of which one gives a tool its kind.
var kinds = []string{"operation", "steps", "download", "list", "read", "search", "diff", "patch", "preview", "undo", "photo", "schema", "guide", "view", "text"}

// displaces reports whether an entry is a tool of another kind than the optional one
// that it inherits, and so only shares its name. An entry that sets the inherited kind
// to null does not: it keeps the rest of that tool.
func displaces(entry, inherited *yaml.Node) bool {
	hasKind := func(node *yaml.Node) func(string) bool {
		return func(kind string) bool { return member(node, kind) != nil }
	}
	if optional := member(inherited, "optional"); optional == nil || optional.Value != "true" {
		return false
	}
	i := slices.IndexFunc(kinds, hasKind(inherited))
	if i < 0 || !slices.ContainsFunc(kinds, hasKind(entry)) {
		return false
	}
	return !hasKind(entry)(kinds[i])
}

// markExpendable sets Expendable, given the merged section that the tools were decoded from.
func (l *loader) markExpendable(tools Named[Tool], section *yaml.Node) {
	for i, tool := range tools {
		entry := member(section, tool.Name)
		tools[i].Expendable = tool.Optional && l.files[member(entry, "optional")] == l.files[entry]
	}
}

// dropUnbacked removes the optional tools that the profile cannot back, and
// then the optional scopes that nothing needs.
func (p *Profile) dropUnbacked() {
	p.Tools = slices.DeleteFunc(slices.Clone(p.Tools), func(t Tool) bool { return t.Optional && !p.backs(t) })
	var needed []string
	for _, tool := range p.Tools {
		needed = append(append(needed, tool.Scope), tool.OtherScopes...)
	}
	for _, resource := range p.Resources {
		needed = append(needed, resource.Scope)
	}
	for _, prompt := range p.Prompts {
		needed = append(needed, prompt.Scope)
	}
	for _, scope := range p.Scopes {
		needed = append(needed, scope.Includes...)
	}
	p.Scopes = slices.DeleteFunc(p.Scopes, func(s Scope) bool { return s.Optional && !slices.Contains(needed, s.Name) })
}

// backs reports whether the profile gives a tool what it needs. A tool with a
// mistake in it counts as backed, so that the check reports the mistake.
func (p *Profile) backs(tool Tool) bool {
	document := p.Documents.Find(tool.Document())
	undeclared := func(scope string) bool { return scope != "" && p.Scopes.Find(scope) == nil }
	switch {
	case tool.Expendable && (undeclared(tool.Scope) || slices.ContainsFunc(tool.OtherScopes, undeclared)):
		return false
	case tool.Expendable && document == nil && tool.Document() != "":
		return false
	case document == nil:
		return tool.CallsREST() || tool.Request != nil || tool.Document()+tool.Text != ""
	case tool.Diff != "":
		return !document.PerUser()
	case tool.List+tool.Search != "":
		return document.List != nil || document.PerUser()
	case tool.View != "":
		return document.PDF != ""
	case tool.Photo != "":
		// A profile that has dropped the patch tool means the document to be read only.
		return document.Writable() && slices.ContainsFunc(p.Tools, func(other Tool) bool { return other.Patch == tool.Photo })
	case tool.Schema != "":
		return document.Schema.Ref != ""
	}
	return tool.Read != "" || document.Writable()
}
