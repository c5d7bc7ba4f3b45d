package sample

import (
	"cmp"
	"net/http"
	"slices"
)

type folder struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Slug string `json:"slug"`
}

const folders table[folder] = "folder"

func listFolders(c *call) ([]folder, error) { return folders.list(c, "") }

// checkFolder accepts one of the caller's folders, or nil for the root.
func checkFolder(c *call, id *string) (err error) {
	if id != nil {
		_, err = folders.get(c, *id)
	}
	return err
}

// folder returns the id of the resume's folder, or "" at the root.
func (r resume) folder() string { return *cmp.Or(r.FolderID, new("")) }

func createFolder(c *call, f folder) (folder, error) {
	all, err := listFolders(c)
	if err != nil {
		return f, err
	}
	slug, free := pickSlug(f.Slug, f.Name, func(slug string) bool {
		return slices.ContainsFunc(all, func(other folder) bool { return other.Slug == slug })
	})
	if !free {
		return f, refuse(http.StatusBadRequest, "FOLDER_SLUG_ALREADY_EXISTS", "Another folder has the slug %q.", slug)
	}
	f.ID, f.Slug = newID(), slug
	return f, folders.put(c, "", f.ID, f)
}

func deleteFolder(c *call) (nothing, error) {
	f, err := folders.requested(c)
	if err != nil {
		return nothing{}, err
	}
	all, err := resumes.list(c, "")
	if slices.ContainsFunc(all, func(r resume) bool { return r.folder() == f.ID }) {
		return nothing{}, refuse(http.StatusBadRequest, "FOLDER_NOT_EMPTY", "The folder still holds resumes. Move them out first.")
	}
	return nothing{}, cmp.Or(err, folders.remove(c, f.ID))
}

func moveResume(c *call, in struct{ FolderID *string }) (resume, error) {
	r, err := writableResume(c, "")
	if err := cmp.Or(err, checkFolder(c, in.FolderID)); err != nil {
		return r, err
	}
	from := r.folder()
	if r.FolderID = in.FolderID; r.folder() == from {
		return r, refuse(http.StatusBadRequest, "RESUME_ALREADY_IN_FOLDER", "The resume is already there.")
	}
	return r.save(c)
}
