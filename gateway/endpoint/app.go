package endpoint

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/resumegate/resumegate/gateway/app"
)

// appLink is the member "ui" of a tool's _meta.
type appLink struct {
	ResourceURI string `json:"resourceUri"`
}

// addApp serves an App as a resource, to any caller: it holds nothing of theirs.
// Hosts find it through its tools, so resources/list leaves it out.
func addApp(sdk *mcp.Server, a *app.App) {
	sdk.AddResource(&mcp.Resource{URI: a.URI, Name: a.Name, MIMEType: app.MIMEType}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		// An App draws its own border.
		meta := mcp.Meta{"ui": map[string]bool{"prefersBorder": false}}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: a.HTML(), Meta: meta}}}, nil
	})
}

// showsNoApps reports whether the request lists its client's capabilities, and Apps are not among them.
// Before 2026-07-28 only initialize lists them, and the gateway keeps no session, so those clients may show Apps.
func (m *message) showsNoApps() bool {
	return m.meta.Capabilities != nil && m.meta.Capabilities.Extensions[app.Extension] == nil
}
