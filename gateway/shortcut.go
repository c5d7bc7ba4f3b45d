package gateway

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// shortCut answers a plainly well-formed tools/call from the envelope, with the
// function that the SDK would call, and reports whether it did. The SDK's route
// costs several times as much. Anything unusual, and every protocol error, is
// left to it.
func (x *exchange) shortCut() bool {
	if !x.plainToolCall() {
		return false
	}
	result, err := x.callTool(x.params.Name, x.params.Arguments)
	reply := callReply{Version: "2.0", ID: x.envelope.ID, Result: result}
	if err != nil {
		reply.Error = errInternal
	} else if result.ResultType != "" {
		result.Meta = mcp.Meta{mcp.MetaKeyServerInfo: x.service.protocol.serverInfo}
	}
	x.status, x.body = http.StatusOK, marshal(reply)
	return true
}

type callReply struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  *toolResult     `json:"result,omitempty"`
	Error   *jsonrpc.Error  `json:"error,omitempty"`
}

func (x *exchange) plainToolCall() bool {
	e, p := &x.envelope, &x.params
	if !x.plain || e.Version != "2.0" || e.Method != "tools/call" || !plainID(e.ID) || e.Result != nil || e.Error != nil ||
		p.InputResponses != nil || p.RequestState != nil || x.service.surface.Tool(p.Name) == nil {
		return false
	}
	if label := x.header.Get("Content-Type"); label != typeJSON[0] && !strings.EqualFold(label, "application/json; charset=utf-8") {
		return false
	}
	version := x.header.Get(versionHeader)
	if version != modernVersion {
		return x.meta.Version == "" && (version == "" || slices.Contains(versions, version))
	}
	return x.meta.Version == version && x.meta.Capabilities != nil && !bytes.Contains(p.Meta, []byte("null")) &&
		x.header.Get(methodHeader) == e.Method && x.header.Get(nameHeader) == p.Name
}

// plainID reports whether an id is a string, or an integer that the SDK would not round.
func plainID(id json.RawMessage) bool {
	if len(id) > 0 && id[0] == '"' {
		return true
	}
	return len(id) > 0 && len(id) <= 15 && !slices.ContainsFunc(id, func(c byte) bool { return c < '0' || c > '9' })
}
