package sample

import (
	"fmt"
	"strings"
	"testing"
)

func TestListingAndTags(t *testing.T) {
	alex, _ := seeded(t)
	alex.ok("createResume", `{"name":"a third","tags":["main","2027"]}`)
	alex.ok("listResumes", "sort=name").has(t, "#.name", `["a third","Next role","Software Engineer"]`)
	alex.ok("listResumes", "sort=createdAt&tags=main").has(t, "#.name", `["a third","Software Engineer"]`)
	alex.ok("listResumes", "tags=main&tags=2027").has(t, "#.name", `["a third"]`)
	alex.ok("listResumes").has(t, "#.data", "[]")
	alex.ok("listResumeTags").has(t, "", `["2027","draft","main"]`)
	alex.refused("400 BAD_REQUEST", "listResumes", "sort=size")
}

func TestSlugs(t *testing.T) {
	alex, _ := seeded(t)
	for _, c := range [][2]string{
		{"Software Engineer", "software-engineer-2"}, {" C++ / Go! ", "c-go"}, {"履歴書", "履歴書"}, {"Mu\u0308ller", "müller"}, {"!?", "untitled"}, {strings.Repeat("a", 120), strings.Repeat("a", 56)},
	} {
		id := alex.ok("createResume", fmt.Sprintf(`{"name":%q}`, c[0])).Str
		alex.ok("getResume", id).has(t, "slug", `"`+c[1]+`"`)
		alex.ok("getResume", alex.ok("duplicateResume", id, "{}").Str)
	}
	alex.refused("400 RESUME_SLUG_ALREADY_EXISTS", "createResume", `{"name":"x","slug":"c-go"}`)
	alex.refused("400 RESUME_SLUG_ALREADY_EXISTS", "updateResume", alex.resumeID(), `{"slug":"c-go"}`)
}

func TestCopiesAndImportsKeepTheData(t *testing.T) {
	alex, _ := seeded(t)
	id := alex.ok("listResumes", "tags=draft").Get("0.id").Str
	source := alex.ok("updateResume", id, `{"isPublic":true}`)
	alex.ok("setResumeLocked", id, `{"isLocked":true}`)
	data := source.Get("data").Raw

	copied := alex.ok("getResume", alex.ok("duplicateResume", id, "{}").Str)
	copied.has(t, "[name,tags,isPublic,isLocked,folderId,data]", `["Next role (copy)",["draft"],false,false,`+source.Get("folderId").Raw+`,`+data+`]`)
	alex.ok("getResume", alex.ok("importResume", `{"data":`+data+`}`).Str).has(t, "data", data)
	alex.refused("400 BAD_REQUEST", "importResume", `{"data":{}}`)
}
