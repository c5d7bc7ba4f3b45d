package endpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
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
	scopes map[string]string

	// These are encoded once: the server's name and version, each tool as
	// tools/list shows it, and the server card.
	info  json.RawMessage
	tools []json.RawMessage
	card  json.RawMessage
}

// private marks a result as one caller's, to be asked for again each time.
var private = mcp.Cacheable{CacheScope: "private"}

func newServer(options Options, surface *tool.Surface) *server {
	s := &server{options: options, surface: surface, scopes: map[string]string{}, tools: []json.RawMessage{}}
	card := newCard(options)
	sdk := mcp.NewServer(card.ServerInfo, &mcp.ServerOptions{
		Instructions:              card.Instructions,
		Capabilities:              card.Capabilities,
		SupportedProtocolVersions: versions,
		CompletionHandler:         s.complete,
		GetSessionID:              func() string { return "" },
		SetCacheable:              func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { *c = private },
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

// intercept stands before each of the SDK's handlers. It serves tools itself,
// keeps lists to the caller's scopes, and contains panics.
func (s *server) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		c := callOf(ctx)
		defer s.recoverPanic(c, &err)
		switch request := request.(type) {
		case *mcp.CallToolRequest:
			err = s.callTool(c, request.Params.Name, request.Params.Arguments)
			result = &encodedResult{json: s.appendResult(nil, &c.result, &c.message)}
		case *mcp.ListToolsRequest:
			result, err = s.listTools(c, request.Params)
		default:
			if result, err = next(ctx, method, request); err == nil {
				s.keepVisible(c.caller, result)
				result = flatten(result, c.message.resultType())
			}
		}
		if err != nil {
			c.result.Err = cmp.Or(c.result.Err, err)
			return nil, err
		}
		return result, nil
	}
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
