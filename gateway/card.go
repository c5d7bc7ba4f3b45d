package gateway

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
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

func (s *service) finishCard(card serverCard, tools []json.RawMessage) json.RawMessage {
	card.Version, card.ProtocolVersion, card.Instructions = "1.0", modernVersion, s.instructions()
	card.Transport = cardTransport{Type: "streamable-http", Endpoint: s.options.URL.String()}
	card.Authentication = cardAuthentication{Required: true, Schemes: []string{"bearer"}}
	if s.resource.Issuer != "" {
		card.Authentication.Schemes = append(card.Authentication.Schemes, "oauth2")
	}
	card.Tools = append([]json.RawMessage{}, tools...)
	return marshal(card)
}
