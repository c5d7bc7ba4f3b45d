package config

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

// Names that every client takes.
var (
	toolName     = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	argumentName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
	placeholder  = regexp.MustCompile(`\{([^{}]*)\}`)
)

// uriText is what both a URI and a template may hold (RFC 6570, section 2.1).
var uriText = regexp.MustCompile(`^([\w!#$&()*+,./:;=?@\[\]~-]|%[[:xdigit:]]{2})+$`)

// oneOf checks that exactly one of the settings, given as names and values, is set.
func (c *checker) oneOf(namesAndValues ...string) {
	var all, given []string
	for pair := range slices.Chunk(namesAndValues, 2) {
		all = append(all, pair[0])
		if pair[1] != "" {
			given = append(given, pair[0])
		}
	}
	c.must(len(given) > 0, "give it one of %s", strings.Join(all, ", "))
	c.must(len(given) < 2, "it has both %s; keep one (null drops one that is inherited)", strings.Join(given, " and "))
}

func (c *checker) tool(tool Tool) {
	c.about(tool.At, "the tool "+tool.Name)
	c.must(toolName.MatchString(tool.Name), "a name is at most 64 letters, digits, _ and -")
	c.scope(tool.Scope)
	for _, scope := range tool.OtherScopes {
		c.scope(scope)
	}
	steps := ""
	if len(tool.Steps) > 0 && tool.Download == "" {
		steps = "given"
	}
	c.oneOf("operation", tool.Operation, "steps", steps, "download", tool.Download, "list", tool.List, "read", tool.Read, "search", tool.Search, "diff", tool.Diff,
		"patch", tool.Patch, "preview", tool.Preview, "undo", tool.Undo, "photo", tool.Photo, "schema", tool.Schema, "guide", tool.Guide, "view", tool.View, "text", tool.Text)
	c.upload(tool)
	c.must(tool.After == nil || tool.Patch != "", "after is for a patch tool")
	for _, step := range tool.After {
		c.call("after", step.Operation, step.Request, append(tool.Args.Names(), "id")...)
	}
	if tool.CallsREST() {
		c.restTool(tool)
		return
	}
	c.must(tool.Prepare == nil, "prepare is for REST calls")
	c.must((tool.Args == nil || tool.Patch != "") && tool.Request == nil && tool.Result == nil && tool.Next == nil && tool.Writes+tool.Replaces == "" && tool.Validate == nil,
		"args, request, result, next, writes, replaces and validate are for REST calls; a document tool has rename")
	document := c.documentNamed(tool.Document())
	if document == nil {
		return
	}
	c.must(tool.Patch == "" || document.Writable(), "the document %s has no write", document.Name)
	c.must(tool.Diff == "" || !document.PerUser(), "each user has one %s, so there is no other to compare it with", document.Name)
	c.must(tool.List+tool.Search == "" || document.List != nil || document.PerUser(), "the document %s has no list", document.Name)
	if tool.View != "" {
		c.pdf(document)
	}
	c.must(tool.Schema == "" || document.Schema.Ref != "", "the document %s has no schema", document.Name)
	c.must(tool.Parts == nil || tool.Patch+tool.Preview != "", "parts is for patch and preview")
	own, taken := tool.OwnArguments(), append(tool.Parts.Names(), tool.Args.Names()...)
	for from := range tool.Rename {
		c.must(slices.Contains(own, from), "rename: it has no argument %q%s", from, Suggest(from, own))
	}
	for _, from := range own {
		name := tool.Argument(from)
		c.must(name != "" || !slices.Contains([]string{"id", "otherId", "query", "operations", "base", "undo"}, from), "rename: it cannot do without %s", from)
		if name != "" {
			c.must(argumentName.MatchString(name) && !slices.Contains(taken, name), "%q is taken, or is no name for an argument", name)
			taken = append(taken, name)
		}
	}
	for _, part := range tool.Parts {
		c.oneOf("patch", part.Patch, "set", part.Set)
		c.pointer("the part "+part.Name, part.Patch+part.Set)
	}
}

