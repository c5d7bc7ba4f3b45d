package operations

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// metric returns the value of one of the gateway's series, or "".
func (n *node) metric(series string, labels ...any) string {
	n.t.Helper()
	_, rest, _ := strings.Cut(n.Ask("GET", "/metrics", ""), "\ncaddy_mcp_"+fmt.Sprintf(series, labels...)+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func TestMetricsOfTwoGatewaysAcrossAReload(t *testing.T) {
	t.Parallel()
	const second = publicOrigin + "/second"
	product := sampletest.Start(t)
	n, r := newNode(t, product), firstResume(product)
	n.Configure(fmt.Sprintf("mcp_gateway %s {\nupstream %s\n}\nmcp_gateway %s {\nupstream %[2]s\n}", publicURL, product.API, second))
	n.Start()
	other := rig.Client{T: t, URL: n.local(second), Bearer: product.Users[0].Key}
	for round := range 2 {
		n.as(0).Call("get_resume", `{"id":%q}`, r.id)
		n.as(0).Fail("get_resume", `{"id":"missing"}`)
		n.as(0).Try("made_up_tool", `{}`)
		n.with("sample_wrong").Try("list_resumes", `{}`)
		other.Call("list_resumes", `{}`)
		// An edit in the product makes the version that was read a stale one.
		rig.Do(t, "PUT", product.API+"/resumes/"+r.id, fmt.Sprintf(`{"name":"Round %d"}`, round), "x-api-key", other.Bearer)
		r.mustAdd(n.as(0), fmt.Sprint("skill ", round))

		for _, c := range []struct{ series, gateway, want string }{
			{`calls_total{gateway=%q,outcome="ok",tool="get_resume"}`, publicURL, "1"},
			{`calls_total{gateway=%q,outcome="upstream_refused",tool="get_resume"}`, publicURL, "1"},
			{`calls_total{gateway=%q,outcome="ok",tool="list_resumes"}`, publicURL, ""},
			{`calls_total{gateway=%q,outcome="ok",tool="list_resumes"}`, second, "1"},
			{`call_duration_seconds_count{gateway=%q,tool="get_resume"}`, publicURL, "2"},
			{`refusals_total{gateway=%q,reason="unauthorized"}`, publicURL, "1"},
			{`conflicts_total{gateway=%q}`, publicURL, "1"},
			{`conflicts_total{gateway=%q}`, second, "0"},
			{`webhook_backlog{gateway=%q}`, second, "0"},
		} {
			rig.Equal(t, fmt.Sprintf(c.series, c.gateway), n.metric(c.series, c.gateway), c.want)
		}
		rig.Lacks(t, n.Ask("GET", "/metrics", ""), "made_up_tool")
		n.Reload()
	}
}

func TestAuditLine(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n, r := startNode(t, product), firstResume(product)
	user := signIn(t, n)
	arguments := fmt.Sprintf(`{"id":%q,"operations":[{"op":"replace","path":"/content/basics/headline","value":"Lighthouse keeper"}]}`, r.id)
	reply := n.with(user.Access).RPC("tools/call", `{"name":"patch_resume","arguments":`+arguments+`}`, "X-Forwarded-For", "192.0.2.7")
	line := n.audit(reply)
	for field, want := range map[string]string{
		"logger": "http.handlers.mcp_gateway", "level": "info", "user": product.Users[0].ID, "client": "Test Assistant", "address": "192.0.2.7",
		"method": "tools/call", "tool": "patch_resume", "document_id": r.id, "outcome": "ok", "status": "200",
		"credential": api(n, user.Access, "GET", "/events", "").Get("items.0.credential").Str,
	} {
		rig.Equal(t, field, line.Get(field).String(), want)
	}
	rig.Equal(t, "it has a duration", line.Get("duration").Float() > 0, true)

	for outcome, reply := range map[string]rig.Reply{
		"patch_refused":      n.as(0).Try("patch_resume", strings.Replace(arguments, "headline", "isLighthouse", 1)),
		"error":              n.as(0).Try("get_resume", `{"title":"Lighthouse years"}`),
		"upstream_refused":   n.as(0).Try("get_resume", `{"id":"Lighthouse years"}`),
		"insufficient_scope": n.with(user.Access).Try("delete_resume", `{"id":%q}`, r.id),
		"unauthorized":       n.with("").RPC("tools/list", `{}`, "x-api-key", "sample_Lighthouse"),
	} {
		rig.Equal(t, "outcome", n.audit(reply).Get("outcome").Str, outcome)
	}
	n.as(0).Try("list_resumes", `{"tags":["Lighthouse"]}`)
	rig.Do(t, "GET", n.local("/elsewhere"), "")
	rig.Eventually(t, "the access log's line for the rest of the site", func() bool { return n.says(`"uri":"/elsewhere"`) })
	rig.Lacks(t, n.Log(), "Lighthouse", product.Users[0].Key, user.Access, user.Refresh)
}

func TestTraceContextReachesTheUpstream(t *testing.T) {
	t.Parallel()
	const (
		inHeader = "00-11111111111111111111111111111111-1111111111111111-01"
		inMeta   = "00-22222222222222222222222222222222-2222222222222222-01"
	)
	product := sampletest.Start(t)
	n := startNode(t, product)
	var seen atomic.Value
	intercept(product, func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPost {
			seen.Store(r.Header.Get("Traceparent") + " " + r.Header.Get("Tracestate") + " " + r.Header.Get("Baggage"))
		}
		return false
	})
	for _, c := range []struct{ name, header, meta, want string }{
		{"the header", inHeader, `{}`, inHeader + " from=header "},
		{"_meta wins", inHeader, `{"traceparent":"` + inMeta + `","tracestate":"from=meta","baggage":"a=1"}`, inMeta + " from=meta a=1"},
		{"a malformed one is dropped", "nonsense", `{"traceparent":"00-1\r\nX-Evil: 1"}`, "  "},
	} {
		reply := n.as(0).RPC("tools/call", fmt.Sprintf(`{"name":"create_folder","arguments":{"name":%q},"_meta":%s}`, c.name, c.meta),
			"Traceparent", c.header, "Tracestate", "from=header")
		rig.Equal(t, c.name+": success", reply.Succeeded(), true)
		rig.Equal(t, c.name, seen.Load().(string), c.want)
	}
}
