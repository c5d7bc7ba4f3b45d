package endpoint

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/resumegate/resumegate/gateway/app"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/tool"
)

// listedTool is mcp.Tool with the securitySchemes that ChatGPT reads.
type listedTool struct {
	Name        string          `json:"name"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations hints           `json:"annotations"`
	security
	Meta *toolMeta `json:"_meta,omitempty"`
}

type toolMeta struct {
	// security is repeated here for clients that keep only the members they know.
	security
	UI *appLink `json:"ui,omitempty"`
}

type security struct {
	Schemes []securityScheme `json:"securitySchemes,omitempty"`
}

// hints are explicit, since directories reject a tool that leaves them out.
type hints struct {
	ReadOnly    bool `json:"readOnlyHint"`
	Destructive bool `json:"destructiveHint"`
	Idempotent  bool `json:"idempotentHint,omitempty"`
	OpenWorld   bool `json:"openWorldHint"`
}

type securityScheme struct {
	Type   string   `json:"type"`
	Scopes []string `json:"scopes"`
}

func listed(t *tool.Tool, resource *auth.Resource) listedTool {
	listed := listedTool{
		Name: t.Name, Title: t.Title, Description: t.Description, InputSchema: t.Input,
		// The specification gives idempotence a meaning only for writes.
		Annotations: hints{ReadOnly: t.ReadOnly, Destructive: t.Destructive, Idempotent: t.Idempotent && !t.ReadOnly, OpenWorld: t.OpenWorld},
	}
	if resource.Issuer != "" {
		scheme := securityScheme{Type: "oauth2", Scopes: []string{}}
		if t.Scope != "" {
			scheme.Scopes = append(scheme.Scopes, resource.ToRequest(append([]string{t.Scope}, t.OtherScopes...)...)...)
		}
		listed.Schemes = []securityScheme{scheme}
		listed.Meta = &toolMeta{security: listed.security}
	}
	if t.App != nil {
		listed.Meta = &toolMeta{listed.security, &appLink{t.App.URI}}
	}
	return listed
}

// listTools gives all tools on one page, and so no cursor is valid.
func (s *server) listTools(c *call, cursor string) ([]byte, error) {
	if cursor != "" {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "This cursor is not valid. List the tools without one."}
	}
	out, separator := append(s.startReply(c, len(s.card), nil), uncached+`"tools":[`...), ""
	for i, t := range s.surface.Tools {
		if s.options.Resource.Shows(c.caller, t.Scope) {
			out, separator = append(append(out, separator...), s.tools[i]...), ","
		}
	}
	return append(out, "]}}"...), nil
}

// keepVisible removes from a list of prompts or resources those that the caller is not shown.
func (s *server) keepVisible(caller *auth.Caller, result mcp.Result) {
	hidden := func(name string) bool { return !s.options.Resource.Shows(caller, s.scopes[name]) }
	switch list := result.(type) {
	case *mcp.ListPromptsResult:
		list.Prompts = slices.DeleteFunc(list.Prompts, func(item *mcp.Prompt) bool { return hidden(item.Name) })
	case *mcp.ListResourcesResult:
		list.Resources = slices.DeleteFunc(list.Resources, func(item *mcp.Resource) bool { return hidden(item.URI) || strings.HasPrefix(item.URI, app.Prefix) })
	case *mcp.ListResourceTemplatesResult:
		list.ResourceTemplates = slices.DeleteFunc(list.ResourceTemplates, func(item *mcp.ResourceTemplate) bool { return hidden(item.URITemplate) })
	}
}
