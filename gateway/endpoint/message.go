package endpoint

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/http/httpguts"

	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	versionHeader = "Mcp-Protocol-Version"
	methodHeader  = "Mcp-Method"
	nameHeader    = "Mcp-Name"

	typeJSON = "application/json"

	// batchVersion is the only revision that has batches.
	batchVersion = "2025-03-26"
	// modernVersion has no handshake: each request says who sends it.
	modernVersion = "2026-07-28"
)

// versions are the revisions served, newest first.
var versions = []string{modernVersion, "2025-11-25", "2025-06-18", batchVersion}

// message is a JSON-RPC message, as far as the gateway reads it. No decision on
// access rests on it: each tool, prompt and resource checks its own scope.
type message struct {
	envelope
	params params
	meta   meta
	// wellTyped means that every member above has the JSON type that it should.
	wellTyped bool
	// header is the request's, with the MCP headers corrected where need be.
	header http.Header
}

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
	Cursor         string          `json:"cursor"`
	Version        string          `json:"protocolVersion"`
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

// decode reads a message. It fails only for what is not a JSON object, and leaves other faults to the SDK.
func (m *message) decode(body []byte, header http.Header, strict bool) error {
	m.header, m.wellTyped = header, rawjson.Unmarshal(body, &m.envelope)
	if !m.wellTyped && !json.Valid(body) {
		return errNotJSON
	}
	if body[0] != '{' {
		// The SDK would take an array for a batch, and run all of it at once, past every limit.
		return invalid("A message is a JSON object.")
	}
	m.wellTyped = m.wellTyped && (m.Params == nil || rawjson.Unmarshal(m.Params, &m.params)) && (m.params.Meta == nil || rawjson.Unmarshal(m.params.Meta, &m.meta))
	m.correctHeader(strict)
	return nil
}

// correctHeader rewrites the MCP headers that the SDK would refuse as they came.
func (m *message) correctHeader(strict bool) {
	set := func(name, value string) {
		m.header = m.header.Clone()
		m.header.Set(name, value)
	}
	if name, encoded := decodeBase64Header(m.header.Get(nameHeader)); encoded {
		set(nameHeader, name)
	}
	switch version := m.header.Get(versionHeader); {
	case m.meta.Version != "" && m.meta.Version != version && !strict:
		// Some clients name an older revision in the header than in the body, and
		// so lack the newer revision's headers too. They are served by the body's.
		set(versionHeader, m.meta.Version)
		m.header.Set(methodHeader, cmp.Or(m.header.Get(methodHeader), m.Method))
		m.header.Set(nameHeader, cmp.Or(m.header.Get(nameHeader), m.params.Name, m.params.URI))
	case m.Method == "initialize" && version == m.params.Version && !slices.Contains(versions, version):
		// The header only repeats the client's offer, which the reply must answer
		// with a revision that is served.
		set(versionHeader, "")
	}
}

// decodeBase64Header reads the form =?base64?...?=, in which a client sends a
// name that a header cannot hold as it is. The SDK does not decode it in Mcp-Name.
func decodeBase64Header(value string) (decoded string, ok bool) {
	encoded, opens := strings.CutPrefix(value, "=?base64?")
	encoded, closes := strings.CutSuffix(encoded, "?=")
	if !opens || !closes {
		return "", false
	}
	plain, err := base64.StdEncoding.DecodeString(encoded)
	return string(plain), err == nil && len(plain) > 0
}

// resultType is the member that revisions from 2026-07-28 on want in every result.
func (m *message) resultType() string {
	if m.header.Get(versionHeader) >= modernVersion {
		return "complete"
	}
	return ""
}

// traceParent is the form of W3C Trace Context, section 3.2.
var traceParent = regexp.MustCompile(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$`)

const maxTraceValue = 2048

// traceContext returns the trace headers for the upstream, or nil. Those in the
// message describe this very call, so they win over those of the HTTP request.
func (m *message) traceContext() http.Header {
	parent, state, baggage := m.meta.TraceParent, m.meta.TraceState, m.meta.Baggage
	if parent == "" || !traceParent.MatchString(parent) {
		if parent = m.header.Get("Traceparent"); parent == "" || !traceParent.MatchString(parent) {
			return nil
		}
		state, baggage = m.header.Get("Tracestate"), m.header.Get("Baggage")
	}
	trace := http.Header{"Traceparent": {parent}}
	for name, value := range map[string]string{"Tracestate": state, "Baggage": baggage} {
		if value != "" && len(value) <= maxTraceValue && httpguts.ValidHeaderFieldValue(value) {
			trace.Set(name, value)
		}
	}
	return trace
}
