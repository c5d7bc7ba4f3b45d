package openapi

import (
	"encoding/json"
	"testing"
)

// replySchema is the schema of an operation's reply, or nil if it has none that can be used.
func replySchema(o *Operation) json.RawMessage {
	schema, err := standalone(o.Reply())
	if err != nil || o.Reply().IsZero() {
		return nil
	}
	return schema
}

func TestReplies(t *testing.T) {
	for _, c := range []struct {
		replies, output string
		file            bool
	}{
		{"204: {}", "", false},
		{"200: {content: {text/plain: {schema: {type: string}}}}", "", false},
		{"200: {content: {application/xml: {}}}", "", false},
		{"200: {content: {application/pdf: {}}}, 404: {content: {application/json: {schema: {}}}}", "", true},
		{"200: {content: {'*/*': {schema: {type: string, format: binary}}}}", "", true},
		{"200: {content: {'*/*': {schema: {type: array}}}}", `{"type":"array"}`, false},
		{"200: {content: {application/pdf: {}, application/json: {schema: {type: object}}}}", `{"type":"object"}`, false},
		{"204: {}, 2XX: {content: {application/hal+json: {schema: {type: object}}}}", `{"type":"object"}`, false},
		{"default: {content: {application/json: {schema: {type: object}}}}", `{"type":"object"}`, false},
		{"200: {content: {application/json: {schema: {anyOf: [{not: {}}, {not: {}}]}}}}", "", false},
	} {
		if o := only(t, "get /r", "{responses: {"+c.replies+"}}"); string(replySchema(o)) != c.output || o.ReturnsFile != c.file {
			t.Errorf("%s: got %s, file %v", c.replies, replySchema(o), o.ReturnsFile)
		}
	}
}
