package sample

import (
	"bytes"
	"errors"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// validator checks JSON against a schema of the contract.
type validator func(text []byte) error

// validatorOf compiles the schema on first use, so that starting up stays quick.
func validatorOf(schema shorthand) validator {
	compiled := sync.OnceValue(func() *jsonschema.Schema {
		source := must(encode(object{"$ref": "#/$defs/root", "$defs": object{"root": schema}, "components": object{"schemas": contract.Schemas}}))
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("urn:sample", must(jsonschema.UnmarshalJSON(bytes.NewReader(source)))); err != nil {
			panic(err)
		}
		return compiler.MustCompile("urn:sample")
	})
	return func(text []byte) error {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			return badRequest("The body is not JSON: %v.", err)
		}
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](compiled().Validate(value)); ok {
			reasons := causes(invalid)
			return badRequest("Not valid: %s.", strings.Join(reasons[:min(len(reasons), 10)], "; "))
		}
		return nil
	}
}

func causes(err *jsonschema.ValidationError) (reasons []string) {
	if len(err.Causes) == 0 {
		return []string{err.Error()}
	}
	for _, cause := range err.Causes {
		reasons = append(reasons, causes(cause)...)
	}
	return reasons
}
