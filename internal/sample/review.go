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
		Export     sheet
	}{s, staged, s.exported()}}, err
}

var errChangedSinceShown = refuse(http.StatusConflict, "REVISION_STALE", "The submission has changed since you opened it. Review it again.")

// approve covers exactly the content that the page showed.
func approve(c *call) (view, error) {
	s, err := submissions.requested(c)
	if err != nil {
		return view{}, err
	}
	if c.request.PostFormValue("fingerprint") != s.Fingerprint {
		return view{}, errChangedSinceShown
	}
	s.Status, s.Approved = "approved", s.Fingerprint
	return view{Location: s.ReviewPath}, s.save(c)
}

// decide accepts a proposal for an earlier revision too, unless it would replace text that the page did not show.
func decide(c *call) (view, error) {
	p, err := proposals.requested(c)
	s, submissionErr := submissions.get(c, p.SubmissionID)
	if err := cmp.Or(err, submissionErr); err != nil {
		return view{}, err
	}
	decision := "rejected"
	if c.request.PostFormValue("decision") == "accept" {
		decision = "accepted"
	}
	if p.Status == decision { // A double click.
		return view{Location: s.ReviewPath}, nil
	}
	if p.Status != "pending" {
		return view{}, refuse(http.StatusConflict, "ALREADY_DECIDED", "This proposal has already been %s.", p.Status)
	}
	if p.Status = decision; decision == "accepted" {
		if s.Overtaken(p) && c.request.PostFormValue("fingerprint") != s.Fingerprint {
			return view{}, errChangedSinceShown
		}
		if err = s.apply(p); err == nil {
			err = s.revise(c)
		}
	}
	return view{Location: s.ReviewPath}, cmp.Or(err, proposals.put(c, s.ID, p.ID, p))
}

var errUploadLink = refuse(http.StatusNotFound, "NOT_FOUND", "This upload link has expired, has been used, or belongs to another account.")

func requestedUploadLink(c *call) (pendingUpload, error) {
	link, err := uploadLinks.getOrZero(c, hash(c.request.PathValue("token")))
	if err == nil && link.Expires < now() {
		err = errUploadLink
	}
	return link, err
}

func showUpload(c *call) (view, error) {
	link, err := requestedUploadLink(c)
	if link.SubmissionID != "" {
		return view{Location: "/submissions/" + link.SubmissionID}, err
	}
	return view{Template: "upload", Title: "Upload a CV"}, err
}

// upload takes one CV. The same form again, as after a double click, leads to the same submission.
func upload(c *call) (view, error) {
	link, err := requestedUploadLink(c)
	if err != nil {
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
	role := cmp.Or(strings.TrimSpace(c.request.PostFormValue("role")), "Open application")
	if form := hash(role, string(text)); link.Form == "" {
		var made received
		made, err = intake(c, role, string(text))
		link.Form, link.SubmissionID = form, made.SubmissionID
	} else if link.Form != form {
		return view{}, errUploadLink
	}
	return view{Location: "/submissions/" + link.SubmissionID}, cmp.Or(err, uploadLinks.put(c, "", hash(c.request.PathValue("token")), link))
}
