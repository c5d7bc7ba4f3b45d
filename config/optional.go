package config

import "slices"

// dropUnbacked removes the optional tools that the profile cannot back, and
// then the optional scopes that nothing needs.
func (p *Profile) dropUnbacked() {
	p.Tools = slices.DeleteFunc(p.Tools, func(t Tool) bool { return t.Optional && !p.backs(t) })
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
	switch {
	case document == nil:
		return tool.CallsREST() || tool.Request != nil || tool.Document()+tool.Text != ""
	case tool.Diff != "":
		return !document.PerUser()
	case tool.List+tool.Search != "":
		return document.List != nil || document.PerUser()
	case tool.View != "":
		return document.PDF != ""
	case tool.Schema != "":
		return document.Schema.Ref != ""
	}
	return tool.Read != "" || document.Writable()
}
