package warning

import (
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// The bounds of a report.
const (
	maxEntries = 10
	maxPaths   = 16
	maxTexts   = 3
	maxText    = 60
	maxPath    = 200
)

// entry is all the findings that have one message.
type entry struct {
	Paths []string `json:"paths,omitempty"`
	// More counts the paths that are left out.
	More    int      `json:"more,omitempty"`
	Found   []string `json:"found,omitempty"`
	Message string   `json:"message"`
}

// Report folds findings into a JSON array with an entry for each message, or returns "" if there are none.
// show gives a path as the caller should see it.
func Report(findings []Finding, show func(rawjson.Pointer) rawjson.Pointer) string {
	var entries []entry
	var last []rawjson.Pointer // Each entry's latest path. The findings of one value come together.
	for _, finding := range findings {
		message := strings.TrimSpace(finding.message)
		i := slices.IndexFunc(entries, func(e entry) bool { return e.Message == message })
		if i < 0 && len(entries) == maxEntries {
			entries = append(entries, entry{Message: "There are more warnings than these."})
			break
		} else if i < 0 {
			i, entries, last = len(entries), append(entries, entry{Message: message}), append(last, nil)
		}
		e := &entries[i]
		if text := clip.Text(finding.text, maxText); text != "" && len(e.Found) < maxTexts && !slices.Contains(e.Found, text) {
			e.Found = append(e.Found, text)
		}
		switch {
		case last[i] != nil && slices.Equal(last[i], finding.Path), finding.Path == nil:
		case len(e.Paths) < maxPaths:
			e.Paths = append(e.Paths, clip.Text(show(finding.Path).String(), maxPath))
		default:
			e.More++
		}
		last[i] = finding.Path
	}
	if entries == nil {
		return ""
	}
	return string(rawjson.Marshal(entries))
}
