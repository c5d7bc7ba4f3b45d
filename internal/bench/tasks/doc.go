// Package tasks counts the calls and bytes that ten everyday tasks cost an
// assistant, through the gateway and through Reactive Resume's own MCP server.
//
// The tasks are scripts, not a model. A script makes the fewest calls that it
// can, and uses only what a model would know from the user's request, the tool
// list and earlier results. Each outcome is checked through the product's REST API.
//
// Each task starts a new chat on five fresh resumes: the product's sample, and four
// that differ from it. The user names a resume, and never gives an id. The scripts
// for the product's server never fetch its 203 KB schema: they learn the fields from
// one refused patch. It gives only a link to the PDF, so it cannot fit a page.
//
//	go test ./internal/bench/tasks -run Live -v [-calls] [-pictures DIR]
//
// That prints a Markdown table. It needs:
//
//	RESUMEGATE_SHARED          for Reactive Resume's sample resume
//	RESUMEGATE_BENCH_LIVE_URL  the origin of a Reactive Resume of your own
//	RESUMEGATE_BENCH_LIVE_KEY  an API key with no quota, of a user who has no resumes
//
// Without the last two, the gateway's scripts run against a mock of the product.
package tasks
