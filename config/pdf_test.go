package config_test

import (
	"strings"
	"testing"

	"github.com/resumegate/resumegate/config"
)

func TestViewNeedsAPDFThatTakesTheID(t *testing.T) {
	const start = "extends: base\ndocuments:\n  resume:\n"
	const byID, perUser = "    read: GET cvs/{id}\n", "    read: GET cv\n    id: none\n"
	for rest, want := range map[string]string{
		byID:                                                     "not offered",
		byID + "    pdf: GET cvs/{id}.pdf":                       "offered",
		perUser + "    pdf: GET cv.pdf":                          "offered",
		byID + "    pdf: GET cv.pdf":                             "must have exactly one variable",
		perUser + "    pdf: GET {id}.pdf":                        "must have no variable",
		byID + "tools: {look: {view: resume}}":                   "the document resume has no pdf",
		byID + "    pdf: GET cv.pdf\ntools: {view_resume: null}": "not offered",
	} {
		profile, err := config.Parse("p.yaml", []byte(start+rest))
		got := "offered"
		if err != nil {
			got = err.Error()
		} else if profile.Tools.Find("view_resume") == nil {
			got = "not offered"
		}
		if got != want && (err == nil || !strings.Contains(got, want)) {
			t.Errorf("%q gives %q, want %q", rest, got, want)
		}
	}
}
