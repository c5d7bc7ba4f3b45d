package clients

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

const (
	sdkPackage    = "@modelcontextprotocol/sdk"
	clientPackage = "@modelcontextprotocol/client"

	seededHeadline = "Senior Software Engineer"
	headlinePath   = "/content/basics/headline"
)

// agent is a connected MCP client. Results are the protocol's JSON.
type agent interface {
	listTools() (gjson.Result, error)
	callTool(name, arguments string) (gjson.Result, error)
}

// typeScript is client.mjs.
type typeScript struct{ script }

func (c typeScript) listTools() (gjson.Result, error) { return c.try("listTools") }

func (c typeScript) callTool(name, arguments string) (gjson.Result, error) {
	return c.try("callTool", name, json.RawMessage(arguments))
}

// goClient is the Go SDK's.
type goClient struct {
	t *testing.T
	*mcp.ClientSession
}

func connectGo(t *testing.T, transport mcp.Transport, version string) (goClient, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "example", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	return goClient{t, session}, err
}

func (c goClient) listTools() (gjson.Result, error) { return asJSON(c.ListTools(c.t.Context(), nil)) }

func (c goClient) callTool(name, arguments string) (gjson.Result, error) {
	return asJSON(c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}))
}

func asJSON(result mcp.Result, err error) (gjson.Result, error) {
	if err != nil {
		return gjson.Result{}, err
	}
	encoded, err := json.Marshal(result)
	return gjson.ParseBytes(encoded), err
}

// call calls a tool that must succeed, and returns its text as JSON.
func call(t *testing.T, a agent, name, arguments string) gjson.Result {
	t.Helper()
	result, err := a.callTool(name, arguments)
	if err != nil || result.Get("isError").Bool() {
		t.Fatalf("%s: %v %s", name, err, result.Raw)
	}
	return gjson.Parse(result.Get("content.0.text").Str)
}

// resumeID is the id of the first user's main resume.
func resumeID(d *sampletest.Deployment) string {
	return d.REST(0, http.MethodGet, "/resumes", "").Get(`#(name=="Software Engineer").id`).Str
}

func storedHeadline(d *sampletest.Deployment, id string) string {
	return d.REST(0, http.MethodGet, "/resumes/"+id, "").Get("data.content.basics.headline").Str
}

func byID(id string) string { return fmt.Sprintf(`{"id":%q}`, id) }

func setHeadline(id, headline string) string {
	return fmt.Sprintf(`{"id":%q,"operations":[{"op":"replace","path":%q,"value":%q}]}`, id, headlinePath, headline)
}

// edit has an agent change the headline, and checks that the sample has it.
func edit(t *testing.T, a agent, d *sampletest.Deployment, headline string) {
	t.Helper()
	id := resumeID(d)
	call(t, a, "patch_resume", setHeadline(id, headline))
	rig.Equal(t, "the stored headline", storedHeadline(d, id), headline)
}

func TestTypeScriptClients(t *testing.T) {
	t.Parallel()
	for name, version := range map[string]string{sdkPackage: "2025-11-25", clientPackage: "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			d := sampletest.Deploy(t, "")
			client := typeScript{startScript(t, "client.mjs", name, d.URL, d.Product.Users[0].Key)}
			rig.Equal(t, "the protocol version", client.do("connect").Str, version)
			workOnAResume(t, client, d)
		})
	}
}

func TestGoClient(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			d := sampletest.Deploy(t, "")
			withKey := oauth2.NewClient(t.Context(), oauth2.StaticTokenSource(&oauth2.Token{AccessToken: d.Product.Users[0].Key}))
			client, err := connectGo(t, &mcp.StreamableClientTransport{Endpoint: d.URL, HTTPClient: withKey}, version)
			if err != nil {
				t.Fatal(err)
			}
			defer client.Close()
			rig.Equal(t, "the protocol version", client.InitializeResult().ProtocolVersion, version)
			workOnAResume(t, client, d)
		})
	}
}

// workOnAResume lists, reads, previews, patches and deletes.
func workOnAResume(t *testing.T, a agent, d *sampletest.Deployment) {
	tools, err := a.listTools()
	if err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, tools.Get("tools.#.name").Raw, `"list_resumes"`, `"get_resume"`, `"preview_resume_patch"`, `"patch_resume"`, `"delete_resume"`)

	id := call(t, a, "list_resumes", "{}").Get(`resumes.#(name=="Software Engineer").id`).Str
	rig.Equal(t, "the listed id", id, resumeID(d))
	read := call(t, a, "get_resume", byID(id))
	rig.Equal(t, "the headline read", read.Get("data.content.basics.headline").Str, seededHeadline)

	const headline = "Ingénieure <R&D> 履歴書"
	before := d.REST(0, http.MethodGet, "/resumes/"+id, "").Body
	rig.Contains(t, call(t, a, "preview_resume_patch", setHeadline(id, headline)).Raw, headline)
	refused, err := a.callTool("patch_resume", fmt.Sprintf(`{"id":%q,"operations":[{"op":"replace","path":%q,"value":[]}]}`, id, headlinePath))
	if err != nil || !refused.Get("isError").Bool() {
		t.Errorf("want a tool error for a headline that is a list, got %v %s", err, refused.Raw)
	}
	rig.Equal(t, "the resume after a preview and a refusal", d.REST(0, http.MethodGet, "/resumes/"+id, "").Body, before)

	edit(t, a, d, headline)

	call(t, a, "delete_resume", byID(id))
	rig.Equal(t, "the deleted resume", d.REST(0, http.MethodGet, "/resumes/"+id, "").Status, http.StatusNotFound)
}
