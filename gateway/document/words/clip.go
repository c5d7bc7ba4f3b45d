package words

import (
	"strings"

	"github.com/resumegate/resumegate/internal/clip"
)

// First is clip.Text, and ends with a whole word if there is one.
func First(text string, limit int) string {
	if len(text) > limit {
		if space := strings.LastIndexByte(text[:limit+1], ' '); space > 0 {
			limit = space
		}
	}
	return clip.Text(text, limit)
}

// Last is First from the end.
func Last(text string, limit int) string {
	start := len(text) - limit
	if start <= 0 {
		return text
	}
	if space := strings.IndexByte(text[start-1:len(text)-1], ' '); space >= 0 {
		start += space
	}
	return clip.Tail(text, len(text)-start)
}
