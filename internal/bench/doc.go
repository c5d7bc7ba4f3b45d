// Package bench measures the gateway as a real process over loopback, beside
// plain Caddy and other MCP gateways, and prints Markdown tables. It needs Linux.
//
//	go test ./internal/bench -run '^$' -bench . [-cases REGEXP] [-rounds N] [-duration D] [-profiles DIR]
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
