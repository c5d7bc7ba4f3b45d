package endpoint

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

const thingsAPI = `
openapi: 3.0.3
info: {title: Things, version: "1"}
security: [{key: []}]
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Token}}
  schemas:
    Node:
      type: object
      properties:
        id: {type: string}
        count: {type: integer, minimum: 1}
        year: {type: string}
        note: {type: string, nullable: true}
        children: {type: array, items: {$ref: "#/components/schemas/Node"}}
paths:
  /things:
    get:
      operationId: findThings
      parameters:
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: string}}}
        - {name: filter, in: query, style: deepObject, schema: {type: object}}
        - {name: limit, in: query, schema: {type: integer}}
    post:
      operationId: addThings
      requestBody: {required: true, content: {application/json: {schema: {type: array, items: {type: number}}}}}
  /things/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get: {operationId: getThing}
    delete: {operationId: notOffered}
    put:
      operationId: putThing
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Node"}}}}
  /flags:
    get: {operationId: getFlags, security: []}
`

// things answers with what it was asked, except for a few ids.
func things(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch strings.TrimPrefix(r.URL.Path, "/base/") {
	case "openapi.yaml":
		_, _ = io.WriteString(w, thingsAPI)
	case "flags":
		_, _ = io.WriteString(w, "{}")
	case "things/none":
		w.WriteHeader(http.StatusNoContent)
	case "things/empty":
	case "things/numbers":
		_, _ = io.WriteString(w, "{\n  \"z\": 21000000,\n  \"a\": 12345678901234567890.10\n}\n")
	case "things/spaced":
		_, _ = io.WriteString(w, `{"a": [1, 2], "b": "x, y"}`)
	case "things/file":
		_, _ = io.WriteString(w, "%PDF-1.7 file")
	case "things/broken":
		http.Error(w, "panic at 10.1.2.3:5432", http.StatusInternalServerError)
	default:
		if r.Header.Get("X-Token") != "good" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.RequestURI, body)))
	}
}

func TestOperationsNeedNoProfile(t *testing.T) {
	t.Parallel()
	api := httptest.NewServer(http.HandlerFunc(things))
	defer api.Close()
	caddy := rig.Serve(t, fmt.Sprintf(`mcp_gateway {$SITE}/mcp {
		upstream %s/base
		openapi %[1]s/base/openapi.yaml
		operations findThings addThings getThing putThing getFlags getThang
		api_keys {
			verify things
		}
	}`, api.URL))
	client := rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: "good"}
	rig.Equal(t, "tools", client.RPC("tools/list", "{}").Get("result.tools.#.name").Raw, `["find_things","add_things","get_thing","put_thing","get_flags"]`)
	rig.Contains(t, caddy.Log(), `the tool get_thang is left out`, `did you mean \"getThing\"`)
	rig.Equal(t, "a bad key on a public operation", rig.Client{T: t, URL: client.URL, Bearer: "bad"}.Try("get_flags", "{}").Status, http.StatusUnauthorized)

	for _, c := range [][3]string{
		{"find_things", `{"ids":["a","b"],"filter":{"eq":1}}`, "GET /base/things?ids=a,b&filter%5Beq%5D=1"},
		{"find_things", `{"ids":"[\"a\"]","limit":"4"}`, "GET /base/things?ids=a&limit=4"},
		{"find_things", `{"ids":null,"filter":"null","limit":""}`, "GET /base/things"},
		{"add_things", `{"body":[21000000,12345678901234567890]}`, "POST /base/things [21000000,12345678901234567890]"},
		{"put_thing", `{"id":"a?x=1","body_id":"b","year":"2024","note":null}`, `PUT /base/things/a%3Fx=1 {"id":"b","year":"2024","note":null}`},
		{"get_thing", `{"id":"none"}`, `{"ok":true}`},
		{"get_thing", `{"id":"spaced"}`, `{"a":[1,2],"b":"x, y"}`},
		{"get_thing", `{"id":"empty"}`, `{"ok":true}`},
		{"get_thing", `{"id":"numbers"}`, `{"z":21000000,"a":12345678901234567890.10}`},
	} {
		rig.Equal(t, c[1], strings.ReplaceAll(client.Try(c[0], c[1]).Text(), "%3D", "="), c[2])
	}
	for arguments, want := range map[string]string{
		`{"id":"../x"}`:                       "id",
		`{"id":""}`:                           "id",
		`{"id":"a","cuont":2}`:                "count",
		`{"id":"a","children":[{"count":0}]}`: "/children/0/count",
		`{"id":"broken"}`:                     "(HTTP 500). The change may or may not have been made",
	} {
		message := client.Fail("put_thing", arguments)
		rig.Contains(t, message, want)
		rig.Lacks(t, message, "10.1.2.3", "127.0.0.1")
	}
	link := client.Call("get_thing", `{"id":"file"}`).Get("url").Str
	rig.Equal(t, "the file", rig.Do(t, http.MethodGet, link, "").Body, "%PDF-1.7 file")
}
