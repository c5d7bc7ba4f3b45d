package sample

import (
	"fmt"
	"testing"
)

func TestTracking(t *testing.T) {
	alex, _ := seeded(t)
	const link = `{"url":"https://careers.example.org/jobs/site-reliability-engineer?ref=1"}`
	added := alex.ok("addJob", link)
	added.has(t, "[company,role,matchScore]", `["careers.example.org","site reliability engineer",null]`)
	alex.ok("addJob", link).has(t, "id", added.Get("id").Raw)
	alex.refused("400 BAD_REQUEST", "addJob", `{"url":"https://"}`)

	id := added.Get("id").Str
	alex.ok("updateApplication", id, `{"notes":"Call back"}`)
	alex.ok("updateApplication", id, `{"status":"interview"}`)
	alex.ok("getApplication", id).has(t, "[status,notes]", `["interview","Call back"]`)
	alex.ok("listApplications", "status=saved").has(t, "#.[role,matchScore]", `[["Platform Engineer",66]]`)
}

func TestTrackingAgainSendsTheNamedResume(t *testing.T) {
	alex, _ := seeded(t)
	job := alex.ok("listApplications").Get("0")
	link := func(resume string) string {
		return fmt.Sprintf(`{"url":%s,"resumeId":%s}`, job.Get("sourceUrl").Raw, resume)
	}
	tailored := alex.ok("createResume", `{"name":"Tailored"}`).body
	alex.ok("addJob", link(tailored)).has(t, "[id,resumeId,matchScore]", fmt.Sprintf("[%s,%s,0]", job.Get("id").Raw, tailored))
	alex.refused("404 NOT_FOUND", "addJob", link(`"unknown"`))
	alex.ok("applyToJob", job.Get("id").Str).has(t, "resumeId", tailored)
	alex.refused("409 ALREADY_APPLIED", "addJob", link(job.Get("resumeId").Raw))
	alex.ok("addJob", link(tailored)).has(t, "resumeId", tailored)
}

func TestApplyingSpendsCredits(t *testing.T) {
	alex, _ := seeded(t)
	track := func(n int) string {
		return alex.ok("addJob", fmt.Sprintf(`{"url":"https://example.com/%d"}`, n)).Get("id").Str
	}
	for n := range 5 {
		id := track(n)
		alex.refused("409 NOT_AWAITING_SUBMIT", "submitApplication", id)
		alex.ok("applyToJob", id).has(t, "[status,applyRun.status]", `["saved","awaiting_submit"]`)
		alex.refused("409 ALREADY_APPLIED", "applyToJob", id)
		alex.ok("submitApplication", id).has(t, "[status,applyRun.status]", `["applied","submitted"]`)
		alex.refused("409 NOT_AWAITING_SUBMIT", "submitApplication", id)
		alex.ok("getMe").has(t, "credits", fmt.Sprint(8-2*n))
	}
	alex.refused("402 CREDITS_EXHAUSTED", "applyToJob", track(5))
	alex.ok("getApplication", track(5)).has(t, "applyRun", "null")
}
