package survey

import (
	"path"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

// readAsText checks the text view, the path that a search gives for the list's first item, and the diff.
func (s scenario) readAsText(t *testing.T, owner assistant) {
	t.Helper()
	first := texts(s.stored(), s.field)[0]
	read := owner.call("get_resume", `{%s"format":"text"}`, idArgument(s.id))
	rig.Contains(t, read.Get("text").Str, first)

	at := ""
	for _, resume := range owner.call("search_resumes", `{"query":%q}`, strings.ToUpper(first)).Get("resumes").Array() {
		for found := range resume.Get("matches").Map() {
			if strings.Contains(found, "/"+path.Base(s.list)+"/") && path.Base(found) == s.field && resume.Get("id").Str == s.id {
				at = found
			}
		}
	}
	preview := owner.call("preview_resume_patch", `{%s"base":%s,"operations":[{"op":"test","path":%q,"value":%q}]}`, idArgument(s.id), read.Get("base").Raw, at, first)
	rig.Equal(t, "the version of a preview", preview.Get("version").Str, read.Get("version").Str)
	if s.id != "" {
		rig.Equal(t, "a diff with itself", owner.call("diff_resumes", `{"id":%q,"otherId":%q}`, s.id, s.id).Raw, `{"changes":[]}`)
	}
}
