package assistants

import (
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

// The tests do not run in parallel, since each assistant is a large program. Their
// commands for connecting are the connect page's own.

// conversation is a model's side of a chat, in which the gateway's tools go by their own names.
type conversation interface {
	// describe returns all that the model is told of a tool.
	describe(tool string) string
	call(tool, arguments string) (result string)
	answer(text string)
}

// edit has a model find and read a resume, and change its headline.
func (c *computer) edit(m conversation, term *terminal) {
	c.t.Helper()
	rig.Contains(c.t, m.describe("list_resumes"), "list_resumes")
	id := gjson.Get(m.call("list_resumes", `{}`), "resumes.0.id").Str
	headline := func() string {
		return c.REST(0, http.MethodGet, "/resumes/"+id, "").Want(c.t, http.StatusOK).Get("data.content.basics.headline").Str
	}
	rig.Contains(c.t, m.describe("get_resume"), "paths")
	read := m.call("get_resume", fmt.Sprintf(`{"id":%q}`, id))
	if got := gjson.Get(read, "data.content.basics.headline").Str; got == "" || got != headline() {
		c.t.Errorf("the model read the headline %q in %s", got, read)
	}

	rig.Contains(c.t, m.describe("patch_resume"), "operations", "replace", "path", "value")
	patched := m.call("patch_resume", fmt.Sprintf(`{"id":%q,"operations":[{"op":"replace","path":"/content/basics/headline","value":"Keeper of Ledgers"}]}`, id))
	rig.Equal(c.t, "the headline after "+patched, headline(), "Keeper of Ledgers")
	rig.Equal(c.t, "a version in "+patched, gjson.Get(patched, "version").Exists(), true)

	m.answer("The headline is changed.")
	rig.Contains(c.t, term.finish(), "The headline is changed.")
}

// connects has an assistant list its servers, for which it connects to them. It
// may try again, since on a busy machine it can miss a time limit of its own.
func (c *computer) connects(program string) {
	c.t.Helper()
	rig.Eventually(c.t, program+" to connect", func() bool { return connected.MatchString(c.run(program + " mcp list")) })
}

var connected = regexp.MustCompile(`(?i)\bconnected`)

// signInClaudeCode runs the manual's example, which a test of the connect page holds to that page's steps.
func signInClaudeCode(c *computer) (clientID string) {
	manual := rig.ReadManual(c.t, "../../../docs/assistants.md", "https://resumes.example.com/mcp", c.URL)
	steps := strings.Split(manual.Block("sh", "claude mcp add"), "\n")
	c.run(steps[0])
	login := c.start(steps[1])
	clientID = c.allow(login, "Claude Code")
	login.finish()
	return clientID
}

func TestClaudeCodeSignsInAndEdits(t *testing.T) {
	c := newComputer(t, "")
	rig.Equal(t, "the client ID", signInClaudeCode(c), claudeCodeID)
	rig.Contains(t, c.Log(), "metadata document could not be used", "connection refused", `"using_copy":true`)
	c.connects("claude")

	m := startClaudeModel(t)
	c.env = append(c.env, "ANTHROPIC_BASE_URL="+m.url, "ANTHROPIC_API_KEY=made-up")
	m.term = c.start(`claude --print "Change my headline." --allowedTools mcp__resumes`)
	m.listen()
	c.edit(m, m.term)
}

func signInCodex(c *computer) (clientID string) {
	steps, _ := c.steps("Codex")
	add := c.start(steps[0])
	clientID = c.allow(add, "Codex")
	rig.Contains(c.t, add.finish(), "Successfully logged in")
	return clientID
}

// startCodex starts a chat in which the user has approved the gateway's tools.
func startCodex(c *computer) codexModel {
	m := startCodexModel(c.t)
	m.term = c.start(`codex exec --skip-git-repo-check "Change my headline." -c model_provider=scripted` +
		fmt.Sprintf(` -c 'model_providers.scripted={name="Scripted",base_url=%q,wire_api="responses"}'`, m.url) +
		` -c mcp_servers.resumes.default_tools_approval_mode=approve -c mcp_servers.resumes.required=true` +
		fmt.Sprintf(` -c mcp_servers.resumes.startup_timeout_sec=%.0f`, commandLife.Seconds()))
	m.listen()
	return m
}

func TestCodexSignsInAndEdits(t *testing.T) {
	c := newComputer(t, "")
	rig.Equal(t, "the client ID", signInCodex(c), "https://chatgpt.com/oauth/codex/client.json")
	steps, _ := c.steps("Codex")
	again := c.start(steps[1])
	c.allow(again, "Codex")
	again.finish()

	m := startCodex(c)
	c.edit(m, m.term)
}

func TestAssistantsRegisterWhereDocumentsAreNotAdvertised(t *testing.T) {
	c := newComputer(t, "client_documents off")
	for _, id := range []string{signInClaudeCode(c), signInCodex(c)} {
		if !strings.HasPrefix(id, "client_") {
			t.Errorf("%s is not the ID of a registration", id)
		}
	}
	c.connects("claude")
}

// newGeminiComputer has what Gemini CLI asks at its first start already answered.
func newGeminiComputer(t *testing.T) *computer {
	c := newComputer(t, "")
	c.env = append(c.env, "GEMINI_API_KEY=made-up", "GEMINI_CLI_TRUST_WORKSPACE=true")
	c.write(".gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}}}`)
	return c
}

func TestGeminiCLISignsIn(t *testing.T) {
	c := newGeminiComputer(t)
	steps, _ := c.steps("Gemini CLI")
	c.run(steps[0])
	chat := c.start("gemini --prompt-interactive '" + steps[1] + "'")
	chat.see("Do you want to continue?")
	// The question is drawn before it takes keys.
	chat.await("it opened a browser", func() bool {
		chat.press("\r")
		return c.opened() != ""
	})
	c.allow(chat, "Gemini CLI")
	chat.see("Successfully authenticated")
	c.connects("gemini")
}

func TestOpencodeSignsIn(t *testing.T) {
	needIsolation(t)
	// opencode's callback has a fixed port, which this keeps need.FreeAddress from handing out.
	claim, err := net.ListenPacket("udp", "127.0.0.1:19876")
	if err != nil {
		t.Fatal(err)
	}
	defer claim.Close()
	c := newComputer(t, "")
	steps, _ := c.steps("opencode")
	c.run(steps[0])
	auth := c.start(steps[1])
	c.allow(auth, "OpenCode")
	rig.Contains(t, auth.finish(), "Authentication successful")
	c.connects("opencode")
}

func TestEachAssistantConnectsWithAKey(t *testing.T) {
	c := newGeminiComputer(t)
	for name, program := range map[string]string{"Claude Code": "claude", "Gemini CLI": "gemini", "opencode": "opencode"} {
		_, add := c.steps(name)
		c.run(add)
		c.connects(program)
	}
	_, config := c.steps("Codex")
	c.write(".codex/config.toml", config)
	m := startCodex(c)
	c.edit(m, m.term)
}
