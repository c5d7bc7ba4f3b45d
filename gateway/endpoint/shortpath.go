package endpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// shortPath answers a request from the message as we have decoded it. Through
// the SDK, a small call takes about five times the CPU.
func (s *server) shortPath(c *call) reply {
	m := &c.message
	body, err := s.answer(c, m.Method, &m.params)
	status := http.StatusOK
	if failure, failed := errors.AsType[*jsonrpc.Error](err); failed {
		if body = errorBody(m.ID, failure); failure.Code == jsonrpc.CodeInvalidParams && m.resultType() != "" {
			status = http.StatusBadRequest // 2026-07-28 asks for this.
		}
	}
	return reply{status: status, body: body, wait: c.upstreamWait()}
}

// isPlain reports whether a message is a well-formed request that answer knows.
// Anything unusual, and so every error in the protocol, is left to the SDK.
func (s *server) isPlain(m *message) bool {
	p := &m.params
	if !m.wellTyped || m.Version != "2.0" || !isPlainID(m.ID) || m.Result != nil || m.Error != nil ||
		p.InputResponses != nil || p.RequestState != nil || !s.knows(m.Method, p) {
		return false
	}
	if label := m.header.Get("Content-Type"); label != typeJSON && !strings.EqualFold(label, typeJSON+"; charset=utf-8") {
		return false
	}
	version := m.header.Get(versionHeader)
	if version != modernVersion {
		return m.meta.Version == "" && (version == "" || slices.Contains(versions, version))
	}
	return m.meta.Version == version && m.meta.Capabilities != nil && !bytes.Contains(p.Meta, []byte("null")) &&
		m.header.Get(methodHeader) == m.Method && m.header.Get(nameHeader) == m.name()
}

// name is what a request's Mcp-Name header must hold.
func (m *message) name() string {
	switch m.Method {
	case methodListTools:
		return ""
	case methodReadResource:
		return m.params.URI
	}
	return m.params.Name
}

// isPlainID reports whether an id is a string, or an integer that the SDK would not round.
func isPlainID(id json.RawMessage) bool {
	if len(id) > 0 && id[0] == '"' {
		return true
	}
	return len(id) > 0 && len(id) <= 15 && !slices.ContainsFunc(id, func(c byte) bool { return c < '0' || c > '9' })
}
