package endpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// server is one surface as an MCP server. It is built anew when the upstream's documents change.
type server struct {
	options Options
	surface *tool.Surface
	// sdk is the MCP SDK's handler.
	sdk http.Handler
	// scopes holds the scope of each prompt by its name, and of each resource by its URI.
	scopes  map[string]string
	prompts map[string]*tool.Prompt
	// templates has the URIs that each resource template matches.
	templates map[*tool.Resource]*regexp.Regexp

	// These are encoded once: the server's name and version, each tool as
	// tools/list shows it, and the server card.
	info  json.RawMessage
	tools []json.RawMessage
	card  json.RawMessage
}

func newServer(options Options, surface *tool.Surface) *server {
	s := &server{options: options, surface: surface, scopes: map[string]string{}, tools: []json.RawMessage{}}
	s.prompts, s.templates = map[string]*tool.Prompt{}, map[*tool.Resource]*regexp.Regexp{}
	card := newCard(options)
	sdk := mcp.NewServer(card.ServerInfo, &mcp.ServerOptions{
		Instructions:              card.Instructions,
		Capabilities:              card.Capabilities,
		SupportedProtocolVersions: versions,
		CompletionHandler:         s.complete,
		GetSessionID:              func() string { return "" },
		SetCacheable:              func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { *c = mcp.Cacheable{CacheScope: "private"} },
	})
	for _, t := range surface.Tools {
		s.tools = append(s.tools, rawjson.Marshal(listed(t, options.Resource)))
		if t.App != nil {
			addApp(sdk, t.App)
		}
	}
	card.Tools = s.tools
	s.addPrompts(sdk, &card)
	s.addResources(sdk, &card)
	s.info, s.card = rawjson.Marshal(card.ServerInfo), rawjson.Marshal(card)
	sdk.AddReceivingMiddleware(s.intercept)
	s.sdk = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdk }, &mcp.StreamableHTTPOptions{
		// A tunnel delivers the public Host over loopback. Origin is checked instead.
		Stateless: true, JSONResponse: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: maxRequest,
	})
	return s
}

// intercept stands before each of the SDK's handlers. It serves what answer knows,
// keeps lists to the caller's scopes, and contains panics.
func (s *server) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		c := callOf(ctx)
		defer s.recoverPanic(c, &err)
		// The SDK's own reading of the parameters counts, since it has checked the headers against that.
		switch p := paramsOf(request); {
		case s.knows(method, &p):
			var body []byte
			body, err = s.answer(c, method, &p)
			result = &encodedResult{json: []byte(rawjson.Get(string(body), "result"))}
		case method == methodCallTool:
			err = s.unknownTool(c, p.Name)
		default:
			if result, err = next(ctx, method, request); err == nil {
				s.keepVisible(c.caller, result)
			}
		}
		if err != nil {
			c.result.Err = cmp.Or(c.result.Err, err)
			return nil, err
		}
		return result, nil
	}
}

func paramsOf(request mcp.Request) params {
	switch request := request.(type) {
	case *mcp.CallToolRequest:
		return params{Name: request.Params.Name, Arguments: request.Params.Arguments}
	case *mcp.GetPromptRequest:
		return params{Name: request.Params.Name, Arguments: rawjson.Marshal(request.Params.Arguments)}
	case *mcp.ReadResourceRequest:
		return params{URI: request.Params.URI}
	case *mcp.ListToolsRequest:
		if request.Params != nil {
			return params{Cursor: request.Params.Cursor}
		}
	}
	return params{}
}

// Version is the version of this module in the running program.
func Version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if strings.HasSuffix(module.Path, "/resumegate") && strings.HasPrefix(module.Version, "v") {
				return module.Version[1:]
			}
		}
	}
	return "0.0.0-devel"
}
