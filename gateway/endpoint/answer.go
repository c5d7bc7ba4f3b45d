package endpoint

import (
	"cmp"
	"encoding/json"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// The methods that are frequent or have large results. The gateway runs and encodes
// them itself, in the same way for the short path and the SDK.
const (
	methodCallTool     = "tools/call"
	methodListTools    = "tools/list"
	methodGetPrompt    = "prompts/get"
	methodReadResource = "resources/read"
)

// uncached holds the members that mark a result as one caller's, to be asked for again each time.
const uncached = `"ttlMs":0,"cacheScope":"private",`

// knows reports whether answer can serve a request: it is tools/list, or it names
// a tool, prompt or resource that the profile has.
func (s *server) knows(method string, p *params) bool {
	switch method {
	case methodCallTool:
		return s.surface.Tool(p.Name) != nil
	case methodGetPrompt:
		return s.prompts[p.Name] != nil && (p.Arguments == nil || rawjson.Unmarshal(p.Arguments, new(map[string]string)))
	case methodReadResource:
		return s.resource(p.URI) != nil
	}
	return method == methodListTools
}

// answer runs a request that knows accepts, and returns its JSON-RPC reply. An error is a *jsonrpc.Error.
func (s *server) answer(c *call, method string, p *params) (body []byte, err error) {
	defer func() { c.result.Err = cmp.Or(c.result.Err, err) }()
	defer s.recoverPanic(c, &err)
	switch method {
	case methodCallTool:
		return s.callTool(c, p), nil
	case methodGetPrompt:
		return s.getPrompt(c, p)
	case methodReadResource:
		return s.readResource(c, p.URI)
	}
	return s.listTools(c, p.Cursor)
}

// startReply returns a reply up to the result's own members, with room for text
// of that size. The caller appends those, and closes the result and the reply.
func (s *server) startReply(c *call, size int, meta map[string]json.RawMessage) []byte {
	out := append(c.arena.Borrow(size+size/4+256), `{"jsonrpc":"2.0","id":`...)
	if out = append(out, c.message.ID...); len(c.message.ID) == 0 {
		out = append(out, "null"...)
	}
	out = append(out, `,"result":{`...)
	if c.message.resultType() != "" {
		out = append(out, `"resultType":"complete",`...)
		all := map[string]json.RawMessage{mcp.MetaKeyServerInfo: s.info}
		maps.Copy(all, meta)
		meta = all
	}
	if len(meta) > 0 {
		out = append(append(append(out, `"_meta":`...), rawjson.Marshal(meta)...), ',')
	}
	return out
}

// encodedResult hands the SDK a result that is JSON already.
type encodedResult struct {
	mcp.ResultBase
	json []byte
}

func (r *encodedResult) MarshalJSON() ([]byte, error) { return r.json, nil }
