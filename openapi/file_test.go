package openapi

import (
	"strings"
	"testing"
)

// Node's parser refuses a form whose file name has a quote escaped by a backslash.
func TestAFileNameIsEscapedAsBrowsersDo(t *testing.T) {
	operation, _ := Inline("POST files")
	request, err := operation.RequestWithFile(nil, File{Field: "file", Name: "Jörg \"CV\"\r\n.pdf", MediaType: "application/pdf"})
	if want := `filename="Jörg %22CV%22%0D%0A.pdf"`; err != nil || !strings.Contains(string(request.Body), want) {
		t.Errorf("got %s and %v, want %s", request.Body, err, want)
	}
}
