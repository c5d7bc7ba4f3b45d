package sample

import "testing"

func TestDiscovery(t *testing.T) {
	alex, _ := seeded(t)
	draft := func() string { return alex.ok("draftJobSearch", `{"resumeId":"`+alex.resumeID()+`"}`).Get("id").Str }
	id := draft()
	alex.ok("getJobSearch", id).has(t, "[status,targets]", `["draft",["Senior Software Engineer","Software Engineer"]]`)
	alex.ok("listDiscoveryMatches").has(t, "", "[]")
	alex.ok("startJobSearch", id).has(t, "[status,found]", `["completed",2]`)
	alex.refused("409 SEARCH_ALREADY_STARTED", "startJobSearch", id)

	found := alex.ok("listDiscoveryMatches")
	found.has(t, "#.[company,matchScore]", `[["Example Maps",100],["Example Games",50]]`)
	alex.ok("addJob", `{"url":`+found.Get("0.sourceUrl").Raw+`}`)
	alex.ok("startJobSearch", draft())
	alex.ok("startJobSearch", draft())
	alex.ok("listDiscoveryMatches").has(t, "#.company", `["Example Games"]`)
	alex.refused("402 SEARCHES_EXHAUSTED", "startJobSearch", draft())
}
