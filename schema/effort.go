package schema

import (
	"errors"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A validation may apply this many subschemas, and this many more for each
// value in the document.
const (
	baseSteps     = 20_000
	stepsPerValue = 100
)

var errEffort = errors.New("this would take too long to check against the schema: nest it less deeply, or shorten its text")

// check validates a decoded value. It returns nil, errEffort or a
// *jsonschema.ValidationError.
func (s *Schema) check(sub *jsonschema.Schema, value any) error {
	if s.risky {
		r := rehearsal{steps: baseSteps + stepsPerValue*count(value), patterns: maxPatternTime}
		if r.apply(sub, value); r.spent() {
			return errEffort
		}
	}
	return sub.Validate(value)
}

// rehearsal takes the steps that the validator would, until its allowance is
// spent. The validator cannot be interrupted, and its work doubles with each
// level of nesting where a schema recurses by two routes.
type rehearsal struct {
	steps    int
	patterns time.Duration
}

func (r *rehearsal) spent() bool { return r.steps < 0 || r.patterns <= 0 }

func (r *rehearsal) apply(sub *jsonschema.Schema, value any) {
	if sub == nil || r.spent() {
		return
	}
	r.steps--
	for _, list := range [][]*jsonschema.Schema{{refOf(sub), sub.Not, sub.If}, sub.AllOf, dependents(sub)} {
		for _, next := range list {
			r.apply(next, value)
		}
	}
	if sub.If != nil && !r.spent() {
		r.apply(outcome(sub, sub.If.Validate(value)), value)
	}
	for _, extension := range sub.Extensions {
		switch extension := extension.(type) {
		case *union:
			for _, c := range extension.contenders(value) {
				r.apply(extension.options[c.index], value)
			}
		case nameRule:
			members, _ := value.(map[string]any)
			for name := range members {
				r.apply(extension.names, name)
			}
		}
	}
	switch value := value.(type) {
	case string:
		r.match(sub.Pattern, value)
	case []any:
		for i, item := range value {
			r.apply(itemSchema(sub, i), item)
			r.apply(sub.Contains, item)
			r.apply(sub.UnevaluatedItems, item)
		}
	case map[string]any:
		r.members(sub, value)
	}
}

func (r *rehearsal) members(sub *jsonschema.Schema, members map[string]any) {
	for name, member := range members {
		for pattern := range sub.PatternProperties {
			r.match(pattern, name)
		}
		if r.spent() {
			return
		}
		for _, next := range memberSchemas(sub, name) {
			r.apply(next, member)
		}
		r.apply(sub.UnevaluatedProperties, member)
	}
}

func (r *rehearsal) match(pattern jsonschema.Regexp, text string) {
	if backtracks(pattern) && !r.spent() {
		start := time.Now()
		pattern.MatchString(text)
		r.patterns -= time.Since(start)
	}
}

// count returns how many values a decoded value is made of.
func count(value any) int {
	total := 1
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			total += count(item)
		}
	case map[string]any:
		for _, member := range value {
			total += count(member)
		}
	}
	return total
}
