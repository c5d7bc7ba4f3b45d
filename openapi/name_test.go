package openapi

import (
	"strings"
	"testing"
)

func TestSnakeCase(t *testing.T) {
	for id, want := range map[string]string{
		"listResumes": "list_resumes", "getResumePDF": "get_resume_pdf", "PDFExport": "pdf_export", "listIDs": "list_ids",
		"APIUsage": "api_usage", "resumes.get-one": "resumes_get_one", "ResumesController_findV2": "resumes_controller_find_v2",
		"GET /r/{id}": "get_r_id", "履歴": "operation", strings.Repeat("a", 70): strings.Repeat("a", 64),
	} {
		if got := SnakeCase(id); got != want {
			t.Errorf("%s: got %s, want %s", id, got, want)
		}
	}
}
