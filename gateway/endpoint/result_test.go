package endpoint

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/internal/rawjson"
)

func TestTheSDKReadsEveryPartOfAResult(t *testing.T) {
	result := tool.Result{
		Text: []byte(`{"pages":1}`), Structured: true,
		Images: []tool.Image{{MIMEType: "image/jpeg", Data: []byte{0xff, 0xd8, 0}}},
		Meta:   map[string]json.RawMessage{"example.com/note": json.RawMessage(`"hi"`)},
	}
	for version, wantInfo := range map[string]bool{"2025-11-25": false, modernVersion: true} {
		reply := newTestServer(t).toolReply(&call{message: message{header: http.Header{versionHeader: {version}}}}, &result)
		encoded := []byte(rawjson.Get(string(reply), "result"))
		var got mcp.CallToolResult
		if err := json.Unmarshal(encoded, &got); err != nil || len(got.Content) != 2 {
			t.Fatalf("%s: %v", encoded, err)
		}
		text, image := got.Content[0].(*mcp.TextContent), got.Content[1].(*mcp.ImageContent)
		if text.Text != `{"pages":1}` || image.MIMEType != "image/jpeg" || string(image.Data) != "\xff\xd8\x00" || got.StructuredContent == nil ||
			got.Meta["example.com/note"] != "hi" || (got.Meta[mcp.MetaKeyServerInfo] != nil) != wantInfo {
			t.Errorf("%s: got %s", version, encoded)
		}
	}
}
