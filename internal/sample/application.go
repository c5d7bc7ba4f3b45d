package sample

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// application is a tracked job.
type application struct {
	ID string `json:"id"`
	posting
	Status     string    `json:"status"`
	Notes      string    `json:"notes"`
	ResumeID   *string   `json:"resumeId"`
	MatchScore *int      `json:"matchScore"`
	ApplyRun   *applyRun `json:"applyRun"`
	CreatedAt  stamp     `json:"createdAt"`
	UpdatedAt  stamp     `json:"updatedAt"`
}

type applyRun struct {
	Status string `json:"status"`
	Note   string `json:"note"`
}

const (
	applications table[application] = "application"

	awaitingSubmit = "awaiting_submit"
)

func (a application) save(c *call) (application, error) {
	a.UpdatedAt = a.UpdatedAt.next()
	return a, applications.put(c, "", a.ID, a)
}

func listApplications(c *call, filter struct{ Status string }) ([]application, error) {
	all, err := applications.list(c, "")
	return slices.DeleteFunc(all, func(a application) bool { return filter.Status != "" && a.Status != filter.Status }), err
}

type jobLink struct{ URL, ResumeID string }

// addJob returns the job that is already tracked for the link, if there is one, with the resume that is named.
func addJob(c *call, in jobLink) (application, error) {
	all, err := applications.list(c, "")
	if i := slices.IndexFunc(all, func(a application) bool { return a.URL == in.URL }); i >= 0 {
		switch tracked := all[i]; {
		case in.ResumeID == "" || tracked.ResumeID != nil && *tracked.ResumeID == in.ResumeID:
			return tracked, nil
		case tracked.ApplyRun != nil:
			return tracked, refuse(http.StatusConflict, "ALREADY_APPLIED", "This job is already tracked, and its form has been filled with another resume.")
		default:
			return tracked.sending(c, in.ResumeID)
		}
	}
	found, linkErr := postingAt(in.URL)
	a := application{ID: newID(), posting: found, Status: "saved", CreatedAt: now()}
	if err := cmp.Or(err, linkErr); err != nil {
		return a, err
	}
	if in.ResumeID == "" {
		latest, err := listResumes(c, resumeFilter{})
		if err != nil {
			return a, err
		}
		if len(latest) == 0 {
			return a.save(c)
		}
		in.ResumeID = latest[0].ID
	}
	return a.sending(c, in.ResumeID)
}

// sending stores the job with the resume that applying sends.
func (a application) sending(c *call, resumeID string) (application, error) {
	r, err := resumes.get(c, resumeID)
	if err != nil {
		return a, err
	}
	a.ResumeID, a.MatchScore = &r.ID, a.match(r)
	return a.save(c)
}

// postingAt finds a link on the built-in board, or else reads what it can from the link's own text.
func postingAt(link string) (posting, error) {
	if i := slices.IndexFunc(board, func(p posting) bool { return p.URL == link }); i >= 0 {
		return board[i], nil
	}
	parsed, err := url.Parse(link)
	if err != nil || parsed.Hostname() == "" {
		return posting{}, badRequest("The link is not a web address.")
	}
	role := strings.NewReplacer("-", " ", "_", " ", "/", "").Replace(path.Base("/" + parsed.Path))
	return posting{
		URL: link, Company: parsed.Hostname(), Role: cmp.Or(role, "Unknown role"), Keywords: []string{},
		Description: "The sample does not open links. The company and role are taken from the address.",
	}, nil
}

func updateApplication(c *call, in struct{ Status, Notes *string }) (application, error) {
	a, err := applications.requested(c)
	if err != nil {
		return a, err
	}
	a.Status, a.Notes = *cmp.Or(in.Status, &a.Status), *cmp.Or(in.Notes, &a.Notes)
	return a.save(c)
}

func applyToJob(c *call) (application, error) {
	a, err := applications.requested(c)
	if err != nil {
		return a, err
	}
	if a.ApplyRun != nil {
		return a, refuse(http.StatusConflict, "ALREADY_APPLIED", "This job's form has already been filled; its status is %s.", a.ApplyRun.Status)
	}
	if _, err := resumes.get(c, *cmp.Or(a.ResumeID, new(""))); isMissing(err) {
		return a, refuse(http.StatusConflict, "NO_RESUME", "This job has no resume to send.")
	}
	return a.run(c, awaitingSubmit)
}

func submitApplication(c *call) (application, error) {
	a, err := applications.requested(c)
	if err != nil {
		return a, err
	}
	if a.ApplyRun == nil || a.ApplyRun.Status != awaitingSubmit {
		return a, refuse(http.StatusConflict, "NOT_AWAITING_SUBMIT", "This job has no filled form waiting to be submitted.")
	}
	a.Status = "applied"
	return a.run(c, "submitted")
}

// run spends a credit on a step of applying.
func (a application) run(c *call, status string) (application, error) {
	if err := c.spend(&c.user.Credits, "CREDITS_EXHAUSTED", "application credits"); err != nil {
		return a, err
	}
	a.ApplyRun = &applyRun{status, "Recorded only: the sample contacts no employer."}
	return a.save(c)
}

// spend takes one from an allowance of the caller's.
func (c *call) spend(left *int, code, what string) error {
	if *left == 0 {
		return refuse(http.StatusPaymentRequired, code, "The account has no %s left.", what)
	}
	*left--
	return c.saveUser()
}
