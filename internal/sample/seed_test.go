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
	if len(users) != 2 || users[0].ID != before.ID || users[0].Email != before.Email {
		t.Fatalf("got %v after %v", users, before.User)
	}
	for _, user := range []User{before.User, users[0]} {
		c := keyed(t, second, user)
		c.signIn().ok("getMe")
		c.ok("listResumes").has(t, "#", "2")
		c.ok("getResume", id).has(t, "data.coverLetter", `"Kept"`)
	}
}
