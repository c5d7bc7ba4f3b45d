package products

import (
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

// slugsFollowNames makes resumes and copies, and opens the share link of each.
// open fetches a link as a stranger would, and keep has a resume deleted afterwards.
func slugsFollowNames(t *testing.T, client rig.Client, keep func(id string), open func(link string) rig.Reply) {
	original := client.Call("create_resume", `{"name":"Slug test"}`).Get("id").Str
	keep(original)
	from := `"id":"` + original + `",`
	for _, c := range []struct{ tool, arguments, want string }{
		{"create_resume", `{"name":"Jörg Müller"}`, "jörg-müller"},
		{"duplicate_resume", `{` + from + `"name":"Jo\u0308rg Mu\u0308ller"}`, "jörg-müller-2"},
		{"duplicate_resume", `{` + from + `"name":"山田　太郎 / ガイド"}`, "山田-太郎-ガイド"},
		{"duplicate_resume", `{` + from + `"name":"?! ❤️"}`, "untitled"},
		{"duplicate_resume", `{` + from + `"name":"` + strings.Repeat("é", 100) + `"}`, strings.Repeat("é", 56)},
		{"duplicate_resume", `{"id":"` + original + `"}`, "slug-test-copy"},
	} {
		id := client.Call(c.tool, c.arguments).Get("id").Str
		keep(id)
		link := client.Call("update_resume", `{"id":%q,"isPublic":true}`, id).Get("shareUrl").Str
		rig.Equal(t, c.arguments, path.Base(link), url.PathEscape(c.want))
		open(link).Want(t, http.StatusOK)
	}
	rig.Contains(t, client.Fail("update_resume", `{"id":%q,"slug":"jörg-müller"}`, original), "has this slug")
}

func TestSampleSlugsFollowNames(t *testing.T) {
	t.Parallel()
	client := deploySession(t, "standard").As(0)
	slugsFollowNames(t, client, func(string) {}, func(link string) rig.Reply { return rig.Do(t, http.MethodGet, link, "") })
}

func TestLiveReactiveResumeSlugsFollowNames(t *testing.T) {
	l := startLive(t)
	keep := func(id string) { t.Cleanup(func() { l.rest(http.MethodDelete, "/resumes/"+id) }) }
	slugsFollowNames(t, l.Client, keep, func(link string) rig.Reply {
		// The page answers 200 for any slug, and then makes this call.
		return rig.Do(t, http.MethodGet, l.api+"/resumes"+strings.TrimPrefix(link, strings.TrimSuffix(l.URL, "/mcp")), "")
	})
}
