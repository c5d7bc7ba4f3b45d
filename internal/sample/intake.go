package sample

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"
)

const uploadLinkLife = 10 * time.Minute

// job is a piece of work. The sample does each at once, so it has always succeeded.
type job struct {
	ID           string `json:"id"`
	Kind         string `json:"kind"`
	Status       string `json:"status"`
	SubmissionID string `json:"submission_id"`
}

// attachment stands for a CV in an outside applicant tracking system.
type attachment struct {
	ID   string `json:"id"`
	Role string `json:"role"`
	Text string `json:"text,omitempty"`
}

// pendingUpload is stored under the hash of an upload link's token.
type pendingUpload struct {
	Expires stamp
	// Form is a hash of what was uploaded, and SubmissionID what it became.
	Form, SubmissionID string
}

const (
	jobs        table[job]           = "job"
	attachments table[attachment]    = "attachment"
	uploadLinks table[pendingUpload] = "upload link"
)

func recordJob(c *call, kind, submissionID string) (job, error) {
	j := job{newID(), kind, "succeeded", submissionID}
	return j, jobs.put(c, "", j.ID, j)
}

type received struct {
	SubmissionID string `json:"submission_id"`
	JobID        string `json:"job_id"`
}

// intake makes a submission from a CV. In place of OCR and AI it reads lines
// of the form "Skills: Python, SQL"; a line with no label continues the one before.
func intake(c *call, role, text string) (received, error) {
	id := newID()
	s := submission{metadata: metadata{ID: id, Role: role, ReviewPath: "/submissions/" + id}}
	current := -1
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		label, value, labelled := strings.Cut(line, ":")
		if path := "/" + strings.ToLower(label); labelled && slices.Contains(fieldPaths, path) {
			if current = slices.IndexFunc(s.Fields, func(f field) bool { return f.Path == path }); current < 0 {
				current, s.Fields = len(s.Fields), append(s.Fields, field{Path: path})
			}
		} else if value = line; line == "" {
			continue
		}
		if current < 0 {
			break
		}
		f := &s.Fields[current]
		f.Value, f.Quote = strings.TrimSpace(f.Value+"\n"+strings.TrimSpace(value)), strings.TrimSpace(f.Quote+"\n"+line)
	}
	if current < 0 {
		return received{}, refuse(http.StatusUnprocessableEntity, "UNREADABLE_CV", `The sample reads only text files that start with a labelled line, such as "Name: Casey Placeholder".`)
	}
	err := s.revise(c)
	j, jobErr := recordJob(c, "extraction", id)
	return received{id, j.ID}, cmp.Or(err, jobErr)
}

type uploadLink struct {
	Path      string `json:"path"`
	ExpiresAt stamp  `json:"expires_at"`
}

func createUploadLink(c *call) (uploadLink, error) {
	token, expires := rand.Text(), stampOf(time.Now().Add(uploadLinkLife))
	return uploadLink{"/upload/" + token, expires}, uploadLinks.put(c, "", hash(token), pendingUpload{Expires: expires})
}

func listAttachments(c *call) ([]attachment, error) {
	all, err := attachments.list(c, "")
	for i := range all {
		all[i].Text = ""
	}
	return all, err
}

func importAttachment(c *call, in idempotent) (received, error) {
	a, err := attachments.requested(c)
	if err != nil {
		return received{}, err
	}
	return once(c, in, a.ID, func() (received, error) { return intake(c, a.Role, a.Text) })
}
