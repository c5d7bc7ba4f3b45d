package sample

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestPatchKeepsTextAndOrder(t *testing.T) {
	alex, _ := seeded(t)
	id := alex.resumeID()
	before := alex.ok("getResume", id)
	after := alex.ok("patchResume", id, `{"operations":[{"op":"replace","path":"/content/basics/name","value":"Zoë <&>"}]}`)
	after.has(t, "data", strings.Replace(before.Get("data").Raw, "Alex Example", "Zoë <&>", 1))
	alex.ok("getResume", id).has(t, "", after.body)
}

func TestBadWritesLeaveNoTrace(t *testing.T) {
	alex, _ := seeded(t)
	id := alex.resumeID()
	before := alex.ok("getResume", id)
	for _, c := range []struct{ want, body string }{
		{"400 BAD_REQUEST", replace("/content/skills/0/level", 9)},
		{"400 BAD_REQUEST", replace("/content/skills/0/level", "4")},
		{"400 BAD_REQUEST", replace("/customization/template", "unknown")},
		{"400 BAD_REQUEST", replace("/content/skills/0/id", "skill-2")},
		{"400 BAD_REQUEST", replace("/content/basics/website", "javascript:alert(1)")},
		{"400 BAD_REQUEST", `{"operations":[{"op":"add","path":"/content/basics/nickname","value":""}]}`},
		{"400 BAD_REQUEST", `{"id":"other","operations":[{"op":"remove","path":"/content/skills/0"}]}`},
		{"400 BAD_REQUEST", `{"operations":`},
		{"400 INVALID_PATCH_OPERATIONS", `{"operations":[{"op":"remove","path":"/content/skills/0"},{"op":"remove","path":"/nowhere"}]}`},
		{"400 INVALID_PATCH_OPERATIONS", `{"operations":[{"op":"test","path":"/content/skills/0/keywords","value":[null,null]}]}`},
		{"413 PAYLOAD_TOO_LARGE", replace("/coverLetter", strings.Repeat("x", maxData))},
		{"413 PAYLOAD_TOO_LARGE", replace("/coverLetter", strings.Repeat("x", maxRequest))},
	} {
		alex.refused(c.want, "patchResume", id, c.body)
	}
	alex.ok("getResume", id).has(t, "", before.body)
	alex.ok("listResumeVersions", id).has(t, "", "[]")
}

func TestGuards(t *testing.T) {
	alex, _ := seeded(t)
	id := alex.resumeID()
	read := alex.ok("getResume", id)
	expecting := fmt.Sprintf(`{"expectedUpdatedAt":%s,"operations":[{"op":"remove","path":"/content/skills/0"}]}`, read.Get("updatedAt").Raw)
	patched := alex.ok("patchResume", id, expecting)
	alex.refused("409 RESUME_VERSION_CONFLICT", "patchResume", id, expecting)

	whole := `{"data":` + read.Get("data").Raw + `}`
	alex.with("If-Match", read.header.Get("ETag")).refused("412 RESUME_VERSION_CONFLICT", "updateResume", id, whole)
	alex.with("If-Match", `"other", `+patched.header.Get("ETag")).ok("updateResume", id, whole).has(t, "data.content.skills.#", "3")
	alex.ok("updateResume", id, whole)
}

func TestLock(t *testing.T) {
	alex, _ := seeded(t)
	id := alex.resumeID()
	alex.ok("setResumeLocked", id, `{"isLocked":true}`)
	alex.refused("423 RESUME_LOCKED", "patchResume", id, replace("/coverLetter", "x"))
	alex.refused("423 RESUME_LOCKED", "updateResume", id, `{"name":"x"}`)
	alex.refused("423 RESUME_LOCKED", "restoreResumeVersion", id, "x")
	alex.refused("423 RESUME_LOCKED", "deleteResume", id)
	alex.ok("setResumeLocked", id, `{"isLocked":false}`)
	alex.ok("deleteResume", id)
	alex.refused("404 NOT_FOUND", "getResume", id)
}

func TestRestoreIsUndoneByRestore(t *testing.T) {
	alex, _ := seeded(t)
	id := alex.resumeID()
	newest := func() string { return alex.ok("listResumeVersions", id).Get("0.id").Str }
	alex.ok("patchResume", id, replace("/coverLetter", "Hello"))
	alex.ok("restoreResumeVersion", id, newest()).has(t, "data.coverLetter", `""`)
	alex.ok("restoreResumeVersion", id, newest()).has(t, "data.coverLetter", `"Hello"`)
	other := alex.ok("createResume", `{"name":"Other"}`).Str
	alex.refused("404 NOT_FOUND", "restoreResumeVersion", other, newest())
}

func TestFiftyWritersAllLand(t *testing.T) {
	alex, _ := seeded(t)
	id := alex.resumeID()
	var writers sync.WaitGroup
	var stamps sync.Map
	for i := range 50 {
		writers.Go(func() {
			got := alex.try("patchResume", id, fmt.Sprintf(`{"operations":[{"op":"add","path":"/content/skills/0/keywords/-","value":"k%d"}]}`, i))
			if _, shared := stamps.LoadOrStore(got.Get("updatedAt").Str, true); shared || got.status != 200 {
				t.Errorf("writer %d got %d, at %s", i, got.status, got.Get("updatedAt"))
			}
		})
	}
	writers.Wait()
	alex.ok("getResume", id).has(t, "data.content.skills.0.keywords.#", "52")
	alex.ok("listResumeVersions", id).has(t, "#", fmt.Sprint(keptVersions))
}
