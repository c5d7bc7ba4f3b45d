package schema

import (
	"regexp"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// maxPatternTime is how long backtracking patterns may take over one value.
const maxPatternTime = 250 * time.Millisecond

// backtracking is a pattern that RE2 cannot take, such as one with a lookahead.
// Its time is not linear in its input.
type backtracking struct{ *regexp2.Regexp }

// MatchString counts a time-out as no match.
func (b backtracking) MatchString(text string) bool {
	matched, err := b.Regexp.MatchString(text)
	return err == nil && matched
}

func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if linear, err := regexp.Compile(pattern); err == nil {
		return linear, nil
	}
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = maxPatternTime
	return backtracking{compiled}, nil
}

func backtracks(pattern jsonschema.Regexp) bool {
	_, ok := pattern.(backtracking)
	return ok
}
