package tool

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/schema"
)

// notGiven stands in a prompt's text for an optional argument that was left out.
const notGiven = "(not given)"

// Prompt is one MCP prompt.
type Prompt struct {
	config.Prompt
	toolNames document.GuideNames
	embeds    []embed
}

// embed is a resource that a prompt sends along, and the argument that holds its id.
type embed struct {
	resource *Resource
	argument string
}

// Embedded is a resource's content within a prompt.
type Embedded struct {
	URI, MIMEType string
	Text          []byte
}

func (s *Surface) newPrompt(spec config.Prompt) (*Prompt, error) {
	p := &Prompt{Prompt: spec, toolNames: s.toolNames("")}
	p.Title, p.Description = cmp.Or(p.Title, config.DefaultTitle(p.Name)), strings.TrimSpace(p.Description)
	for _, uri := range spec.Embed {
		template, argument := config.EmbedTemplate(uri)
		i := slices.IndexFunc(s.Resources, func(r *Resource) bool { return r.URI == template })
		if i < 0 {
			return nil, s.needs("resource", template)
		}
		p.embeds = append(p.embeds, embed{s.Resources[i], argument})
	}
	return p, nil
}

// Get checks scope and arguments, and returns the prompt's text and what it embeds.
func (p *Prompt) Get(ctx context.Context, caller *auth.Caller, args map[string]string) (result Result, embedded []Embedded) {
	if !caller.Has(p.Scope) {
		return Result{Err: &MissingScope{p.Scope}}, nil
	}
	var replacements []string
	args = maps.Clone(args)
	for _, arg := range p.Args {
		if arg.Optional && schema.MeansOmitted(args[arg.Name]) {
			delete(args, arg.Name)
		}
		if args[arg.Name] == "" && !arg.Optional {
			return Result{Err: fmt.Errorf("The prompt %s needs the argument %s.", p.Name, arg.Name)}, nil
		}
		replacements = append(replacements, "{"+arg.Name+"}", cmp.Or(args[arg.Name], notGiven))
	}
	names := p.toolNames
	replacements = append(replacements, "{read}", names.Read, "{patch}", names.Patch, "{preview}", names.Preview, "{schema}", names.Schema)
	var onSuccess []func() error
	for _, e := range p.embeds {
		if e.argument != "" && args[e.argument] == "" {
			continue
		}
		uri := strings.Replace(e.resource.URI, "{id}", url.PathEscape(args[e.argument]), 1)
		var shown func() error
		if result, shown = e.resource.fetch(ctx, caller, uri); result.Err != nil {
			return result, nil
		} else if shown != nil {
			onSuccess = append(onSuccess, shown)
		}
		embedded = append(embedded, Embedded{URI: uri, MIMEType: e.resource.MIMEType, Text: result.Text})
	}
	// The documents count as seen only now that none of them has failed.
	for _, shown := range onSuccess {
		if result.Err = shown(); result.Err != nil {
			return result, nil
		}
	}
	// One pass, so that braces in what the user typed stay text.
	result.Text = []byte(strings.NewReplacer(replacements...).Replace(strings.TrimSpace(p.Text)))
	return result, embedded
}

// Complete returns the ids that may be meant for an argument of the prompt or
// resource template with that name or URI: those that start with what has been
// typed, or whose title holds it.
func (s *Surface) Complete(ctx context.Context, caller *auth.Caller, ref, argument, typed string) ([]string, error) {
	var name, scope string
	if prompt := s.options.Profile.Prompts.Find(ref); prompt != nil && prompt.Args.Find(argument) != nil {
		name, scope = prompt.Args.Find(argument).Complete, prompt.Scope
	}
	for _, resource := range s.options.Profile.Resources {
		if resource.URI == ref && argument == "id" {
			name, scope = resource.Read, cmp.Or(resource.Scope, config.ScopeRead)
		}
	}
	kind, reader := s.Documents[name], s.Tool(s.toolNames(name).Read)
	if kind == nil || s.options.Profile.Documents.Find(name).List == nil {
		return nil, nil
	}
	if scope == "" && reader != nil {
		scope = reader.Scope
	}
	if !caller.Has(scope) {
		return nil, &MissingScope{scope}
	}
	entries, err := kind.List(ctx, s.session(caller))
	var ids []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.ID, typed) || strings.Contains(strings.ToLower(entry.Title), strings.ToLower(typed)) {
			ids = append(ids, entry.ID)
		}
	}
	return ids, err
}
