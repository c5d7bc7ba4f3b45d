package tool

import (
	stdjson "encoding/json"

	"github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"
)

// encode is for values made of strings and valid JSON, which always encode.
// It leaves <, > and & as they are, since a model reads the result.
func encode[T any](value T) stdjson.RawMessage {
	raw, err := json.Append(nil, value, json.SortMapKeys)
	if err != nil {
		panic(err)
	}
	return raw
}

// text returns an argument that is a string or a number as text, and "" for one that is absent.
func text(raw stdjson.RawMessage) string {
	value := gjson.ParseBytes(raw)
	if value.Type == gjson.Number {
		return value.Raw
	}
	return value.Str
}
