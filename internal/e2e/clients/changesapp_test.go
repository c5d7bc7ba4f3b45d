package clients

import (
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// tailoring is a patch of the seeded resume with one change of each kind.
const tailoring = `{"id":%q,"operations":[
	{"op":"replace","path":"/content/basics/headline","value":"Staff Software Engineer, Payments"},
	{"op":"replace","path":"/content/experiences/@exp-1/description","value":"<ul><li>Led the move of the ledger to Go and PostgreSQL, cutting settlement from 6 hours to 20 minutes.</li><li>Designed idempotent retries that ended duplicate charges across 40 million payments a year.</li><li>Coached 5 engineers, 2 of whom now run payments &amp; risk teams.</li></ul>"},
	{"op":"move","from":"/content/skills/@skill-2","path":"/content/skills/0"},
	{"op":"add","path":"/content/skills/-","value":{"isVisible":true,"name":"Kafka","level":4,"keywords":["event streams"]}},
	{"op":"remove","path":"/content/languages/@lang-2"}]}`

// stored returns the first resume's content, which the caller has then seen.
func stored(d *sampletest.Deployment) string {
	return d.As(0).Call("get_resume", byID(resumeID(d))).Get("data").Raw
}

func TestTheChangesApp(t *testing.T) {
	t.Parallel()
	c := startChat(t)

	c.run("shows each change, and undoes them once", nil, func(t *testing.T, c chat, d *sampletest.Deployment) {
		before := stored(d)
		rig.Contains(t, c.call("patch_resume", tailoring, resumeID(d)), "5 changes saved", "From place 2 to place 1")
		c.shows("h2", `["Basics › Headline","Experiences › Example Payments › Description","Skills › PostgreSQL","Skills › Kafka","Languages › Spanish"]`)
		c.shows("del", `["Senior","Mentored","lead","Spanish · Conversational"]`)
		c.shows("ins", `["Staff",", Payments","Coached","run payments & risk","Kafka · event streams"]`)
		c.inspect("changes")

		c.do("press", "Undo", 3)
		c.do("see", "Edit undone")
		rig.Contains(t, c.do("records", "context", 1).Get("0.content.0.text").Str, "pressed Undo", "undo_resume_edit", `"base"`)
		c.do("press", "Undone")
		c.inspect("undone")
		rig.Equal(t, "calls", c.do("records", "call", 1).Get("#").Int(), 1)
		rig.Equal(t, "the resume", rawjson.Equal(stored(d), before), true)

		c.do("records", "state", 1)
		rig.Contains(t, c.do("reopen", true).Str, "Edit undone")
		// A host that saves no state offers the button again, and the gateway sees a repeat.
		c.do("reopen", false)
		c.do("press", "Undo")
		rig.Contains(t, c.do("records", "context", 2).Get("1.content.0.text").Str, `"repeated":true`)
		rig.Equal(t, "the resume", rawjson.Equal(stored(d), before), true)
		c.do("tint", "--color-background-primary", "rgb(1, 2, 3)")
	})

	c.run("shows refusals", nil, func(t *testing.T, c chat, d *sampletest.Deployment) {
		c.call("patch_resume", "%s", setHeadline(resumeID(d), "First"))
		d.As(0).Call("patch_resume", setHeadline(resumeID(d), "Second"))
		c.do("press", "Undo")
		rig.Contains(t, c.do("see", "The undo was refused").Str, "1 change saved", "Second")
		rig.Equal(t, "what the model was told", c.do("records", "context", 0).Raw, "[]")
		c.inspect("undo-refused")

		rig.Contains(t, c.call("patch_resume", `{"id":%q,"operations":[{"op":"remove","path":"/nothing"}]}`, resumeID(d)), "The edit was refused")
		c.shows("button:visible", "[]")
		rig.Contains(t, c.call("patch_resume", `{"id":%q,"operations":[{"op":"test","path":"/content/basics/headline","value":"Second"}]}`, resumeID(d)), "No new changes")
		c.inspect("edit-refused")
	})

	c.run("keeps text as text", nil, func(t *testing.T, c chat, d *sampletest.Deployment) {
		const markup = `<img src=x onerror=alert(1)></script><script>throw 1</script>`
		shown := c.call("patch_resume", `{"id":%q,"operations":[
			{"op":"replace","path":"/content/summary","value":"<p>Use &lt;b&gt;bold&lt;/b&gt; <em>well</em></p>"},
			{"op":"replace","path":"/content/skills/@skill-1/name","value":%q},
			{"op":"replace","path":"/content/basics/location","value":"東京都港区"},
			{"op":"replace","path":"/coverLetter","value":%q}]}`, resumeID(d), markup, markup+strings.Repeat("w", 3000))
		rig.Contains(t, shown, "Use <b>bold</b> well", markup, "too long to show in full")
		c.shows("main :is(img, script, b, em)", "[]")
		c.inspect("changes-markup")
	})

	c.run("folds a long list", []string{"updateModelContext", "viewState"}, func(t *testing.T, c chat, d *sampletest.Deployment) {
		const skill = `{"op":"add","path":"/content/skills/-","value":{"isVisible":true,"name":"Rust","level":1,"keywords":[]}}`
		rig.Contains(t, c.call("patch_resume", `{"id":%q,"operations":[%s]}`, resumeID(d), skill+strings.Repeat(","+skill, 44)), "45 changes saved")
		c.do("press", "Show 40 more")
		c.do("see", "And 5 more.")
		c.do("press", "Undo")
		c.do("see", "The assistant does not know about this undo")
	})

	c.run("has no button in a host that passes on no calls", []string{"serverTools"}, func(t *testing.T, c chat, d *sampletest.Deployment) {
		rig.Contains(t, c.call("patch_resume", "%s", setHeadline(resumeID(d), "First")), "1 change saved")
		c.shows("button:visible", "[]")
	})

	t.Run("follows the profile, for a client of an older protocol", func(t *testing.T) {
		c.t = t
		caddy, product := rig.New(t), sampletest.Start(t)
		caddy.Write("renamed.yaml", `
extends: standard
documents:
  resume:
    warnings:
      short: {paths: [/content/basics/headline], when: length < 6, say: This is <b>short</b>.}
tools:
  undo_resume_edit: null
  take_back: {undo: resume, rename: {id: resume}}
`)
		gateway := func(path, setting string) string {
			return "mcp_gateway {$SITE}" + path + " {\nupstream " + product.API + "\n" + setting + "\n}\n"
		}
		caddy.Configure(gateway("/renamed", "profile renamed.yaml") + gateway("/off", "undo off"))
		caddy.Start()

		rig.Equal(t, "the protocol", c.do("start", caddy.Origin+"/renamed", product.Users[0].Key, "legacy").Str, "2025-11-25")
		c.call("patch_resume", "%s", setHeadline(product.FirstResume(), "First"))
		rig.Contains(t, c.do("texts", ".warning").Get("0").Str, "Basics › Headline", "This is <b>short</b>.")
		c.inspect("changes-warning")
		c.do("press", "Undo")
		c.do("see", "Edit undone")
		call := c.do("records", "call", 1).Get("0")
		rig.Equal(t, "the call", call.Get("name").Str+" "+call.Get("arguments.resume").Str, "take_back "+product.FirstResume())

		c.do("start", caddy.Origin+"/off", product.Users[0].Key, "legacy")
		rig.Contains(t, c.call("patch_resume", "%s", setHeadline(product.FirstResume(), "Second")), "1 change saved")
		c.shows("button:visible", "[]")
	})
}
