package gateway

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/http/httpguts"

	"github.com/resumegate/resumegate/gateway/upstream"
)

const (
	versionHeader = "Mcp-Protocol-Version"
	methodHeader  = "Mcp-Method"
	nameHeader    = "Mcp-Name"

	batchVersion = "2025-03-26"
	// modernVersion has no handshake: each request says who sends it.
	modernVersion = "2026-07-28"
)

// versions are the revisions served, newest first.
var versions = []string{modernVersion, "2025-11-25", "2025-06-18", batchVersion}

// envelope is a JSON-RPC message, as far as the gateway reads it. No decision
// on access rests on it: each tool, prompt and resource checks its own scope.
type envelope struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   json.RawMessage `json:"error"`
}

type params struct {
	Name           string          `json:"name"`
	URI            string          `json:"uri"`
	Arguments      json.RawMessage `json:"arguments"`
	Meta           json.RawMessage `json:"_meta"`
	InputResponses json.RawMessage `json:"inputResponses"`
	RequestState   json.RawMessage `json:"requestState"`
}

type meta struct {
	Version      string                  `json:"io.modelcontextprotocol/protocolVersion"`
	Client       *mcp.Implementation     `json:"io.modelcontextprotocol/clientInfo"`
	Capabilities *mcp.ClientCapabilities `json:"io.modelcontextprotocol/clientCapabilities"`
	TraceParent  string                  `json:"traceparent"`
	TraceState   string                  `json:"tracestate"`
	Baggage      string                  `json:"baggage"`
}

// parse reads a message's envelope, and reports whether it is a JSON object at all.
func (x *exchange) parse(message []byte) bool {
	x.plain = unmarshal(message, &x.envelope)
	if !x.plain && !json.Valid(message) {
		x.envelope.ID, x.refusal = nil, invalid(jsonrpc.CodeParseError, "The request's body is not JSON.")
		return false
	}
	if message[0] != '{' {
		// The SDK would take a list for a batch, and run it all at once on this one exchange.
		x.refusal = invalid(jsonrpc.CodeInvalidRequest, "A message is a JSON object.")
		return false
	}
	x.plain = x.plain && unmarshal(x.envelope.Params, &x.params) && (x.params.Meta == nil || unmarshal(x.params.Meta, &x.meta))
	x.header = x.request.Header
	if x.meta.Version != "" && x.meta.Version != x.header.Get(versionHeader) && !x.gateway.options.Strict {
		x.followBodyVersion()
	}
	if trace := x.traceContext(); trace != nil {
		x.ctx = upstream.WithHeader(x.ctx, trace)
	}
	return true
}

// followBodyVersion serves a client whose header names an older revision than
// its body does, and which so lacks the newer one's headers too.
func (x *exchange) followBodyVersion() {
	x.header = x.header.Clone()
	x.header.Set(versionHeader, x.meta.Version)
	x.header.Set(methodHeader, cmp.Or(x.header.Get(methodHeader), x.envelope.Method))
	x.header.Set(nameHeader, cmp.Or(x.header.Get(nameHeader), x.params.Name, x.params.URI))
}

// traceParent is the form of W3C Trace Context, section 3.2.
var traceParent = regexp.MustCompile(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$`)

const maxTraceValue = 2048

// traceContext returns the trace headers for the upstream, or nil. The body's
// describe this very call, so they win over those of the HTTP request.
func (x *exchange) traceContext() http.Header {
	parent, state, baggage := x.meta.TraceParent, x.meta.TraceState, x.meta.Baggage
	if parent == "" || !traceParent.MatchString(parent) {
		if parent = x.header.Get("Traceparent"); parent == "" || !traceParent.MatchString(parent) {
			return nil
		}
		state, baggage = x.header.Get("Tracestate"), x.header.Get("Baggage")
	}
	trace := http.Header{"Traceparent": {parent}}
	for name, value := range map[string]string{"Tracestate": state, "Baggage": baggage} {
		if value != "" && len(value) <= maxTraceValue && httpguts.ValidHeaderFieldValue(value) {
			trace.Set(name, value)
		}
	}
	return trace
}