func (c *checker) restTool(tool Tool) {
	// The tool has the arguments that it declares, or else those of its operations.
	hasID := tool.Args.Find("id") != nil
	for _, step := range tool.Calls() {
		operation := c.operation("operation", step.Operation)
		switch {
		case tool.Args == nil:
			hasID = hasID || operation == nil || slices.ContainsFunc(operation.Arguments(), func(a openapi.Argument) bool { return a.Name == "id" })
		case step.Request == nil:
			c.pathFilled(operation, tool.Args.Names(), "add it to args, or give a request")
		}
	}
	c.must(tool.Writes == "" || hasID || c.profile.Documents.Find(tool.Writes).PerUser(), "writes needs an argument named id, which holds the document's id: declare it in args")
	c.must(len(tool.Steps) == 0 || tool.Request == nil || tool.Download != "", "with steps, each step has its own request")
	c.must(tool.Rename == nil && tool.Parts == nil, "rename and parts are for document tools; a REST call has args and request")
	for i, arg := range tool.Args {
		c.must(tool.Args[:i].Find(arg.Name) == nil, "the argument %s is given twice", arg.Name)
		c.must(argumentName.MatchString(arg.Name), "%q is no name for an argument: use letters, digits, _, . and -", arg.Name)
	}
	c.must(tool.Replaces == "" || hasID || c.profile.Documents.Find(tool.Replaces).PerUser(), "replaces needs an argument named id, which holds the document's id: declare it in args")
	c.documentNamed(tool.Writes)
	c.documentNamed(tool.Replaces)
	for name, document := range tool.Validate {
		c.must(tool.Args == nil || tool.Args.Find(name) != nil, "validate: it has no argument %q%s", name, Suggest(name, tool.Args.Names()))
		c.documentNamed(document)
	}
}

func (c *checker) resource(resource Resource) {
	c.about(resource.At, "the resource "+resource.Name)
	c.scope(resource.Scope)
	c.oneOf("read", resource.Read, "schema", resource.Schema, "guide", resource.Guide, "text", resource.Text)
	document := c.documentNamed(resource.Document())
	c.must(resource.Schema == "" || document == nil || document.Schema.Ref != "", "the document %s has no schema", resource.Schema)
	c.pointer("path", resource.Path)
	if resource.Schema != "" && resource.Path != "" && document != nil {
		c.schemaPath(document.Schema, resource.Path)
	}
	fixed := resource.URI
	if resource.Read != "" {
		c.must(strings.Count(fixed, "{id}") == 1 || document.PerUser(), "uri needs {id} once, as in resume://{id}")
		fixed = strings.Replace(fixed, "{id}", "1", 1)
	}
	uri, err := url.Parse(fixed)
	c.must(err == nil && uri.Scheme != "" && uriText.MatchString(fixed), "uri must be a URI with a scheme, with any space or quote percent-encoded, and only a read has {id} in it")
	c.must(resource.Name != "", "give it a name")
	first := c.profile.Resources[slices.IndexFunc(c.profile.Resources, func(other Resource) bool { return other.URI == resource.URI })]
	c.must(first.Name == resource.Name, "the resource %s has the same uri", first.Name)
}

// schemaPath checks that a schema file describes the part at a path.
func (c *checker) schemaPath(source Source, path string) {
	compiled := c.schemaFile(source)
	if compiled == nil {
		return
	}
	tokens, _ := rawjson.ParsePointer(path) // The caller reports a path that does not parse.
	_, err := compiled.Root().Follow(tokens)
	c.must(err == nil, "path: %v", err)
}

func (c *checker) prompt(prompt Prompt) {
	c.about(prompt.At, "the prompt "+prompt.Name)
	c.must(toolName.MatchString(prompt.Name), "a name is at most 64 letters, digits, _ and -")
	c.scope(prompt.Scope)
	c.must(prompt.Text != "", "give it a text")
	for _, arg := range prompt.Args {
		document := c.documentNamed(arg.Complete)
		c.must(document == nil || document.List != nil, "the document %s has no list to complete %s from", arg.Complete, arg.Name)
	}
	var uris []string
	for _, resource := range c.profile.Resources {
		uris = append(uris, resource.URI)
	}
	for _, uri := range prompt.Embed {
		template, arg := EmbedTemplate(uri)
		c.must(slices.Contains(uris, template), "embed: no resource has the URI %q%s", uri, Suggest(uri, uris))
		c.must(arg == "" || prompt.Args.Find(arg) != nil, "embed: it has no argument %q%s", arg, Suggest(arg, prompt.Args.Names()))
	}
}

// EmbedTemplate splits a URI that a prompt embeds into the URI of its resource
// and the argument, if any, that stands for the resource's {id}.
func EmbedTemplate(uri string) (template, arg string) {
	if match := placeholder.FindStringSubmatch(uri); match != nil {
		arg = match[1]
	}
	return placeholder.ReplaceAllString(uri, "{id}"), arg
}
