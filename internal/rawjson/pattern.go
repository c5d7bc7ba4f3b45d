package rawjson

import "slices"

// Patterns are pointers in which * stands for any one step, and ** for any number.
type Patterns []Pointer

// ParsePatterns reads each text as ParsePointer does.
func ParsePatterns(texts ...string) (patterns Patterns, err error) {
	for _, text := range texts {
		pattern, err := ParsePointer(text)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

// Match reports whether any of the patterns names this path.
func (p Patterns) Match(path Pointer) bool {
	return slices.ContainsFunc(p, func(pattern Pointer) bool { return matches(pattern, path) })
}

// MatchWithin reports whether this path is at or inside a place that any of the patterns names.
func (p Patterns) MatchWithin(path Pointer) bool {
	for steps := range len(path) + 1 {
		if p.Match(path[:steps]) {
			return true
		}
	}
	return false
}

// MatchBelow reports whether any of the patterns can name a path below this one.
func (p Patterns) MatchBelow(path Pointer) bool {
	return slices.ContainsFunc(p, func(pattern Pointer) bool {
		for i, token := range pattern {
			if i == len(path) || token == "**" {
				return true
			} else if token != "*" && token != path[i] {
				break
			}
		}
		return false
	})
}

func matches(pattern, path Pointer) bool {
	switch {
	case len(pattern) == 0:
		return len(path) == 0
	case pattern[0] == "**":
		return matches(pattern[1:], path) || len(path) > 0 && matches(pattern, path[1:])
	}
	return len(path) > 0 && (pattern[0] == "*" || pattern[0] == path[0]) && matches(pattern[1:], path[1:])
}
