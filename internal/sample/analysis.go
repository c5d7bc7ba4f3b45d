package sample

import (
	"fmt"
	"strings"
)

type analysis struct {
	OverallScore int          `json:"overallScore"`
	Scorecard    []score      `json:"scorecard"`
	Suggestions  []suggestion `json:"suggestions"`
	Method       string       `json:"method"`
	UpdatedAt    stamp        `json:"updatedAt"`
}

type score struct {
	Dimension string `json:"dimension"`
	Score     int    `json:"score"`
	Rationale string `json:"rationale"`
}

type suggestion struct {
	Title string `json:"title"`
}

const analyses table[*analysis] = "analysis"

// rules each count something in a resume, and score it against a target.
var rules = []struct {
	dimension, counted, advice string
	target                     int
	count                      func(sheet) int
}{
	{"Contact", "ways to reach you", "Add an email address, a phone number and a location.", 3,
		func(s sheet) int { return len(s.Contacts) }},
	{"Summary", "words in the summary", "Write a summary of two or three sentences.", 25,
		func(s sheet) int { return len(strings.Fields(s.text("summary"))) }},
	{"Impact", "lines of experience with a figure", "Give more of your results a figure.", 4,
		func(s sheet) (n int) {
			for line := range strings.Lines(s.text("experiences")) {
				if strings.ContainsAny(line, "0123456789") {
					n++
				}
			}
			return n
		}},
	{"Skills", "skills", "List more of your skills.", 5,
		func(s sheet) int { return len(s.entries("skills")) }},
}

func analyzeResume(c *call) (*analysis, error) { return analyze(c, c.request.PathValue("id")) }

func analyze(c *call, id string) (*analysis, error) {
	r, err := resumes.get(c, id)
	if err != nil {
		return nil, err
	}
	a := &analysis{Suggestions: []suggestion{}, Method: "Fixed rules, not AI. Scores run from 0 to 100.", UpdatedAt: now()}
	s := sheetOf(r.Data)
	for _, rule := range rules {
		n := rule.count(s)
		points := min(100, 100*n/rule.target)
		a.OverallScore += points
		a.Scorecard = append(a.Scorecard, score{rule.dimension, points, fmt.Sprintf("%d %s; the target is %d.", n, rule.counted, rule.target)})
		if n < rule.target {
			a.Suggestions = append(a.Suggestions, suggestion{rule.advice})
		}
	}
	a.OverallScore /= len(rules)
	return a, analyses.put(c, r.ID, r.ID, a)
}

func getResumeAnalysis(c *call) (*analysis, error) {
	r, err := resumes.requested(c)
	if err != nil {
		return nil, err
	}
	return analyses.getOrZero(c, r.ID)
}
