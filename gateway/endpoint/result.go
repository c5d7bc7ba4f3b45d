package endpoint

import (
	"encoding/base64"

	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// toolReply returns the JSON-RPC reply that carries a tool's result.
func (s *server) toolReply(c *call, result *tool.Result) []byte {
	out := s.startReply(c, len(result.Text), result.Meta)
	out = append(out, `"content":[{"type":"text","text":`...)
	if result.Err != nil {
		return append(rawjson.AppendQuoted(out, []byte(result.Err.Error())), `}],"isError":true}}`...)
	}
	out = append(rawjson.AppendQuoted(out, result.Text), '}')
	for _, image := range result.Images {
		out = append(out, `,{"type":"image","mimeType":`+rawjson.Quote(image.MIMEType)+`,"data":"`...)
		out = append(base64.StdEncoding.AppendEncode(out, image.Data), `"}`...)
	}
	out = append(out, ']')
	if result.Structured {
		out = append(append(out, `,"structuredContent":`...), result.Text...)
	}
	return append(out, "}}"...)
}
