package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema/internal/lists"
)

const (
	// maxReported is how many violations an error about arguments lists.
	maxReported = 20
	// maxValues is how many values a call's arguments may hold, at all levels.
	// Validation costs by the value, and a megabyte has room for half a million.
	maxValues = 100_000
	// callIDArgument is what n8n adds to the arguments of every call (n8n-io/n8n#21500).
	callIDArgument = "toolCallId"
)

var errTooManyValues = fmt.Errorf("The arguments hold more than %d values. Send less in one call.", maxValues)

// Arguments decodes a tool call's arguments and validates them against the
// whole schema. The error lists everything that is wrong, for the model.
//
// It first mends the mistakes that mend.go lists; other values keep their bytes.
// An argument that the schema does not name is refused, unless it explicitly
// allows more. n8n's toolCallId is dropped.
func (s *Schema) Arguments(raw json.RawMessage) (map[string]json.RawMessage, error) {
	given, err := argumentsObject(raw, true)
	if err != nil {
		return nil, err
	}
	if rawjson.MoreValuesThan(given, maxValues) {
		return nil, errTooManyValues
	}
	var (
		root      = s.root
		arguments = map[string]json.RawMessage{}
		decoded   = map[string]any{}
		d         = decoder{path: make(rawjson.Pointer, 0, 4)}
		omitted   []string
	)
	for name, value := range rawjson.Children(given) {
		if name == callIDArgument && !root.Declares(name) {
			continue
		}
		if !root.Declares(name) && !root.Requires(name) && !root.Open {
			if d.path = append(d.path, name); len(d.faults) < maxViolations {
				d.fault("additionalProperties", value, root.unknown("argument", name, misspelt))
			}
			decoded[name], d.path = nil, d.path[:0]
			continue
		}
		value, omit := mendArgument(root.Member(name), value, root.Requires(name))
		if omit {
			omitted = append(omitted, name) // It is decoded all the same, to notice a repeated name.
		}
		if rawjson.MoreValuesThan(value, maxValues) {
			return nil, errTooManyValues // They were inside strings.
		}
		d.member(decoded, name, value)
		arguments[name] = json.RawMessage(value)
	}
	for _, name := range omitted {
		delete(arguments, name)
		delete(decoded, name)
	}
	if violations := root.violations(decoded, d.faults); len(violations) > 0 {
		return nil, argumentsError(violations)
	}
	return arguments, nil
}

// argumentsObject returns the object of arguments, or "" if there are none. If
// mayBeQuoted is set, the object may be inside a string.
func argumentsObject(raw []byte, mayBeQuoted bool) (string, error) {
	raw = bytes.TrimSpace(raw)
	switch given := string(raw); {
	case MeansOmitted(given):
		return "", nil
	case !rawjson.Valid(raw):
		return "", fmt.Errorf("The arguments must be a JSON object, but they are not valid JSON: %s.", syntaxError(raw))
	case rawjson.IsString(given) && mayBeQuoted:
		return argumentsObject([]byte(rawjson.Text(given)), false)
	case !rawjson.IsObject(given):
		return "", fmt.Errorf("The arguments must be a JSON object with a member for each argument, not %s.", found(given))
	default:
		return given, nil
	}
}

func argumentsError(violations []Violation) error {
	lines := lists.Map(violations[:min(len(violations), maxReported)], Violation.String)
	if len(lines) == 1 {
		return errors.New("Invalid arguments: " + lines[0])
	}
	if more := len(violations) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return errors.New("Invalid arguments:\n- " + strings.Join(lines, "\n- "))
}
