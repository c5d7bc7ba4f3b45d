package survey

import (
	"fmt"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

// readAsText checks the text view, the path that a search gives for the list's first item, and the diff.
func (s scenario) readAsText(t *testing.T, owner assistant) {
	t.Helper()
	first := texts(s.stored(), s.field)[0]
	read := owner.call("get_resume", `{%s"format":"text"}`, idArgument(s.id))
	rig.Contains(t, read.Get("text").Str, s.list+"/", first)

	path := ""
	for _, resume := range owner.call("search_resumes", `{"query":%q}`, strings.ToUpper(first)).Get("resumes").Array() {
		for found := range resume.Get("matches").Map() {
			if strings.HasPrefix(found, s.list+"/") && strings.HasSuffix(found, "/"+s.field) && resume.Get("id").Str == s.id {
				path = found
			}
		}
	}
	preview := owner.call("preview_resume_patch", `{%s"base":%s,"operations":[{"op":"test","path":%q,"value":%q}]}`, idArgument(s.id), read.Get("base").Raw, path, first)
	rig.Equal(t, "the version of a preview", preview.Get("version").Str, read.Get("version").Str)
	if s.id != "" {
		rig.Equal(t, "a diff with itself", owner.call("diff_resumes", fmt.Sprintf(`{"id":%q,"otherId":%[1]q}`, s.id)).Raw, `{"changes":[]}`)
	}
}
