package products

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// tour walks one built-in profile as the first user. When the test ends, it
// must have used every tool, prompt and resource that the profile lists.
type tour struct {
	*sampletest.Deployment
	rig.Client
	used map[string]bool
}

func startTour(t *testing.T, profile string) tour {
	t.Helper()
	d := deploySession(t, profile)
	w := tour{d, d.As(0), map[string]bool{}}
	offered := slices.Concat(
		offers(w.Client, "tools/list", "tools.#.name"), offers(w.Client, "prompts/list", "prompts.#.name"),
		offers(w.Client, "resources/list", "resources.#.uri"), offers(w.Client, "resources/templates/list", "resourceTemplates.#.uriTemplate"))
	t.Cleanup(func() {
		if unused := slices.DeleteFunc(offered, func(name string) bool { return w.used[name] }); len(unused) > 0 && !t.Failed() {
			t.Errorf("the tour never used %v", unused)
		}
	})
	return w
}

func deploySession(t *testing.T, profile string) *sampletest.Deployment {
	t.Helper()
	return sampletest.Deploy(t, "profile "+profile+"\noauth server {\nlogin session\n}")
}

// offers returns the sorted strings at a path in a list's result.
func offers(c rig.Client, method, path string) (names []string) {
	for _, name := range c.RPC(method, "{}").Get("result." + path).Array() {
		names = append(names, name.Str)
	}
	slices.Sort(names)
	return names
}

// offersTools checks that a client is shown exactly these tools, given as words.
func offersTools(c rig.Client, want string) {
	c.T.Helper()
	sorted := slices.Sorted(strings.FieldsSeq(want))
	rig.Equal(c.T, "tools", strings.Join(offers(c, "tools/list", "tools.#.name"), " "), strings.Join(sorted, " "))
}

// Call is the client's, and counts the tool as used.
func (w tour) Call(tool, arguments string, values ...any) gjson.Result {
	w.T.Helper()
	w.used[tool] = true
	return w.Client.Call(tool, arguments, values...)
}

// refuses checks that a call fails with a message that holds want.
func (w tour) refuses(want, tool, arguments string, values ...any) {
	w.T.Helper()
	rig.Contains(w.T, w.Fail(tool, arguments, values...), want)
}

func (w tour) result(method, params string) gjson.Result {
	w.T.Helper()
	reply := w.RPC(method, params)
	if !reply.Get("result").Exists() {
		w.T.Fatalf("%s %s: %s", method, params, reply)
	}
	return reply.Get("result")
}

// prompt returns a prompt's own text, and the resources that it embeds.
func (w tour) prompt(name, arguments string, values ...any) (text string, embedded gjson.Result) {
	w.T.Helper()
	w.used[name] = true
	messages := w.result("prompts/get", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, fmt.Sprintf(arguments, values...))).Get("messages")
	return messages.Get("#.content.text|0").Str, messages.Get("#.content.resource")
}

// resource reads a resource, or a template with this id.
func (w tour) resource(uri, id string) string {
	w.T.Helper()
	w.used[uri] = true
	return w.result("resources/read", fmt.Sprintf(`{"uri":%q}`, strings.Replace(uri, "{id}", id, 1))).Get("contents.0.text").Str
}

// complete returns the completions of a prompt's argument.
func (w tour) complete(prompt, argument, typed string) gjson.Result {
	w.T.Helper()
	const params = `{"ref":{"type":"ref/prompt","name":%q},"argument":{"name":%q,"value":%q}}`
	return w.result("completion/complete", fmt.Sprintf(params, prompt, argument, typed)).Get("completion.values")
}

// stored is what the sample itself holds at a path below its REST base.
func (w tour) stored(path string) gjson.Result {
	w.T.Helper()
	return gjson.Parse(w.REST(0, http.MethodGet, path, "").Body)
}

// has checks the JSON at a gjson path, against want as formatted by Sprintf.
func (w tour) has(value gjson.Result, path, want string, values ...any) {
	w.T.Helper()
	rig.Equal(w.T, path, value.Get(path).Raw, fmt.Sprintf(want, values...))
}

// downloads checks that a tool's link gives a PDF as an attachment.
func (w tour) downloads(link gjson.Result, filename string, headers ...string) {
	w.T.Helper()
	file := rig.Do(w.T, http.MethodGet, link.Get("url").Str, "", headers...)
	rig.Contains(w.T, file.Header.Get("Content-Disposition"), "attachment", filename)
	rig.Equal(w.T, "the file is a PDF", strings.HasPrefix(file.Body, "%PDF-"), true)
}

// connect signs a new assistant in, asking for a scope. The user allows what
// starts ticked, and ticks these besides.
func connect(t testing.TB, d *sampletest.Deployment, user *rig.Visitor, scope string, ticks ...string) rig.Client {
	t.Helper()
	return rig.Client{T: t, URL: d.URL, Bearer: user.Register(d.URL, "Tour").SignIn(scope, ticks...).Access}
}

// lacksScope checks that a tool is refused for want of a scope.
func lacksScope(c rig.Client, scope, tool string) {
	c.T.Helper()
	reply := c.Try(tool, "{}")
	rig.Equal(c.T, tool+" status", reply.Status, http.StatusForbidden)
	rig.Contains(c.T, reply.Header.Get("WWW-Authenticate"), "insufficient_scope", scope)
}
