// Package clip shortens text that goes into a message, a log line or a record.
package clip

import "unicode/utf8"

// Text returns text whole if it has at most limit bytes. Otherwise it returns
// as many whole characters as fit in the limit, followed by "…".
func Text(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// Tail is Text for the end of a text: what does not fit is cut from its start.
func Tail(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	start := len(text) - limit
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return "…" + text[start:]
}
