package history

import (
	"bytes"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// maxStates bounds a user's pairs of credential and document.
const maxStates = 200

var newline = []byte("\n")

// index is one user's record. Its first line is the counts, in JSON. Each further line is
// a key and then a State in JSON, with the least recently changed first. All keys have one
// length, so no separator follows them. A call decodes only its own state and the oldest.
type index struct {
	counts
	// states has the lines after the first, each with the line feed before it.
	states []byte
}

type counts struct {
	// Baselines and Undos count the slots that each ring has used.
	Baselines int `json:"baselines"`
	Undos     int `json:"undos"`
	// LostUntil is when the last state that was dropped for want of room would have expired, in Unix seconds.
	LostUntil int64 `json:"lost_until,omitempty"`
}

// parseIndex returns an index that refers to record. A user with no record has an empty one.
func parseIndex(record []byte) (x index) {
	first, _, _ := bytes.Cut(record, newline)
	rawjson.Unmarshal(first, &x.counts)
	x.states = record[len(first):]
	return x
}

// cut returns the JSON of the state that has this key, if there is one, and the lines on each side of it.
func (x *index) cut(key string) (before, state, after []byte) {
	before, rest, _ := bytes.Cut(x.states, []byte("\n"+key))
	state, _, _ = bytes.Cut(rest, newline)
	return before, state, rest[len(state):]
}

// state returns the state that has this key, or the zero State.
func (x *index) state(key string) (state State) {
	_, text, _ := x.cut(key)
	rawjson.Unmarshal(text, &state)
	return state
}

// appendWith appends the stored form, with this state in place of any that had its key.
// It leaves out the oldest others if they have expired, or if there is no room for them.
func (x *index) appendWith(out []byte, key string, state State, now int64) []byte {
	before, _, after := x.cut(key)
	if len(before) == 0 {
		before, after = after, nil
	}
	for count := bytes.Count(before, newline) + bytes.Count(after, newline) + 1; len(before) > 0; count-- {
		line, _, _ := bytes.Cut(before[1:], newline)
		var oldest State
		if rawjson.Unmarshal(line[len(key):], &oldest); oldest.Expires > now {
			if count <= maxStates {
				break
			}
			x.LostUntil = max(x.LostUntil, oldest.Expires)
		}
		before = before[1+len(line):]
	}
	out = append(append(append(out, rawjson.Marshal(x.counts)...), before...), after...)
	return append(append(append(out, '\n'), key...), rawjson.Marshal(state)...)
}
