package sample

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

type posting struct {
	URL         string   `json:"sourceUrl"`
	Company     string   `json:"company"`
	Role        string   `json:"role"`
	Location    string   `json:"location"`
	Description string   `json:"jobDescription"`
	Keywords    []string `json:"keywords"`
}

// board stands for the job boards that a real product would search.
var board = []posting{
	{"https://jobs.example.com/bank/platform", "Example Bank", "Platform Engineer", "Remote",
		"Run the platform that 40 teams deploy to.", []string{"Kubernetes", "Go", "Terraform"}},
	{"https://jobs.example.com/maps/backend", "Example Maps", "Senior Software Engineer", "Sampleton",
		"Build the routing services behind our maps.", []string{"Go", "PostgreSQL", "gRPC"}},
	{"https://jobs.example.com/games/server", "Example Games", "Software Engineer, Online Services", "Remote",
		"Keep matchmaking quick for a million players.", []string{"Go", "Redis", "Rust", "Kubernetes"}},
	{"https://jobs.example.com/books/design", "Example Books", "Senior Product Designer", "Exampleville",
		"Shape our reading apps, from research to release.", []string{"Research", "Prototyping", "Accessibility"}},
	{"https://jobs.example.com/rail/design", "Example Rail", "Product Designer, Ticketing", "Remote",
		"Make buying a ticket take ten seconds.", []string{"Research", "Service design"}},
}

// match is the percentage of the posting's keywords that are among the resume's skills.
func (p posting) match(r resume) *int {
	if len(p.Keywords) == 0 {
		return nil
	}
	var skills []string
	for _, skill := range gjson.GetBytes(r.Data, "content.skills").Array() {
		skills = append(skills, texts(skill, "name", "keywords")...)
	}
	found := 0
	for _, keyword := range p.Keywords {
		if slices.ContainsFunc(skills, func(skill string) bool { return strings.EqualFold(skill, keyword) }) {
			found++
		}
	}
	return new(100 * found / len(p.Keywords))
}

type search struct {
	ID       string   `json:"id"`
	ResumeID string   `json:"resumeId"`
	Status   string   `json:"status"`
	Targets  []string `json:"targets"`
	Found    int      `json:"found"`
	Method   string   `json:"method"`
}

type match struct {
	posting
	MatchScore *int   `json:"matchScore"`
	ResumeID   string `json:"resumeId"`
}

const (
	searches table[search] = "job search"
	matches  table[match]  = "match"
)

func draftJobSearch(c *call, in struct{ ResumeID string }) (search, error) {
	r, err := resumes.get(c, in.ResumeID)
	if err != nil {
		return search{}, err
	}
	targets := texts(gjson.GetBytes(r.Data, "content"), "basics.headline", "experiences.#.position")
	if len(targets) == 0 {
		return search{}, badRequest("The resume needs a headline or a position to search for.")
	}
	slices.Sort(targets)
	s := search{
		ID: newID(), ResumeID: r.ID, Status: "draft", Targets: slices.Compact(targets),
		Method: "The resume's job titles are looked up on a built-in list of placeholder postings, without AI.",
	}
	return s, searches.put(c, "", s.ID, s)
}

func startJobSearch(c *call) (search, error) {
	s, err := searches.requested(c)
	if err != nil {
		return s, err
	}
	if s.Status != "draft" {
		return s, refuse(http.StatusConflict, "SEARCH_ALREADY_STARTED", "This search has already run.")
	}
	r, err := resumes.get(c, s.ResumeID)
	if err := cmp.Or(err, c.spend(&c.user.Searches, "SEARCHES_EXHAUSTED", "job searches")); err != nil {
		return s, err
	}
	for _, p := range board {
		if !slices.ContainsFunc(s.Targets, func(target string) bool { return containsFold(p.Role, target) }) {
			continue
		}
		s.Found++
		if err := matches.put(c, "", hash(c.user.ID, p.URL), match{p, p.match(r), r.ID}); err != nil {
			return s, err
		}
	}
	s.Status = "completed"
	return s, searches.put(c, "", s.ID, s)
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// listDiscoveryMatches leaves out the jobs that are already tracked.
func listDiscoveryMatches(c *call) ([]match, error) {
	found, err := matches.list(c, "")
	tracked, trackedErr := applications.list(c, "")
	found = slices.DeleteFunc(found, func(m match) bool {
		return slices.ContainsFunc(tracked, func(a application) bool { return a.URL == m.URL })
	})
	slices.SortStableFunc(found, func(a, b match) int { return *b.MatchScore - *a.MatchScore })
	return found, cmp.Or(err, trackedErr)
}
