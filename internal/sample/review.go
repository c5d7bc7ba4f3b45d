package sample

import (
	"cmp"
	"io"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func showSubmissions(c *call) (view, error) {
	all, err := submissions.list(c, "")
	waiting, attachmentsErr := listAttachments(c)
	return view{Template: "submissions", Title: "Submissions", Live: true, Data: struct {
		Submissions []submission
		Attachments []attachment
	}{all, waiting}}, cmp.Or(err, attachmentsErr)
}

// showReview is not live: what a person approves must not change under their hand.
func showReview(c *call) (view, error) {
	s, err := submissions.requested(c)
	if err != nil {
		return view{}, err
	}
	staged, err := proposals.list(c, s.ID)
	return view{Template: "review", Title: s.Role, Data: struct {
		Submission submission
		Proposals  []proposal
	}{s, staged}}, err
}

// approve covers exactly the content that the page showed.
func approve(c *call) (view, error) {
	s, err := submissions.requested(c)
	if err != nil {
		return view{}, err
	}
	if c.request.PostFormValue("fingerprint") != s.Fingerprint {
		return view{}, refuse(http.StatusConflict, "REVISION_STALE", "The submission has changed since you opened it. Review it again.")
	}
	s.Status, s.Approved = "approved", s.Fingerprint
	return view{Location: s.ReviewPath}, s.save(c)
}

func decide(c *call) (view, error) {
	p, err := proposals.requested(c)
	s, submissionErr := submissions.get(c, p.SubmissionID)
	if err := cmp.Or(err, submissionErr); err != nil {
		return view{}, err
	}
	if p.Status != "pending" {
		return view{}, refuse(http.StatusConflict, "ALREADY_DECIDED", "This proposal has already been %s.", p.Status)
	}
	p.Status = "rejected"
	if c.request.PostFormValue("decision") == "accept" {
		p.Status = "accepted"
		if err = s.apply(p); err == nil {
			err = s.revise(c)
		}
	}
	return view{Location: s.ReviewPath}, cmp.Or(err, proposals.put(c, s.ID, p.ID, p))
}

func showUpload(c *call) (view, error) {
	link, err := uploadLinks.getOrZero(c, hash(c.request.PathValue("token")))
	if err == nil && link.Expires < now() {
		err = refuse(http.StatusNotFound, "NOT_FOUND", "This upload link has expired, has been used, or belongs to another account.")
	}
	return view{Template: "upload", Title: "Upload a CV"}, err
}

func upload(c *call) (view, error) {
	if _, err := showUpload(c); err != nil {
		return view{}, err
	}
	file, _, err := c.request.FormFile("cv")
	if err != nil {
		return view{}, badRequest("Choose a file to upload.")
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return view{}, err
	}
	made, err := intake(c, cmp.Or(strings.TrimSpace(c.request.PostFormValue("role")), "Open application"), string(text))
	return view{Location: "/submissions/" + made.SubmissionID}, cmp.Or(err, uploadLinks.remove(c, hash(c.request.PathValue("token"))))
}
