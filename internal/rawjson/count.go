package rawjson

import "strings"

// MoreValuesThan reports whether compact JSON is made of more than limit values,
// at all levels. Most work on JSON costs by the value, and a megabyte has room
// for half a million. It is quick for a value that is far below the limit.
func MoreValuesThan(value string, limit int) bool {
	// Each value but the outermost follows a comma or an opening bracket.
	if len(value) < 2*limit || strings.Count(value, ",")+strings.Count(value, "[")+strings.Count(value, "{") < limit {
		return false
	}
	count := 1
	for i := 0; i < len(value)-1 && count <= limit; i++ {
		switch value[i] {
		case '"':
			for i++; i < len(value) && value[i] != '"'; i++ {
				if value[i] == '\\' {
					i++
				}
			}
		case ',', '[', '{':
			if next := value[i+1]; next != ']' && next != '}' {
				count++
			}
		}
	}
	return count > limit
}
