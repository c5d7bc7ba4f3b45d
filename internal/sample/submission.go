package sample

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// metadata is all that the API tells of a submission unasked: no candidate text.
type metadata struct {
	ID          string   `json:"id"`
	Role        string   `json:"role"`
	Status      string   `json:"status"`
	Revision    int      `json:"revision"`
	Fingerprint string   `json:"fingerprint"`
	FieldPaths  []string `json:"field_paths"`
	ReviewPath  string   `json:"review_path"`
	UpdatedAt   stamp    `json:"updated_at"`
}

// submission is a candidate's CV on its way to a client.
type submission struct {
	metadata
	Fields []field
	// Approved is the fingerprint that a person last approved.
	Approved string
	// Changed is, for each field that a proposal has changed, the revision that this made.
	Changed map[string]int
}

type field struct {
	Path  string `json:"path"`
	Value string `json:"value"`
	// Quote is the line of the CV that the value came from.
	Quote string `json:"quote,omitempty"`
}

type proposal struct {
	ID           string  `json:"id"`
	SubmissionID string  `json:"submission_id"`
	Status       string  `json:"status"`
	Revision     whole   `json:"expected_revision"`
	Changes      []field `json:"changes"`
	Reason       string  `json:"reason"`
}

const (
	submissions table[submission] = "submission"
	proposals   table[proposal]   = "proposal"

	masked = "[hidden]"
)

var (
	contactPaths = []string{"/name", "/email", "/phone"}
	fieldPaths   = slices.Concat(contactPaths, []string{"/location", "/headline", "/summary", "/experience", "/education", "/skills"})
)

// revise stores new content, which no earlier approval covers.
func (s submission) revise(c *call) error {
	s.Revision++
	s.Status, s.FieldPaths = "ready_for_review", nil
	s.Fingerprint = hash(s.ID, string(must(encode(s.Revision))), string(must(encode(s.Fields))))[:32]
	for _, f := range s.Fields {
		s.FieldPaths = append(s.FieldPaths, f.Path)
	}
	return s.save(c)
}

func (s submission) save(c *call) error {
	s.UpdatedAt = now()
	return submissions.put(c, "", s.ID, s)
}

// field returns the field at a path, or says which there are.
func (s submission) field(path string) (*field, error) {
	if i := slices.Index(s.FieldPaths, path); i >= 0 {
		return &s.Fields[i], nil
	}
	return nil, badRequest("The submission has no field %q. It has %s.", path, strings.Join(s.FieldPaths, ", "))
}

// shared is a field under the sharing policy: the candidate's name and contact details are hidden wherever they stand.
func (s submission) shared(f field) field {
	if slices.Contains(contactPaths, f.Path) {
		return field{f.Path, masked, masked}
	}
	mask := s.mask()
	return field{f.Path, mask.apply(f.Value), mask.apply(f.Quote)}
}

type submissionFilter struct {
	Query         string
	Limit, Offset whole
}

// listSubmissions searches metadata only, so that a query cannot probe a CV's text.
func listSubmissions(c *call, filter submissionFilter) ([]metadata, error) {
	all, err := submissions.list(c, "")
	found := []metadata{}
	for _, s := range all {
		lacks := func(term string) bool { return !containsFold(s.ID+" "+s.Role+" "+s.Status, term) }
		if !slices.ContainsFunc(strings.Fields(filter.Query), lacks) {
			found = append(found, s.metadata)
		}
	}
	found = found[min(int(filter.Offset), len(found)):]
	return found[:min(cmp.Or(int(filter.Limit), 100), len(found))], err
}

func getSubmission(c *call) (metadata, error) {
	s, err := submissions.requested(c)
	return s.metadata, err
}

type evidence struct {
	Revision int     `json:"revision"`
	Fields   []field `json:"fields"`
}

func getEvidence(c *call, in struct{ Paths []string }) (evidence, error) {
	s, err := submissions.requested(c)
	if err != nil {
		return evidence{}, err
	}
	out := evidence{Revision: s.Revision}
	for _, path := range in.Paths {
		f, err := s.field(path)
		if err != nil {
			return out, err
		}
		out.Fields = append(out.Fields, s.shared(*f))
	}
	return out, nil
}

func createProposal(c *call, p proposal) (proposal, error) {
	s, err := submissions.requested(c)
	if err != nil {
		return p, err
	}
	if int(p.Revision) != s.Revision {
		return p, refuse(http.StatusConflict, "REVISION_STALE", "The proposal is for revision %d, but the submission is at revision %d.", p.Revision, s.Revision)
	}
	// Tried on a copy that is not saved, to refuse now what could never be accepted.
	if err := s.apply(p); err != nil {
		return p, err
	}
	p.ID, p.SubmissionID, p.Status = newID(), s.ID, "pending"
	return p, proposals.put(c, s.ID, p.ID, p)
}

// Overtaken reports whether one of the proposal's fields has changed since it was written.
func (s submission) Overtaken(p proposal) bool {
	return slices.ContainsFunc(p.Changes, func(f field) bool { return s.Changed[f.Path] > int(p.Revision) })
}

func (s *submission) apply(p proposal) error {
	if s.Changed == nil {
		s.Changed = map[string]int{}
	}
	for _, change := range p.Changes {
		f, err := s.field(change.Path)
		if err != nil {
			return err
		}
		if strings.Contains(change.Value, masked) {
			return badRequest("The new value of %s holds %s, which would replace the text that it hides. Write the value without that part.", change.Path, masked)
		}
		f.Value, s.Changed[f.Path] = change.Value, s.Revision+1
	}
	return nil
}
