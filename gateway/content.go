package gateway

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/upstream"
)

// maxCompletions is the specification's limit for one reply.
const maxCompletions = 100

func (p *protocol) addPrompts(server *mcp.Server, surface *tool.Surface, card *serverCard) {
	for _, prompt := range surface.Prompts {
		listed := &mcp.Prompt{Name: prompt.Name, Title: prompt.Title, Description: prompt.Description}
		for _, arg := range prompt.Args {
			listed.Arguments = append(listed.Arguments, &mcp.PromptArgument{Name: arg.Name, Description: arg.Description, Required: !arg.Optional})
		}
		p.scopes[prompt.Name], card.Prompts = prompt.Scope, append(card.Prompts, listed)
		server.AddPrompt(listed, func(ctx context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			x := exchangeOf(ctx)
			x.name = prompt.Name
			text, embedded, err := prompt.Get(x.ctx, &x.call, request.Params.Arguments)
			if err != nil {
				return nil, x.protocolError(err)
			}
			result := &mcp.GetPromptResult{Description: prompt.Description}
			for _, e := range embedded {
				content := &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: e.URI, MIMEType: e.MIMEType, Text: e.Text}}
				result.Messages = append(result.Messages, &mcp.PromptMessage{Role: "user", Content: content})
			}
			result.Messages = append(result.Messages, &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: text}})
			return result, nil
		})
	}
}

func (p *protocol) addResources(server *mcp.Server, surface *tool.Surface, card *serverCard) {
	for _, r := range surface.Resources {
		read := func(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			x := exchangeOf(ctx)
			x.name = r.Name
			text, err := r.Read(x.ctx, &x.call, request.Params.URI)
			if fault, ok := errors.AsType[*upstream.Error](err); ok && fault.Status == http.StatusNotFound {
				x.failure = err
				return nil, mcp.ResourceNotFoundError(request.Params.URI)
			}
			if err != nil {
				return nil, x.protocolError(err)
			}
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: text}}}, nil
		}
		if p.scopes[r.URI] = r.Scope; r.Template {
			listed := &mcp.ResourceTemplate{URITemplate: r.URI, Name: r.Name, Title: r.Title, Description: r.Description, MIMEType: r.MIMEType}
			card.ResourceTemplates = append(card.ResourceTemplates, listed)
			server.AddResourceTemplate(listed, read)
		} else {
			listed := &mcp.Resource{URI: r.URI, Name: r.Name, Title: r.Title, Description: r.Description, MIMEType: r.MIMEType}
			card.Resources = append(card.Resources, listed)
			server.AddResource(listed, read)
		}
	}
}

func complete(ctx context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	x, ref, argument := exchangeOf(ctx), request.Params.Ref, request.Params.Argument
	ids, err := x.service.surface.Complete(x.ctx, &x.call, cmp.Or(ref.Name, ref.URI), argument.Name, argument.Value)
	if err != nil {
		return nil, x.protocolError(err)
	}
	values := append([]string{}, ids[:min(len(ids), maxCompletions)]...)
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: values, Total: len(ids), HasMore: len(ids) > len(values)}}, nil
}

// protocolError is for prompts and resources, which have no error result.
func (x *exchange) protocolError(err error) error {
	x.failure = err
	if fault, ok := errors.AsType[*upstream.Error](err); ok && fault.Status/100 != 4 {
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}
