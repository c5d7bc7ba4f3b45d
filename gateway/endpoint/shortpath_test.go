package endpoint

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/document/history"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

func init() { need.Seed() }

// mostly draws one of the usual values, and now and then an odd one.
func mostly(t *rapid.T, label string, usual []string, odd ...string) string {
	if rapid.IntRange(0, 15).Draw(t, label+" is odd") == 9 {
		return rapid.SampledFrom(odd).Draw(t, label)
	}
	return rapid.SampledFrom(usual).Draw(t, label)
}

// object leaves out the members whose value is "".
func object(namesAndValues ...string) string {
	var members []string
	for pair := range slices.Chunk(namesAndValues, 2) {
		if pair[1] != "" {
			members = append(members, `"`+pair[0]+`":`+pair[1])
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func drawCall(t *rapid.T) (body string, headers map[string]string) {
	version := mostly(t, "version", append([]string{"", modernVersion}, versions...), "2024-11-05", "2099-01-01", "junk")
	name := mostly(t, "name", []string{"hello", "echo", "fetch"}, "", "Echo", "absent")
	method := rapid.SampledFrom([]string{methodCallTool, methodCallTool, methodListTools, methodGetPrompt, methodReadResource}).Draw(t, "kind")
	uri := mostly(t, "uri", []string{"note://a", "note://missing", "note://fixed"}, "", "note://a/b", "other://a")
	text := string(rawjson.Marshal(rapid.String().Draw(t, "text")))
	meta := mostly(t, "meta", []string{"", "{}", `{"progressToken":1}`}, "null", "[]", `{"traceparent":5}`, `{"io.modelcontextprotocol/protocolVersion":"2025-06-18"}`)
	if version == modernVersion || rapid.IntRange(0, 7).Draw(t, "modern body") == 5 {
		meta = object(
			"io.modelcontextprotocol/protocolVersion", mostly(t, "body version", []string{`"` + modernVersion + `"`}, "", "5", `"2099-01-01"`, `"2025-11-25"`),
			"io.modelcontextprotocol/clientCapabilities", mostly(t, "capabilities", []string{"{}", `{"roots":{},"elicitation":{"form":{}}}`}, "", "null", "5", `{"roots":5}`, `{"sampling":[]}`),
			"io.modelcontextprotocol/clientInfo", mostly(t, "client", []string{"", `{"name":"c","version":"1"}`}, "null", "5", `{"name":5}`),
		)
	}
	params := object(
		"name", mostly(t, "first name", []string{""}, `"hello"`, "5", "null"),
		"name", `"`+name+`"`,
		"uri", `"`+uri+`"`,
		"cursor", mostly(t, "cursor", []string{"", `""`}, `"next"`, "5", "null"),
		"Name", mostly(t, "other case", []string{""}, `"hello"`),
		"arguments", mostly(t, "arguments", []string{"", "{}", object("text", text), `{"count":"4"}`, `{"path":"a"}`, `{"path":"missing"}`}, "null", "[]", `"{}"`, "5", `{ "count" : 1e2 }`),
		"_meta", meta,
		"requestState", mostly(t, "state", []string{""}, `"s"`, "5"),
	)
	body = object(
		"jsonrpc", mostly(t, "jsonrpc", []string{`"2.0"`}, "", `"1.0"`, "2"),
		"id", mostly(t, "id", []string{"0", "7", "999999999999999", `""`, text}, "", "null", "-1", "1.5", "1e2", "9007199254740993", "{}", "true"),
		"method", mostly(t, "method", []string{`"` + method + `"`, `"` + strings.Replace(method, "/", `\/`, 1) + `"`}, `"Tools/Call"`, "", "5"),
		"params", mostly(t, "params", []string{params}, "", "null", "[]"),
		"error", mostly(t, "error", []string{""}, "5", `{"code":1}`),
	)
	return body, map[string]string{
		"Content-Type": mostly(t, "type", []string{"application/json", "application/json; charset=utf-8"}, "", "text/plain", "APPLICATION/JSON", "application/json;;="),
		versionHeader:  version,
		methodHeader:   mostly(t, "method header", []string{method}, "", "tools/list"),
		nameHeader:     mostly(t, "name header", []string{map[string]string{methodCallTool: name, methodGetPrompt: name, methodReadResource: uri}[method]}, "", "hello"),
	}
}

const testProfile = `
tools:
  hello: {text: "Hello <\"wörld\"> \u2028"}
  echo: {operation: POST echo, read_only: true, structured: true, args: {"text?": Text., "count?": {type: integer}}}
  fetch: {operation: "GET {path}"}
documents:
  note: {read: "GET notes/{id}"}
resources:
  note: {uri: "note://{id}", read: note}
  fixed: {uri: "note://fixed", text: "# Fixed"}
prompts:
  hello: {text: Hello., description: Greets., embed: ["note://fixed"]}
  echo: {text: "Say {text}.", args: {text: {}}}
  fetch: {text: Read it., args: {path: {optional: true}}, embed: ["note://{path}"]}
`

// newTestServer's upstream answers with the request's body, and has nothing at "missing".
func newTestServer(t *testing.T) *server {
	t.Helper()
	profile, err := config.Parse("test.yaml", []byte(testProfile))
	if err != nil {
		t.Fatal(err)
	}
	records := store.OpenBolt(filepath.Join(t.TempDir(), "store.db"))
	t.Cleanup(func() { records.Close() })
	surface := tool.Build(tool.Options{Profile: profile, API: new(upstream.API), History: history.New(records, secret.NewKey()),
		Upstream: upstream.New(upstream.Options{Base: &url.URL{Scheme: "https", Host: "example.com"}}),
		Do: func(_ context.Context, _ *auth.Caller, request openapi.Request) (*upstream.Reply, error) {
			if strings.HasSuffix(request.Path, "missing") {
				return nil, &upstream.Error{Status: http.StatusNotFound, Message: "Not found."}
			} else if strings.Contains(request.Path, "notes/") {
				request.Body = []byte(`{"text":"a \"note\""}`)
			}
			return &upstream.Reply{Status: http.StatusOK, Body: request.Body}, nil
		},
	})
	if len(surface.LeftOut) > 0 {
		t.Fatal(surface.LeftOut)
	}
	return newServer(Options{Profile: profile, Resource: &auth.Resource{URL: &url.URL{Scheme: "https", Host: "example.com"}}}, surface)
}

func TestTheShortPathAnswersAsTheSDKDoes(t *testing.T) {
	server := newTestServer(t)
	taken, left := 0, 0
	for range 20 {
		rapid.Check(t, func(t *rapid.T) {
			strict := rapid.Bool().Draw(t, "strict")
			body, headers := drawCall(t)
			decoded := func() *call {
				request := httptest.NewRequest(http.MethodPost, "/mcp", nil)
				for name, value := range headers {
					request.Header.Set(name, value)
				}
				c := newCall(httptest.NewRecorder(), request)
				c.caller = &auth.Caller{AllScopes: true}
				if err := c.message.decode([]byte(body), request.Header, strict); err != nil {
					t.Fatalf("refused: %v", err)
				}
				return c
			}
			if !server.isPlain(&decoded().message) {
				left++
				return
			}
			taken++
			short := server.shortPath(decoded())
			long, err := server.throughSDK(decoded(), []byte(body))
			if err != nil || short.status != long.status || !rawjson.Valid(short.body) || !rawjson.Equal(string(short.body), string(long.body)) {
				t.Fatalf("%s\nshort path: %d %s\nSDK:        %d %s %v", body, short.status, short.body, long.status, long.body, err)
			}
		})
	}
	if taken < left/4 || left < taken/10 {
		t.Errorf("the short path took %d calls and left %d, which says too little about one of them", taken, left)
	}
}
