package sample

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/gjson"
)

const (
	maxData      = 1 << 20
	keptVersions = 30
)

// version is a resume's data as it was before a change.
type version struct {
	ID        string          `json:"id"`
	Label     string          `json:"label"`
	CreatedAt stamp           `json:"createdAt"`
	Data      json.RawMessage `json:"data,omitempty"`
}

const versions table[version] = "version"

var validateData = validatorOf(contract.Schemas["ResumeData"])

// checkData refuses what the schema does, and items of one section that share an id.
func checkData(data json.RawMessage) error {
	if len(data) > maxData {
		return tooLarge("A resume's data", maxData)
	}
	if err := validateData(data); err != nil {
		return err
	}
	for name, section := range gjson.GetBytes(data, "content").Map() {
		seen := map[string]bool{}
		for _, id := range section.Get("#.id").Array() {
			if seen[id.Str] {
				return badRequest("Two items of /content/%s have the id %q.", name, id.Str)
			}
			seen[id.Str] = true
		}
	}
	return nil
}

// writableResume returns the requested resume if it is unlocked and passes both
// guards: If-Match (RFC 9110, section 13.1.1) and the expected time of its last change.
func writableResume(c *call, expected stamp) (resume, error) {
	r, err := resumes.get(c, cmp.Or(c.request.PathValue("id"), c.request.PathValue("resumeId")))
	if err != nil {
		return r, err
	}
	matches := func(tag string) bool { return slices.Contains([]string{"*", r.etag()}, strings.TrimSpace(tag)) }
	const stale = "The resume has changed since it was read. It was last updated at %s."
	switch condition := c.request.Header.Get("If-Match"); {
	case r.IsLocked:
		return r, refuse(http.StatusLocked, "RESUME_LOCKED", "The resume is locked.")
	case condition != "" && !slices.ContainsFunc(strings.Split(condition, ","), matches):
		return r, refuse(http.StatusPreconditionFailed, "RESUME_VERSION_CONFLICT", stale, r.UpdatedAt)
	case expected != "" && expected != r.UpdatedAt:
		return r, refuse(http.StatusConflict, "RESUME_VERSION_CONFLICT", stale, r.UpdatedAt)
	}
	return r, nil
}

func (r resume) save(c *call) (resume, error) {
	r.UpdatedAt = r.UpdatedAt.next()
	c.header.Set("ETag", r.etag())
	return r, resumes.put(c, "", r.ID, r)
}

// saveData keeps the old data as a version, and stores the new.
func (r resume) saveData(c *call, data json.RawMessage, label string) (resume, error) {
	old := version{ID: newID(), Label: label, CreatedAt: now(), Data: r.Data}
	if err := cmp.Or(checkData(data), versions.put(c, r.ID, old.ID, old), versions.trim(c, r.ID, keptVersions)); err != nil {
		return r, err
	}
	r.Data = data
	return r.save(c)
}

type resumeChange struct {
	Name, Slug        string
	Tags              []string
	IsPublic          *bool
	Data              json.RawMessage
	ExpectedUpdatedAt stamp
}

func updateResume(c *call, in resumeChange) (resume, error) {
	r, err := writableResume(c, in.ExpectedUpdatedAt)
	if err == nil && in.Slug != "" {
		err = r.setSlug(c, in.Slug)
	}
	if err != nil {
		return r, err
	}
	r.Name, r.IsPublic = cmp.Or(in.Name, r.Name), *cmp.Or(in.IsPublic, &r.IsPublic)
	if in.Tags != nil {
		r.Tags = in.Tags
	}
	if in.Data != nil {
		return r.saveData(c, in.Data, "Before an edit")
	}
	return r.save(c)
}

type resumePatch struct {
	Operations        json.RawMessage
	ExpectedUpdatedAt stamp
}

func patchResume(c *call, in resumePatch) (resume, error) {
	r, err := writableResume(c, in.ExpectedUpdatedAt)
	if err != nil {
		return r, err
	}
	data, err := applyPatch(r.Data, in.Operations)
	if err != nil {
		return r, refuse(http.StatusBadRequest, "INVALID_PATCH_OPERATIONS", "The patch does not apply: %v.", err)
	}
	return r.saveData(c, data, "Before an edit")
}

func applyPatch(data, operations []byte) (patched []byte, err error) {
	// The library panics on a test against an array that holds null.
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("an operation's value does not fit its target")
		}
	}()
	patch, err := jsonpatch.DecodePatch(operations)
	if err != nil {
		return nil, err
	}
	return patch.ApplyWithOptions(data, &jsonpatch.ApplyOptions{AccumulatedCopySizeLimit: maxData})
}

func setResumeLocked(c *call, in struct{ IsLocked bool }) (nothing, error) {
	r, err := resumes.requested(c)
	if err == nil && r.IsLocked != in.IsLocked {
		r.IsLocked = in.IsLocked
		_, err = r.save(c)
	}
	return nothing{}, err
}

func listResumeVersions(c *call) ([]version, error) {
	r, err := resumes.get(c, c.request.PathValue("resumeId"))
	if err != nil {
		return nil, err
	}
	all, err := versions.list(c, r.ID)
	for i := range all {
		all[i].Data = nil
	}
	return all, err
}

func restoreResumeVersion(c *call) (resume, error) {
	r, err := writableResume(c, "")
	if err != nil {
		return r, err
	}
	all, err := versions.list(c, r.ID)
	for _, v := range all {
		if v.ID == c.request.PathValue("versionId") {
			return r.saveData(c, v.Data, "Before a restore")
		}
	}
	return r, cmp.Or(err, versions.missing())
}
