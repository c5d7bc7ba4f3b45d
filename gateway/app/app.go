// Package app holds the gateway's MCP Apps: pages that a chat shows in place of
// a tool's result. Each is one HTML document that loads nothing, and gets what it
// shows from the result's _meta.
package app

import (
	"embed"
	"strings"
	"sync"
)

const (
	// Extension names MCP Apps among the capabilities of a client or a server.
	Extension = "io.modelcontextprotocol/ui"
	// MIMEType is the type of an App's resource.
	MIMEType = "text/html;profile=mcp-app"
	// Prefix starts the URI of each App. Hosts keep these URIs with old chats, so they must not change.
	Prefix = "ui://resumegate/"
)

// App is one MCP App.
type App struct {
	Name, URI string
	// HTML returns the whole document.
	HTML func() string
}

var (
	// Pages shows the pages of a document's PDF, with a Download button.
	Pages = newApp("pages", "pages.js")
	// Changes shows what a patch changed, with an Undo button.
	Changes = newApp("changes", "changes.js")
)

//go:embed web
var web embed.FS

// newApp puts an App's own scripts and its style sheet into the page that all Apps share.
func newApp(name string, scripts ...string) *App {
	return &App{Name: name, URI: Prefix + name, HTML: sync.OnceValue(func() string {
		return strings.NewReplacer(
			"/* styles */", join("card.css", name+".css"),
			"/* scripts */", join("host.js", "card.js")+join(scripts...),
		).Replace(join("card.html"))
	})}
}

func join(files ...string) string {
	var all []byte
	for _, name := range files {
		content, err := web.ReadFile("web/" + name)
		if err != nil {
			panic(err) // The names are constants.
		}
		all = append(all, content...)
	}
	return string(all)
}
