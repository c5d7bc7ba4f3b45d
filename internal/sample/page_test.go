package sample

import (
	"strings"
	"testing"
)

func (r reply) is(t *testing.T, status int) reply {
	t.Helper()
	if r.status != status {
		t.Fatalf("got %d, want %d: %s", r.status, status, r.body)
	}
	return r
}

func (c client) post(status int, path, form string) reply {
	c.t.Helper()
	return c.with("Content-Type", "application/x-www-form-urlencoded").do("POST", path, strings.NewReader(form)).is(c.t, status)
}

// shows checks that a page has each of the texts, and returns it.
func (c client) shows(path string, texts ...string) string {
	c.t.Helper()
	page := c.do("GET", path, nil).is(c.t, 200).body
	for _, text := range texts {
		if !strings.Contains(page, text) {
			c.t.Errorf("%s does not show %q:\n%s", path, text, page)
		}
	}
	return page
}

func TestPages(t *testing.T) {
	alex, _ := seeded(t)
	browser := alex.signIn()
	browser.shows("/", "Drafts", "Next role", "/resumes/"+alex.resumeID(), "live.js")
	browser.shows("/jobs", "Platform Engineer", "66% match", "10 application credits")
	browser.shows("/submissions", "Data Engineer at Example Retail", alex.ok("listAttachments").Get("0.id").Str)
	browser.shows("/static/live.js", "refresh")
}

func TestResumePageShowsOnlyWhatIsVisibleAndHarmless(t *testing.T) {
	alex, sam := seeded(t)
	id := alex.resumeID()
	for path, value := range map[string]any{
		"/content/basics/name":         "<u>Alex",
		"/content/summary":             `<p onclick="run()"><em>Kept</em><script>run()</script><a href="javascript:run()">x</a></p>`,
		"/content/skills/1/isVisible":  false,
		"/customization/sectionsOrder": []string{"summary", "skills"},
	} {
		alex.ok("patchResume", id, replace(path, value))
	}
	page := alex.signIn().shows("/resumes/"+id, "&lt;u&gt;Alex", "<em>Kept</em>", "gRPC", "--primary: #1f5f8b", "live.js")
	for _, text := range []string{"run()", "PostgreSQL", "Example Payments"} {
		if strings.Contains(page, text) {
			t.Errorf("the page shows %q", text)
		}
	}
	sam.signIn().do("GET", "/resumes/"+id, nil).is(t, 404)
}

func TestSharePage(t *testing.T) {
	_, sam := seeded(t)
	id, stranger := sam.resumeID(), sam.with(keyHeader, "")
	stranger.do("GET", sam.ok("getResume", id).Get("sharePath").Str, nil).is(t, 404)
	shared := sam.ok("updateResume", id, `{"isPublic":true,"slug":"sam"}`)
	if strings.Contains(stranger.shows(shared.Get("sharePath").Str, "Sam Sample"), "Dear hiring team") {
		t.Error("the cover letter is public")
	}
	sam.ok("getResumeStatistics", id).has(t, "[isPublic,views]", "[true,1]")
	sam.ok("getResume", id).has(t, "updatedAt", shared.Get("updatedAt").Raw)
}
