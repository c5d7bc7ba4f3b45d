package survey

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

// scenario is what every product must allow: to sign in, list, read, add an
// item, edit one, remove one and undo that.
type scenario struct {
	// upstream and profile are the gateway's two settings. A profile's file is given by its path.
	upstream, profile string
	// settings are further lines of the gateway's block, and site further directives beside it.
	settings, site string
	env            []string

	// owner returns the browser of the resume's owner, able to sign in at the
	// site. stranger returns another user's, and is nil if the product has no users.
	owner, stranger func(site string) *rig.Visitor

	// id is the resume's, or "" where each user has one with no id.
	id string
	// list points to a list in the resume that has at least one item, and field
	// names a text member whose value differs in each.
	list, field string
	// item is a new item for that list, as JSON.
	item string
	// itemID names the member that holds an item's id, or is "" if items have none.
	itemID string
	// stored returns that list from the product's own API.
	stored func() gjson.Result

	// secrets, if set, returns at the end what the gateway's log and store must not hold.
	secrets func() []string
}

// start runs the gateway, and connects the owner's assistant.
func (s scenario) start(t *testing.T) (*rig.Caddy, assistant) {
	t.Helper()
	caddy := rig.New(t)
	caddy.Env = s.env
	caddy.Configure(fmt.Sprintf("mcp_gateway {$SITE}/mcp {\nupstream %s\nprofile %s\n%s\n}\n%s", s.upstream, s.profile, s.settings, s.site))
	caddy.Start()
	return caddy, connect(t, caddy.Origin+"/mcp", s.owner(caddy.Origin))
}

// run plays the scenario, and returns the Caddy and the owner's assistant for further checks.
func (s scenario) run(t *testing.T) (*rig.Caddy, assistant) {
	t.Helper()
	caddy, owner := s.start(t)
	if !slices.Contains(texts(owner.call("list_resumes", `{}`).Get("resumes"), "id"), s.id) {
		t.Fatalf("the resume %s is not listed", s.id)
	}
	s.readAsText(t, owner)
	s.edit(t, owner)
	if s.stranger != nil {
		s.keepOut(t, connect(t, caddy.Origin+"/mcp", s.stranger(caddy.Origin)))
	}
	if s.secrets != nil {
		rig.Lacks(t, allFiles(t, caddy.Dir), s.secrets()...)
	}
	return caddy, owner
}

func (s scenario) edit(t *testing.T, owner assistant) {
	t.Helper()
	want := texts(s.stored(), s.field)
	check := func(step string) {
		t.Helper()
		rig.Equal(t, step+", the product has", fmt.Sprintf("%q", texts(s.stored(), s.field)), fmt.Sprintf("%q", want))
		read := owner.call("get_resume", `{%s"paths":[%q]}`, idArgument(s.id), s.list).Get("parts").Map()[s.list]
		rig.Equal(t, step+", a read gives", fmt.Sprintf("%q", texts(read, s.field)), fmt.Sprintf("%q", want))
	}
	check("at first")

	added := owner.patch(s.id, `{"op":"add","path":"%s/-","value":%s}`, s.list, s.item)
	last := fmt.Sprint(len(want))
	want = append(want, gjson.Get(s.item, s.field).Str)
	check("after the add")
	if s.itemID != "" {
		id := s.stored().Get(last + "." + s.itemID)
		rig.Equal(t, "the new item's id", added.Get("ids").Map()[s.list+"/"+last].Raw, id.Raw)
		last = "@" + id.String()
	}

	owner.patch(s.id, `{"op":"replace","path":"%s/%s/%s","value":"Edited by an assistant"}`, s.list, last, s.field)
	want[len(want)-1] = "Edited by an assistant"
	check("after the edit")

	all := want
	removed := owner.patch(s.id, `{"op":"remove","path":"%s/0"}`, s.list)
	want = all[1:]
	check("after the remove")

	owner.call("undo_resume_edit", `{%s"undo":[%s]}`, idArgument(s.id), removed.Get("undo").Raw)
	want = all
	check("after the undo")
}

// keepOut checks that another user can neither see nor change the resume.
func (s scenario) keepOut(t *testing.T, stranger assistant) {
	t.Helper()
	before := s.stored().Raw
	read, failed := stranger.try("get_resume", `{%s}`, strings.TrimSuffix(idArgument(s.id), ","))
	rig.Lacks(t, read, texts(s.stored(), s.field)...)
	stranger.try("patch_resume", `{%s"operations":[{"op":"add","path":"%s/-","value":%s}]}`, idArgument(s.id), s.list, s.item)
	rig.Equal(t, "after a stranger's patch", s.stored().Raw, before)
	if s.id != "" {
		rig.Equal(t, "a stranger's read fails", failed, true)
		rig.Equal(t, "a stranger's list has it", slices.Contains(texts(stranger.call("list_resumes", `{}`).Get("resumes"), "id"), s.id), false)
	}
}

// texts returns one member of each item of a list.
func texts(list gjson.Result, member string) []string {
	var found []string
	for _, item := range list.Array() {
		found = append(found, item.Get(member).String())
	}
	return found
}

// allFiles joins all that Caddy has written in its folder, which is its log and its store.
func allFiles(t *testing.T, dir string) string {
	var all strings.Builder
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "Caddyfile" {
			return err
		}
		content, err := os.ReadFile(path)
		all.Write(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

// liveURL returns the origin of a real product from an environment variable, or skips the test.
func liveURL(t *testing.T, variable string) string {
	origin := os.Getenv(variable)
	if origin == "" {
		t.Skipf("opt-in: set %s to the origin of a copy of the product whose data this test may replace", variable)
	}
	return origin
}
