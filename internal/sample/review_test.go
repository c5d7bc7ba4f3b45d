package sample

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"strings"
	"testing"
)

func exporting(submission reply, key string) string {
	return fmt.Sprintf(`{"expected_revision":%s,"fingerprint":%s,"idempotency_key":%q}`, submission.Get("revision").Raw, submission.Get("fingerprint").Raw, key)
}

func TestOnlyAPersonApproves(t *testing.T) {
	alex, sam := seeded(t)
	s := alex.ok("getSubmission", alex.ok("listSubmissions").Get("0.id").Str)
	id, approve, form := s.Get("id").Str, s.Get("review_path").Str+"/approve", "fingerprint="+s.Get("fingerprint").Str
	browser := alex.signIn()
	alex.post(403, approve, form)
	alex.with(keyHeader, "").with("Cookie", sessionCookie+"="+alex.Key).post(401, approve, form)
	sam.signIn().post(404, approve, form)
	browser.with("Sec-Fetch-Site", "cross-site").post(403, approve, form)
	browser.post(409, approve, "fingerprint=other")
	alex.refused("409 APPROVAL_REQUIRED", "createExport", id, exporting(s, "one"))

	browser.post(303, approve, form)
	made := alex.ok("createExport", id, exporting(s, "one"))
	alex.ok("createExport", id, exporting(s, "one")).has(t, "", made.body)
	alex.ok("getExport", made.Get("id").Str).has(t, "", made.body)
	alex.ok("getJob", made.Get("job_id").Str).has(t, "[kind,status]", `["export","succeeded"]`)
	if file := alex.ok("downloadExport", made.Get("id").Str); !file.prints("Python, SQL") || file.prints("asey") {
		t.Error("the export must hold the skills, and not the name or address")
	}
}

func TestAnAcceptedProposalEndsTheApproval(t *testing.T) {
	alex, _ := seeded(t)
	s := alex.ok("getSubmission", alex.ok("listSubmissions").Get("0.id").Str)
	id, review, browser := s.Get("id").Str, s.Get("review_path").Str, alex.signIn()
	browser.post(303, review+"/approve", "fingerprint="+s.Get("fingerprint").Str)
	alex.ok("createExport", id, exporting(s, "one"))

	const change = `{"expected_revision":1,"changes":[{"path":"/skills","value":"<b>SQL"}]}`
	first, second := alex.ok("createProposal", id, change).Get("id").Str, alex.ok("createProposal", id, change).Get("id").Str
	alex.ok("getSubmission", id).has(t, "[status,revision]", `["approved",1]`)
	browser.shows(review, "&lt;b&gt;SQL", "Python, SQL", "Accept")
	browser.post(303, "/proposals/"+first, "decision=accept")
	browser.post(303, "/proposals/"+first, "decision=accept")
	browser.post(409, "/proposals/"+first, "decision=reject")
	browser.post(409, "/proposals/"+second, "decision=accept")
	browser.post(303, "/proposals/"+second, "decision=reject")

	revised := alex.ok("getSubmission", id)
	revised.has(t, "[status,revision]", `["ready_for_review",2]`)
	alex.ok("getEvidence", id, "paths=/skills").has(t, "fields.0.value", `"<b>SQL"`)
	alex.refused("409 REVISION_STALE", "createProposal", id, change)
	alex.refused("409 APPROVAL_STALE", "createExport", id, exporting(s, "two"))
	alex.refused("409 APPROVAL_STALE", "createExport", id, exporting(revised, "two"))
	alex.refused("409 IDEMPOTENCY_CONFLICT", "createExport", id, exporting(revised, "one"))
}

func TestUploadAndImport(t *testing.T) {
	alex, sam := seeded(t)
	link, browser := alex.ok("createUploadLink").Get("path").Str, alex.signIn()
	upload := func(c client, want int, text string) reply {
		t.Helper()
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		must(must(form.CreateFormFile("cv", "cv.txt")).Write([]byte(text)))
		form.Close()
		return c.with("Content-Type", form.FormDataContentType()).do("POST", link, &body).is(t, want)
	}
	const cv = "\ufeff\r\nName: Jo Placeholder\r\nSkills: Go\r\n\r\nand SQL\r\n"
	browser.shows(link, "Upload a CV")
	upload(sam.signIn(), 404, cv)
	upload(browser, 422, "%PDF-1.7")
	upload(browser, 413, strings.Repeat("x", maxRequest))
	id := strings.TrimPrefix(upload(browser, 303, cv).header.Get("Location"), "/submissions/")
	if again := upload(browser, 303, cv).header.Get("Location"); again != "/submissions/"+id {
		t.Errorf("a double click leads to %s, want submission %s", again, id)
	}
	upload(browser, 404, cv+"and Rust")
	alex.ok("getSubmission", id).has(t, "field_paths", `["/name","/skills"]`)
	alex.ok("getEvidence", id, "paths=/skills").has(t, "fields.0.value", `"Go\nand SQL"`)

	attachment := alex.ok("listAttachments").Get("0.id").Str
	imported := alex.ok("importAttachment", attachment, `{"idempotency_key":"k"}`)
	alex.ok("importAttachment", attachment, `{"idempotency_key":"k"}`).has(t, "", imported.body)
	alex.ok("listSubmissions").has(t, "#", "3")
}

func TestSeveralProposalsCanBeAccepted(t *testing.T) {
	alex, _ := seeded(t)
	id, browser := alex.ok("listSubmissions").Get("0.id").Str, alex.signIn()
	propose := func(path, value string) string {
		return "/proposals/" + alex.ok("createProposal", id, fmt.Sprintf(`{"expected_revision":1,"changes":[{"path":%q,"value":%q}]}`, path, value)).Get("id").Str
	}
	accept := func() string {
		return "decision=accept&fingerprint=" + alex.ok("getSubmission", id).Get("fingerprint").Str
	}
	skills, headline, skillsAgain, firstPage := propose("/skills", "SQL"), propose("/headline", "Lead"), propose("/skills", "Go"), accept()
	browser.post(303, skills, firstPage)
	browser.post(303, headline, firstPage)
	browser.post(409, skillsAgain, firstPage)
	browser.shows("/submissions/"+id, "replaces that change", "What will be exported", "[hidden] builds data pipelines")
	browser.post(303, skillsAgain, accept())
	alex.ok("getEvidence", id, "paths=/skills&paths=/headline").has(t, "fields.#.value", `["Go","Lead"]`)
}
