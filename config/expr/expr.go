// Package expr runs the jq expressions of a profile.
package expr

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/itchyny/gojq"

	"github.com/resumegate/resumegate/internal/clip"
)

// timeout bounds one run of an expression.
const timeout = time.Second

// Vars are the values of an expression's variables. Each is null where it does not apply.
type Vars struct {
	// Args ($args) are the tool's arguments.
	Args any
	// Steps ($steps) holds the replies of a tool's named steps.
	Steps any
	// Request ($request) is the arguments of the call whose reply is the input.
	Request any
	// Headers ($headers) and Claims ($claims) are those of a login's reply, and of the JWT in it.
	Headers, Claims any
	// Document ($document) is what a warning rule reads of the document, and Path ($path) the place of its input.
	Document, Path any
	// Origin ($origin) is the public site, such as https://resumes.example.com.
	Origin string
}

// Expr is a compiled jq expression.
type Expr struct {
	text string
	code *gojq.Code
	// timeout, if set, replaces the usual one.
	timeout time.Duration
}

// Parse compiles a jq expression that includes no module. It cannot read the environment or files.
func Parse(text string) (*Expr, error) { return ParseWith(text, nil) }

// ParseWith is Parse for an expression that may include modules.
func ParseWith(text string, modules Modules) (*Expr, error) {
	query, err := gojq.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the jq expression does not parse: %w", err)
	}
	code, err := gojq.Compile(query, gojq.WithModuleLoader(modules), slugFunction, gojq.WithVariables([]string{"$args", "$steps", "$request", "$origin", "$headers", "$claims", "$document", "$path"}))
	if err != nil {
		return nil, fmt.Errorf("the jq expression does not compile: %w", err)
	}
	return &Expr{text: text, code: code}, nil
}

// Within returns the same expression with another limit on the time of one run.
func (e *Expr) Within(timeout time.Duration) *Expr {
	other := *e
	other.timeout = timeout
	return &other
}

// String returns the expression as it was written.
func (e *Expr) String() string { return e.text }

// excerpt is the start of the expression, for errors.
func (e *Expr) excerpt() string { return clip.Text(e.text, 80) }

// Run returns the expression's first output, or nil if it has none. The input
// is a value as Decode gives it.
func (e *Expr) Run(ctx context.Context, input any, vars Vars) (any, error) {
	timeout := cmp.Or(e.timeout, timeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	value, _ := e.code.RunWithContext(ctx, input, vars.Args, vars.Steps, vars.Request, vars.Origin, vars.Headers, vars.Claims, vars.Document, vars.Path).Next()
	err, failed := value.(error)
	if !failed {
		return value, nil
	}
	if raised, ok := errors.AsType[gojq.ValueError](err); ok {
		if message, ok := raised.Value().(string); ok {
			return nil, Raised(message)
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("a jq expression of the profile ran longer than %s", timeout)
	}
	// jq's own message quotes the data, which may be a key or resume text.
	return nil, fmt.Errorf("the profile's jq expression `%s` does not fit the data it was given", e.excerpt())
}

// Raised is a message that an expression gave to jq's error function.
type Raised string

func (r Raised) Error() string { return string(r) }

// JSON is Run with the output encoded.
func (e *Expr) JSON(ctx context.Context, input any, vars Vars) (json.RawMessage, error) {
	value, err := e.Run(ctx, input, vars)
	if err != nil {
		return nil, err
	}
	return gojq.Marshal(value)
}

// Text is Run for a string or a number. Null and false give "".
func (e *Expr) Text(ctx context.Context, input any, vars Vars) (string, error) {
	value, err := e.Run(ctx, input, vars)
	if err != nil || value == nil || value == false {
		return "", err
	}
	if text, ok := value.(string); ok {
		return text, nil
	}
	if kind := gojq.TypeOf(value); kind != "number" {
		return "", fmt.Errorf("the profile's jq expression `%s` gave %s where text is needed", e.excerpt(), kind)
	}
	digits, err := gojq.Marshal(value)
	return string(digits), err
}

// UserID is Text for a user's id. It gives "" for "null" too, which is what tostring
// makes of a missing id: all who have none would otherwise be one user.
func (e *Expr) UserID(ctx context.Context, input any, vars Vars) (string, error) {
	id, err := e.Text(ctx, input, vars)
	if id == "null" {
		return "", err
	}
	return id, err
}

// Holds is Run for a condition: all but null and false is true.
func (e *Expr) Holds(ctx context.Context, input any, vars Vars) (bool, error) {
	value, err := e.Run(ctx, input, vars)
	return value != nil && value != false, err
}

// Arguments is Run for an operation's arguments. Null gives nil.
func (e *Expr) Arguments(ctx context.Context, input any, vars Vars) (map[string]json.RawMessage, error) {
	raw, err := e.JSON(ctx, input, vars)
	if err != nil {
		return nil, err
	}
	var args map[string]json.RawMessage
	if json.Unmarshal(raw, &args) != nil {
		return nil, fmt.Errorf("the profile's jq expression `%s` must give an object of arguments", e.excerpt())
	}
	return args, nil
}

// Decode turns JSON into an expression's input. Numbers keep their digits.
// Nothing gives nil, and what is not JSON gives its text.
func Decode(raw []byte) any {
	if len(bytes.TrimSpace(raw)) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil || decoder.More() {
		return string(raw)
	}
	return value
}

// DecodeArguments turns arguments into an expression's input.
func DecodeArguments(args map[string]json.RawMessage) any {
	object := make(map[string]any, len(args))
	for name, raw := range args {
		object[name] = Decode(raw)
	}
	return object
}
