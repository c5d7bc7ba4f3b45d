package sample

import "testing"

func TestAnalysis(t *testing.T) {
	alex, _ := seeded(t)
	alex.ok("getResumeAnalysis", alex.resumeID()).has(t, "[overallScore,scorecard.#.score,suggestions.#]", "[90,[100,100,100,60],1]")
	blank := alex.ok("createResume", `{"name":"Blank"}`).Str
	alex.ok("getResumeAnalysis", blank).has(t, "", "null")
	alex.ok("analyzeResume", blank)
	alex.ok("getResumeAnalysis", blank).has(t, "[overallScore,suggestions.#]", "[0,4]")
}
