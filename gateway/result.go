package gateway

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The results here are the SDK's own, without their nested marshallers. Each of
// those would scan a resume's text once more.

type toolResult struct {
	mcp.ResultBase
	ResultType string          `json:"resultType,omitempty"`
	Content    [1]content      `json:"content"`
	Structured json.RawMessage `json:"structuredContent,omitempty"`
	IsError    bool            `json:"isError,omitempty"`
}

type promptResult struct {
	mcp.ResultBase
	ResultType  string          `json:"resultType,omitempty"`
	Description string          `json:"description,omitempty"`
	Messages    []promptMessage `json:"messages"`
}

type promptMessage struct {
	Role    mcp.Role `json:"role"`
	Content content  `json:"content"`
}

type resourceResult struct {
	mcp.ResultBase
	mcp.Cacheable
	ResultType string                  `json:"resultType,omitempty"`
	Contents   []*mcp.ResourceContents `json:"contents"`
}

// content is a text, or an embedded resource.
type content struct {
	Type     string                `json:"type"`
	Text     *string               `json:"text,omitempty"`
	Resource *mcp.ResourceContents `json:"resource,omitempty"`
}

// resultType is what revisions from 2026-07-28 want on a result.
func (x *exchange) resultType() string {
	if x.header.Get(versionHeader) >= modernVersion {
		return "complete"
	}
	return ""
}

// toolResult is callTool for the SDK.
func (x *exchange) toolResult(name string, arguments json.RawMessage) (*toolResult, error) {
	a, err := x.callTool(name, arguments)
	result := &toolResult{ResultType: x.resultType(), Content: [1]content{{Type: "text", Text: new(string(a.text))}}, IsError: a.failed}
	if a.structured {
		result.Structured = a.text
	}
	return result, err
}

// flatten returns the twin of a result of the SDK's that may hold a resume, and any other as it is.
func (x *exchange) flatten(result mcp.Result) mcp.Result {
	switch result := result.(type) {
	case *mcp.ReadResourceResult:
		return &resourceResult{Cacheable: result.Cacheable, ResultType: x.resultType(), Contents: result.Contents}
	case *mcp.GetPromptResult:
		flat := &promptResult{ResultType: x.resultType(), Description: result.Description}
		for _, message := range result.Messages {
			switch held := message.Content.(type) {
			case *mcp.TextContent:
				flat.Messages = append(flat.Messages, promptMessage{message.Role, content{Type: "text", Text: &held.Text}})
			case *mcp.EmbeddedResource:
				flat.Messages = append(flat.Messages, promptMessage{message.Role, content{Type: "resource", Resource: held.Resource}})
			}
		}
		return flat
	}
	return result
}
