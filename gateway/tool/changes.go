package tool

import (
	"encoding/json"

	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/gateway/document/redline"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// shownEdit is what app.Changes gets in a result's _meta.
type shownEdit struct {
	redline.List
	// Undo is the call that reverses the edit, if there is one.
	Undo *toolCall `json:"undo,omitempty"`
}

type toolCall struct {
	Name      string    `json:"name"`
	Arguments arguments `json:"arguments"`
}

// changesMeta returns the function that gives the _meta for a write to the named kind of document.
func (s *Surface) changesMeta(name string, kind *document.Type) func(id string, outcome document.Outcome) map[string]json.RawMessage {
	undo := s.options.Profile.Tools.Find(s.toolNames(name).Undo)
	return func(id string, outcome document.Outcome) map[string]json.RawMessage {
		shown := shownEdit{List: kind.Changes(outcome)}
		if token := rawjson.Get(string(outcome.Result), "undo"); undo != nil && token != "" {
			shown.Undo = &toolCall{undo.Name, arguments{undo.Argument("undo"): json.RawMessage("[" + token + "]")}}
			if name := idArgument(*undo, kind); name != "" {
				shown.Undo.Arguments[name] = rawjson.Marshal(id)
			}
		}
		return map[string]json.RawMessage{"resumegate/changes": rawjson.Marshal(shown)}
	}
}
