// Package bench measures the gateway as a real process over loopback, beside
// plain Caddy and other MCP gateways, and prints Markdown tables. It needs Linux.
//
//	go test ./internal/bench -run '^$' -bench . [-cases REGEXP] [-rounds N] [-duration D] [-profiles DIR]
//
// CPU is the process's own. The collector, the rate limit and the audit log are as by
// default, except that the limit is too high to reach. The plain proxy moves the
// upstream's reply or, where there is none, as many bytes as the gateway's has. With 256
// clients the proxy's own cost rises, which flatters those multiples. The case
// read-changed meets new content in one resume each time, and read-first a new resume.
// The growth cases are each judged beside the same work at a tenth of the size.
// Not timed are "login session", the operator's password and client_credentials.
//
// Without -bench, a short test only checks each case's replies. These cases run
// where what they need is present, and are listed as left out otherwise:
//
//	redis      redis-server or valkey-server on PATH
//	real       (and import) RESUMEGATE_SHARED, for Reactive Resume's OpenAPI document and sample resume
//	jedisct1   openapi-mcp on PATH, from jedisct1/openapi-mcp
//	ivotoby    openapi-mcp-server on PATH, from npm's @ivotoby/openapi-mcp-server
//	fastmcp    RESUMEGATE_BENCH_PYTHON, a Python that can import fastmcp
//	live       RESUMEGATE_BENCH_LIVE_URL, the origin of a Reactive Resume on loopback, and
//	           RESUMEGATE_BENCH_LIVE_KEY, an API key with no quota; resumes are made and deleted
package bench
