package sample

import "testing"

func TestSeedingAgainKeepsUsersAndData(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	before := keyed(t, first, must(first.Seed())[0])
	id := before.resumeID()
	before.ok("patchResume", id, replace("/coverLetter", "Kept"))
	first.Close()

	second := open(t, dir)
	users := must(second.Seed())
	if len(users) != 2 || users[0] != before.User {
		t.Fatalf("got %v after %v", users, before.User)
	}
	c := keyed(t, second, users[0])
	c.ok("listResumes").has(t, "#", "2")
	c.ok("getResume", id).has(t, "data.coverLetter", `"Kept"`)
	browser := c.signIn()
	deletions := keyDeletion.FindAllString(browser.shows("/keys"), -1)
	if len(deletions) != 1 {
		t.Fatalf("there are %d keys after a restart, want 1", len(deletions))
	}
	browser.post(303, deletions[0], "")
	keyed(t, second, must(second.Seed())[0]).ok("getMe")
}
