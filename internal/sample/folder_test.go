package sample

import "testing"

func TestFolders(t *testing.T) {
	alex, _ := seeded(t)
	id, made := alex.resumeID(), alex.ok("createFolder", `{"name":"Big Tech 2027"}`)
	made.has(t, "slug", `"big-tech-2027"`)
	alex.refused("400 FOLDER_SLUG_ALREADY_EXISTS", "createFolder", `{"name":"x","slug":"drafts"}`)

	into := `{"folderId":` + made.Get("id").Raw + `}`
	alex.refused("400 RESUME_ALREADY_IN_FOLDER", "moveResume", id, `{"folderId":null}`)
	alex.ok("moveResume", id, into).has(t, "folderId", made.Get("id").Raw)
	alex.refused("400 RESUME_ALREADY_IN_FOLDER", "moveResume", id, into)
	alex.refused("400 FOLDER_NOT_EMPTY", "deleteFolder", made.Get("id").Str)
	alex.ok("moveResume", id, `{"folderId":null}`).has(t, "folderId", "null")
	alex.ok("deleteFolder", made.Get("id").Str)
	alex.ok("listFolders").has(t, "#.name", `["Drafts"]`)
	alex.ok("createFolder", `{"name":"Été: résumés"}`).has(t, "slug", `"été-résumés"`)
}
