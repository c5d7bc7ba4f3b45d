package endpoint

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/resumegate/resumegate/gateway/app"
	"github.com/resumegate/resumegate/gateway/respond"
)

// serverCard describes the whole surface to those who cannot connect to list
// it, such as directories (SEP-1649).
type serverCard struct {
	Version           string                  `json:"version"`
	ProtocolVersion   string                  `json:"protocolVersion"`
	ServerInfo        *mcp.Implementation     `json:"serverInfo"`
	Transport         cardTransport           `json:"transport"`
	Capabilities      *mcp.ServerCapabilities `json:"capabilities"`
	Authentication    cardAuthentication      `json:"authentication"`
	Instructions      string                  `json:"instructions,omitempty"`
	Tools             []json.RawMessage       `json:"tools"`
	Prompts           []*mcp.Prompt           `json:"prompts,omitempty"`
	Resources         []*mcp.Resource         `json:"resources,omitempty"`
	ResourceTemplates []*mcp.ResourceTemplate `json:"resourceTemplates,omitempty"`
}

type cardTransport struct {
	Type     string `json:"type"`
	Endpoint string `json:"endpoint"`
}

type cardAuthentication struct {
	Required bool     `json:"required"`
	Schemes  []string `json:"schemes"`
}

// newCard returns a card that has no tools, prompts or resources yet.
func newCard(options Options) serverCard {
	card := serverCard{
		Version: "1.0", ProtocolVersion: modernVersion,
		ServerInfo: &mcp.Implementation{Name: cmp.Or(options.Profile.Name, "resumegate"), Title: options.Profile.Title, Version: Version()},
		Transport:  cardTransport{Type: "streamable-http", Endpoint: options.Resource.URL.String()},
		// listChanged is not advertised, since it would have clients hold a stream open.
		Capabilities: &mcp.ServerCapabilities{
			Tools: &mcp.ToolCapabilities{}, Prompts: &mcp.PromptCapabilities{},
			Resources: &mcp.ResourceCapabilities{}, Completions: &mcp.CompletionCapabilities{},
			Extensions: map[string]any{app.Extension: struct{}{}},
		},
		Authentication: cardAuthentication{Required: true, Schemes: []string{"bearer"}},
		Instructions:   strings.TrimSpace(options.Profile.Instructions),
	}
	if options.Resource.Issuer != "" {
		card.Authentication.Schemes = append(card.Authentication.Schemes, "oauth2")
	}
	if options.AccountPage != "" {
		advice := "If a tool is missing or refused for lack of a permission, the user can grant it, or make a key that has it, at " + options.AccountPage + "."
		card.Instructions = strings.TrimSpace(card.Instructions + "\n\n" + advice)
	}
	return card
}

// ServeCard serves the server card.
func (e *Endpoint) ServeCard(w http.ResponseWriter, r *http.Request) {
	if _, err := e.options.API(r.Context()); err != nil {
		e.refuse(&call{}, err).write(w)
		return
	}
	respond.Public(w, r, e.server.Load().card)
}
