package sample

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestKeysAreMadeOnlyInASession(t *testing.T) {
	alex, sam := seeded(t)
	browser := alex.signIn()
	browser.ok("getMe").has(t, "email", `"alex@example.com"`)
	browser.refused("401 UNAUTHORIZED", "listResumes")

	const named = `{"name":"Assistant"}`
	alex.refused("403 FORBIDDEN", "createKey", named)
	browser.with(keyHeader, alex.Key).refused("403 FORBIDDEN", "createKey", named)
	browser.with("Origin", "https://other.example.org").refused("403 FORBIDDEN", "createKey", named)
	browser.with("Sec-Fetch-Site", "same-site").refused("403 FORBIDDEN", "createKey", named)
	made := browser.with("Origin", "https://public.example.org").with("X-Forwarded-Host", "public.example.org").ok("createKey", named)

	id, minted := made.Get("id").Str, alex.with(keyHeader, made.Get("key").Str)
	minted.ok("getMe").has(t, "id", `"`+alex.ID+`"`)
	alex.refused("403 FORBIDDEN", "deleteKey", id)
	sam.signIn().refused("404 NOT_FOUND", "deleteKey", id)
	minted.ok("deleteKey", id)
	minted.refused("401 UNAUTHORIZED", "getMe")
	alex.ok("getMe")
}

func TestSecretsAreStoredHashed(t *testing.T) {
	dir := t.TempDir()
	p := open(t, dir)
	user, err := p.AddUser("new@example.com")
	if err != nil || !strings.HasPrefix(user.Key, keyPrefix) {
		t.Fatal(user, err)
	}
	_, session, _ := strings.Cut(keyed(t, p, user).signIn().header.Get("Cookie"), "=")
	if _, err := p.AddUser("NEW@example.com"); err == nil {
		t.Error("an address was registered twice")
	}
	p.Close()
	stored := must(os.ReadFile(filepath.Join(dir, "sample.db")))
	if !bytes.Contains(stored, []byte(user.Email)) {
		t.Fatal("the file does not hold the user")
	}
	for _, secret := range []string{user.Key, user.Password, session} {
		if bytes.Contains(stored, []byte(secret)) {
			t.Errorf("the file holds the secret %q", secret)
		}
	}
}

func TestAnotherUsersRecordsReadAsMissing(t *testing.T) {
	alex, sam := seeded(t)
	id, job, submission := alex.resumeID(), alex.ok("listApplications").Get("0.id").Str, alex.ok("listSubmissions").Get("0.id").Str
	folder := alex.ok("listFolders").Get("0.id").Str
	for _, call := range [][]string{
		{"getResume", id}, {"patchResume", id, replace("/coverLetter", "x")}, {"updateResume", id, "{}"}, {"deleteResume", id},
		{"duplicateResume", id, "{}"}, {"setResumeLocked", id, `{"isLocked":true}`}, {"listResumeVersions", id},
		{"downloadResumePdf", id}, {"getResumeAnalysis", id}, {"analyzeResume", id}, {"getResumeStatistics", id},
		{"deleteFolder", folder}, {"moveResume", sam.resumeID(), `{"folderId":"` + folder + `"}`},
		{"getApplication", job}, {"applyToJob", job}, {"draftJobSearch", `{"resumeId":"` + id + `"}`},
		{"addJob", `{"url":"https://example.com/job","resumeId":"` + id + `"}`},
		{"getSubmission", submission}, {"getEvidence", submission, "paths=/skills"},
	} {
		sam.refused("404 NOT_FOUND", call[0], call[1:]...)
	}
}
