package config

import (
	"strings"
	"testing"
)

func TestMistakesInAPhotoTool(t *testing.T) {
	for settings, want := range map[string]string{
		"{upload: null}":                          "photo and upload go together",
		"{upload: {patch: null}}":                 "upload.patch is missing",
		"{upload: {max_bytes: 10000001}}":         "at most 10000000",
		"{upload: {operation: GET photos}}":       "a POST or a PUT",
		`{upload: {operation: "PUT photos/{n}"}}`: "nothing fills {n}",
	} {
		_, err := Parse("p.yaml", []byte("extends: standard\ntools: {upload_resume_photo: "+settings+"}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}
