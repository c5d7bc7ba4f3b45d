package redline

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// maxNames is how many names say where a change is, and maxName bounds each.
	maxNames = 3
	maxName  = 60
)

// where names the last few steps to a place.
func (c *comparer) where(at place) (names []string) {
	for i, token := range at.path {
		switch item := at.items[i]; {
		case item == "" && token == "items" && i > 0: // The name before it says what they are.
		case item == "":
			names = append(names, spell(clip.Text(token, maxName)))
		case rawjson.IsObject(item):
			index, _ := strconv.Atoi(token)
			names = append(names, cmp.Or(c.title(at.path[:i+1], item), "No. "+strconv.Itoa(index+1)))
		}
	}
	if len(names) > 2 && at.items[0] == "" && at.items[1] == "" {
		names = names[1:] // The first only groups the parts that have the names a reader knows.
	}
	return names[max(0, len(names)-maxNames):]
}

// title returns the text that an item goes by: its first that has a capital or another
// script, or is an address, since names of icons and colours are not so. Failing that, its first.
func (c *comparer) title(path rawjson.Pointer, item string) (first string) {
	written := func(r rune) bool { return unicode.IsLetter(r) && (r < 'a' || r > 'z') || r == '/' || r == '@' }
	for name, value := range rawjson.Children(item) {
		if !rawjson.IsString(value) || name == c.IDKey || c.HTML.Match(path.Below(name)) || c.Ignores(path.Below(name)) {
			continue
		}
		text := clip.Text(rawjson.Text(value), maxName)
		if strings.ContainsFunc(text, written) && text[0] != '#' {
			return text
		}
		first = cmp.Or(first, text)
	}
	return first
}

// spell turns "startDate" and "start_date" into "Start date".
func spell(key string) string {
	var words []rune
	var last rune
	for _, r := range key {
		switch {
		case len(words) == 0:
			words = append(words, unicode.ToUpper(r))
		case r == '_' || r == '-':
			words = append(words, ' ')
		case unicode.IsUpper(r) && unicode.IsLower(last):
			words = append(words, ' ', unicode.ToLower(r))
		default:
			words = append(words, unicode.ToLower(r))
		}
		last = r
	}
	return string(words)
}
