package endpoint

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/yosida95/uritemplate/v3"

	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// maxCompletions is the specification's limit for one reply.
const maxCompletions = 100

// addPrompts has the SDK list the prompts. They need no handler there, since answer serves them.
func (s *server) addPrompts(sdk *mcp.Server, card *serverCard) {
	for _, prompt := range s.surface.Prompts {
		listed := &mcp.Prompt{Name: prompt.Name, Title: prompt.Title, Description: prompt.Description}
		for _, arg := range prompt.Args {
			listed.Arguments = append(listed.Arguments, &mcp.PromptArgument{Name: arg.Name, Description: arg.Description, Required: !arg.Optional})
		}
		s.prompts[prompt.Name], s.scopes[prompt.Name], card.Prompts = prompt, prompt.Scope, append(card.Prompts, listed)
		sdk.AddPrompt(listed, nil)
	}
}

func (s *server) getPrompt(c *call, p *params) ([]byte, error) {
	prompt := s.prompts[p.Name]
	var arguments map[string]string
	rawjson.Unmarshal(p.Arguments, &arguments) // They may be absent.
	var embedded []tool.Embedded
	c.name = prompt.Name
	if c.result, embedded = prompt.Get(rawjson.WithArena(c.ctx, c.arena), c.caller, arguments); c.result.Err != nil {
		return nil, protocolError(c.result.Err)
	}
	size := len(c.result.Text)
	for _, e := range embedded {
		size += len(e.Text)
	}
	out := s.startReply(c, size, nil)
	if prompt.Description != "" {
		out = append(out, `"description":`+rawjson.Quote(prompt.Description)+`,`...)
	}
	out = append(out, `"messages":[`...)
	for _, e := range embedded {
		out = append(appendContents(append(out, `{"role":"user","content":{"type":"resource","resource":`...), e), `}},`...)
	}
	out = rawjson.AppendQuoted(append(out, `{"role":"user","content":{"type":"text","text":`...), c.result.Text)
	return append(out, `}}]}}`...), nil
}

// appendContents appends MCP's TextResourceContents.
func appendContents(out []byte, e tool.Embedded) []byte {
	out = append(out, `{"uri":`+rawjson.Quote(e.URI)+`,"mimeType":`+rawjson.Quote(e.MIMEType)+`,"text":`...)
	return append(rawjson.AppendQuoted(out, e.Text), '}')
}

// addResources is to resources what addPrompts is to prompts.
func (s *server) addResources(sdk *mcp.Server, card *serverCard) {
	for _, r := range s.surface.Resources {
		if s.scopes[r.URI] = r.Scope; r.Template {
			listed := &mcp.ResourceTemplate{URITemplate: r.URI, Name: r.Name, Title: r.Title, Description: r.Description, MIMEType: r.MIMEType}
			card.ResourceTemplates = append(card.ResourceTemplates, listed)
			sdk.AddResourceTemplate(listed, nil)
			s.templates[r] = uritemplate.MustNew(r.URI).Regexp() // The profile has been checked.
		} else {
			listed := &mcp.Resource{URI: r.URI, Name: r.Name, Title: r.Title, Description: r.Description, MIMEType: r.MIMEType}
			card.Resources = append(card.Resources, listed)
			sdk.AddResource(listed, nil)
		}
	}
}

// resource returns the profile's resource that has this URI, or else a template that matches it, or nil.
func (s *server) resource(uri string) (found *tool.Resource) {
	for _, r := range s.surface.Resources {
		if !r.Template && r.URI == uri {
			return r
		} else if r.Template && (found == nil || r.URI < found.URI) && s.templates[r].MatchString(uri) {
			found = r
		}
	}
	return found
}

func (s *server) readResource(c *call, uri string) ([]byte, error) {
	r := s.resource(uri)
	c.name = r.Name
	c.result = r.Read(rawjson.WithArena(c.ctx, c.arena), c.caller, uri)
	if fault, ok := errors.AsType[*upstream.Error](c.result.Err); ok && fault.Status == http.StatusNotFound {
		return nil, mcp.ResourceNotFoundError(uri)
	} else if c.result.Err != nil {
		return nil, protocolError(c.result.Err)
	}
	out := append(s.startReply(c, len(c.result.Text), nil), uncached+`"contents":[`...)
	return append(appendContents(out, tool.Embedded{URI: uri, MIMEType: r.MIMEType, Text: c.result.Text}), "]}}"...), nil
}

func (s *server) complete(ctx context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	c, ref, argument := callOf(ctx), request.Params.Ref, request.Params.Argument
	ids, err := s.surface.Complete(c.ctx, c.caller, cmp.Or(ref.Name, ref.URI), argument.Name, argument.Value)
	if c.result.Err = err; err != nil {
		return nil, protocolError(err)
	}
	values := append([]string{}, ids[:min(len(ids), maxCompletions)]...)
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: values, Total: len(ids), HasMore: len(ids) > len(values)}}, nil
}

// protocolError words the failure of a prompt, a resource or a completion, which have no error result.
func protocolError(err error) error {
	if fault, ok := errors.AsType[*upstream.Error](err); ok && fault.Status/100 != 4 {
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}
