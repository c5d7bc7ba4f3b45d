package sample

import (
	"cmp"
	_ "embed" // for the starting resumes
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/internal/slug"
)

var (
	//go:embed seed/blank.json
	blankData []byte
	//go:embed seed/engineer.json
	engineerData []byte
)

type resume struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Slug      string          `json:"slug"`
	Tags      []string        `json:"tags"`
	FolderID  *string         `json:"folderId"`
	IsPublic  bool            `json:"isPublic"`
	IsLocked  bool            `json:"isLocked"`
	SharePath string          `json:"sharePath"`
	CreatedAt stamp           `json:"createdAt"`
	UpdatedAt stamp           `json:"updatedAt"`
	Data      json.RawMessage `json:"data,omitempty"`
}

const resumes table[resume] = "resume"

func (r resume) etag() string { return `"` + string(r.UpdatedAt) + `"` }

type resumeFilter struct {
	Tags []string
	Sort string
}

func listResumes(c *call, filter resumeFilter) ([]resume, error) {
	all, err := resumes.list(c, "")
	all = slices.DeleteFunc(all, func(r resume) bool {
		return slices.ContainsFunc(filter.Tags, func(tag string) bool { return !slices.Contains(r.Tags, tag) })
	})
	for i := range all {
		all[i].Data = nil
	}
	slices.SortStableFunc(all, func(a, b resume) int {
		switch filter.Sort {
		case "name":
			return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
		case "createdAt":
			return cmp.Compare(b.CreatedAt, a.CreatedAt)
		}
		return cmp.Compare(b.UpdatedAt, a.UpdatedAt)
	})
	return all, err
}

func listResumeTags(c *call) ([]string, error) {
	all, err := resumes.list(c, "")
	tags := []string{}
	for _, r := range all {
		tags = append(tags, r.Tags...)
	}
	slices.Sort(tags)
	return slices.Compact(tags), err
}

func getResume(c *call) (resume, error) {
	r, err := resumes.requested(c)
	if err == nil {
		c.header.Set("ETag", r.etag())
	}
	return r, err
}

type newResume struct {
	Name, Slug     string
	Tags           []string
	FolderID       *string
	WithSampleData bool
	Data           json.RawMessage
}

// createResume returns the new resume's id.
func createResume(c *call, in newResume) (string, error) {
	r := resume{
		ID: newID(), Name: cmp.Or(in.Name, "Imported resume"), Tags: append([]string{}, in.Tags...),
		FolderID: in.FolderID, CreatedAt: now(), Data: in.Data,
	}
	switch {
	case in.WithSampleData:
		r.Data = engineerData
	case in.Data == nil:
		r.Data = blankData
	}
	r.UpdatedAt = r.CreatedAt
	if err := cmp.Or(checkData(r.Data), checkFolder(c, r.FolderID), r.setSlug(c, in.Slug)); err != nil {
		return "", err
	}
	return r.ID, resumes.put(c, "", r.ID, r)
}

func duplicateResume(c *call, in newResume) (string, error) {
	source, err := resumes.requested(c)
	if err != nil {
		return "", err
	}
	if in.Tags == nil {
		in.Tags = source.Tags
	}
	in.Name = cmp.Or(in.Name, fmt.Sprintf("%.113s (copy)", source.Name))
	in.FolderID, in.Data = source.FolderID, source.Data
	return createResume(c, in)
}

func (r *resume) setSlug(c *call, wanted string) error {
	all, err := resumes.list(c, "")
	slug, free := pickSlug(wanted, r.Name, func(slug string) bool {
		return slices.ContainsFunc(all, func(other resume) bool { return other.Slug == slug && other.ID != r.ID })
	})
	if !free {
		return refuse(http.StatusBadRequest, "RESUME_SLUG_ALREADY_EXISTS", "Another resume has the slug %q.", slug)
	}
	r.Slug, r.SharePath = slug, "/shared/"+c.user.ID+"/"+url.PathEscape(slug)
	return err
}

// pickSlug returns the wanted slug and whether it is free, or else makes a free one from the name.
func pickSlug(wanted, name string, taken func(string) bool) (string, bool) {
	if wanted != "" {
		return wanted, !taken(wanted)
	}
	return slug.Free(name, taken), true
}

func deleteResume(c *call) (nothing, error) {
	r, err := writableResume(c, "")
	if err != nil {
		return nothing{}, err
	}
	return nothing{}, resumes.remove(c, r.ID)
}
