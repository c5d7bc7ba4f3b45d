package sample

import (
	"fmt"
	"strings"
	"testing"
)

func TestMetadataHoldsNoCandidateText(t *testing.T) {
	alex, _ := seeded(t)
	all := alex.ok("listSubmissions", "query=retail+READY")
	all.has(t, "#", "1")
	if strings.Contains(all.body+alex.ok("getSubmission", all.Get("0.id").Str).body, "Casey") {
		t.Error("metadata names the candidate")
	}
	for _, query := range []string{"query=Casey", "offset=1", "offset=99&limit=1", "offset=1.0"} {
		alex.ok("listSubmissions", query).has(t, "", "[]")
	}
	alex.refused("400 BAD_REQUEST", "listSubmissions", "limit=many")
}

func TestEvidenceIsWhatWasAskedFor(t *testing.T) {
	alex, _ := seeded(t)
	id := alex.ok("listSubmissions").Get("0.id").Str
	alex.ok("getEvidence", id, "paths=/skills&paths=/phone").has(t, "fields",
		`[{"path":"/skills","value":"Python, SQL, Airflow","quote":"Skills: Python, SQL, Airflow"},{"path":"/phone","value":"[hidden]","quote":"[hidden]"}]`)
	alex.refused("400 BAD_REQUEST", "getEvidence", id, "paths=/notes")
	alex.refused("400 BAD_REQUEST", "getEvidence", id)
}

func TestAProposalCannotStoreTheMask(t *testing.T) {
	alex, _ := seeded(t)
	id := alex.ok("listSubmissions").Get("0.id").Str
	const change = `{"expected_revision":1.0,"changes":[{"path":"/summary","value":%s}]}`
	alex.refused("400 BAD_REQUEST", "createProposal", id, fmt.Sprintf(change, alex.ok("getEvidence", id, "paths=/summary").Get("fields.0.value").Raw))
	alex.ok("createProposal", id, fmt.Sprintf(change, `"Builds pipelines."`)).has(t, "[status,expected_revision]", `["pending",1]`)
}

func TestSharingPolicy(t *testing.T) {
	s := submission{metadata: metadata{FieldPaths: []string{"/name"}}, Fields: []field{{"/name", "Zoë Placeholder", "Name: Zoe Placeholder"}}}
	for text, want := range map[string]string{
		"ZOË, or Zoe, leads":             "[hidden], or [hidden], leads",
		"Write to z@example.com.":        "Write to [hidden].",
		"Call +1 555 0102 today":         "Call [hidden] today",
		"Call (555) 555-0102":            "Call [hidden]",
		"2019-2026, and 2015 - 2019: 40": "2019-2026, and 2015 - 2019: 40",
	} {
		if got := s.shared(field{"/summary", text, text}); got.Value != want || got.Quote != want {
			t.Errorf("%q is shared as %q, want %q", text, got, want)
		}
	}
}
