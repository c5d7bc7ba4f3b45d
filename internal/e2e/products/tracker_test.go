package products

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

const (
	tinyPDF    = "%PDF-1.4\n\xff\x00\n%%EOF"
	noProvider = "No AI provider"
)

// trackerCall is one of the 19 tracker tools of Reactive Resume's own MCP server, done with one of ours.
type trackerCall struct {
	theirs, ours string
	// In arguments, $ID is a job's id, $ENTRY that of a note, and $TAG a tag that only this test uses.
	arguments string
	// request is the start of the last request that the product gets, and want is in our answer.
	request, want string
}

var trackerCalls = []trackerCall{
	{"create_application", "add_job", `{"company":"Acme","role":"Engineer","url":"https://example.com/job","jobDescription":"Go","resumeId":"$RESUME","status":"applied","stageEnteredAt":"2020-01-02","source":"$TAG","salary":"","tags":["$TAG"],"contacts":[{"name":"Kim"}]}`,
		`POST /applications {"company":"Acme","contacts":[{"name":"Kim"}],"jobDescription":"Go","resumeId":"$RESUME","role":"Engineer","source":"$TAG","sourceUrl":"https://example.com/job","stageEnteredAt":"2020-01-02","status":"applied","tags":["$TAG"]}`, `"id"`},
	{"import_applications", "import_applications", `{"items":[{"company":"B","role":"r","tags":["$TAG"]}]}`,
		`POST /applications/import {"items":[{"company":"B","role":"r","tags":["$TAG"]}]}`, `{"imported":1}`},
	{"read_application", "get_application", `{"id":"$ID"}`, `GET /applications/$ID`, `"name":"Kim"`},
	{"list_application_tags", "get_application_stats", `{}`, `GET /applications/stats`, `"$TAG"`},
	{"get_application_stats", "get_application_stats", `{}`, `GET /applications/stats`, `"byStage":[{`},
	{"update_application", "update_application", `{"id":"$ID","location":"Köln","addTags":["go"],"addContacts":[{"name":"Sam"}]}`,
		`PUT /applications/$ID {"contacts":[{"name":"Kim","role":"","type":""},{"name":"Sam","role":"","type":""}],"location":"Köln","tags":["$TAG","go"]}`, `"tags":["$TAG"`},
	{"add_application_note", "save_application_entry", `{"id":"$ID","text":"Called","date":"2020-02-03"}`,
		`POST /applications/$ID/notes {"date":"2020-02-03","text":"Called"}`, `"text":"Called"`},
	{"update_application_timeline_entry", "save_application_entry", `{"id":"$ID","entryId":"$ENTRY","text":"Wrote"}`,
		`PUT /applications/$ID/timeline/$ENTRY {"text":"Wrote"}`, `"id":"$ENTRY"`},
	{"delete_application_timeline_entry", "delete_from_application", `{"id":"$ID","entryId":"$ENTRY","file":""}`,
		`DELETE /applications/$ID/timeline/$ENTRY`, `"deleted":"$ENTRY"`},
	{"attach_application_document", "attach_application_file", `{"id":"$ID","kind":"resume","fileName":"Müller.pdf","dataBase64":"$PDF"}`,
		`POST /applications/$ID/documents/resume Müller.pdf application/pdf ` + tinyPDF, `/uploads/`},
	{"remove_application_document", "delete_from_application", `{"id":"$ID","file":"resume"}`, `DELETE /applications/$ID/documents/resume`, `"deleted":"resume"`},
	{"autofill_application_from_job", "extract_job_details", `{"jobDescription":"Go"}`, `POST /applications/ai/autofill {"jobDescription":"Go"}`, noProvider},
	{"score_application_match", "ask_application_ai", `{"id":"$ID","task":"match-score"}`, `POST /applications/$ID/ai/match-score`, noProvider},
	{"draft_application_message", "ask_application_ai", `{"id":"$ID","task":"follow-up"}`, `POST /applications/$ID/ai/draft-message {"kind":"follow-up"}`, noProvider},
	{"tailor_resume_for_application", "tailor_application_with_ai", `{"id":"$ID"}`, `POST /applications/$ID/ai/tailor-resume`, noProvider},
	{"bulk_update_applications", "update_applications", `{"ids":["$ID"],"archived":true,"addTags":["old"]}`,
		`POST /applications/bulk-update {"addTags":["old"],"archived":true,"ids":["$ID"]}`, `{"updated":1}`},
	{"list_applications", "list_applications", `{"tags":["$TAG"],"includeArchived":true}`, `GET /applications?`, `"id":"$ID"`},
	{"delete_application", "delete_applications", `{"ids":["$ID"]}`, `POST /applications/bulk-delete {"ids":["$ID"]}`, `{"deleted":1}`},
	{"bulk_delete_applications", "delete_applications", `{"ids":["$OTHER","gone"]}`, `POST /applications/bulk-delete {"ids":["$OTHER","gone"]}`, `{"deleted":1}`},
}

// walkTracker makes each of trackerCalls. after gets the call with its variables filled in, and the job's id.
func walkTracker(t *testing.T, client rig.Client, resume, tag string, after func(c trackerCall, id string)) {
	var id, entry, other string
	for _, c := range trackerCalls {
		fill := strings.NewReplacer("$ID", id, "$ENTRY", entry, "$OTHER", other, "$RESUME", resume, "$TAG", tag,
			"$PDF", base64.StdEncoding.EncodeToString([]byte(tinyPDF))).Replace
		reply := client.Try(c.ours, "%s", fill(c.arguments))
		rig.Equal(t, c.theirs+" succeeds: "+reply.Text(), reply.Succeeded(), c.want != noProvider)
		rig.Contains(t, reply.Text(), fill(c.want))
		switch answer := gjson.Parse(reply.Text()); c.theirs {
		case "create_application":
			id = answer.Get("id").Str
		case "add_application_note":
			entry = answer.Get("entry.id").Str
		case "list_applications":
			other = answer.Get(`applications.#(company=="B").id`).Str
		}
		c.request = fill(c.request)
		after(c, id)
	}
}

// liveTag returns a tag for a test's jobs, and has them deleted when it ends.
func (l live) liveTag() string {
	tag := "test-" + l.keep(l.Call("create_resume", `{"name":%q}`, l.T.Name()+" tag"))
	l.T.Cleanup(func() {
		for _, id := range l.rest(http.MethodGet, "/applications?includeArchived=true&tags[]="+tag).Get("#.id").Array() {
			l.rest(http.MethodDelete, "/applications/"+id.Str)
		}
	})
	return tag
}

func TestLiveReactiveResumeTrackerHasAllOfTheProductsTools(t *testing.T) {
	l := startLive(t)
	own := rig.Do(t, http.MethodPost, strings.TrimSuffix(l.api, "/api/openapi")+"/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`,
		"x-api-key", l.Bearer, "Accept", "application/json, text/event-stream").Get(`result.tools.#(name%"*application*")#.name`).Array()
	rig.Equal(t, "the product's tracker tools", len(own), len(trackerCalls))
	for _, name := range own {
		rig.Equal(t, name.Str+" is in the table", slices.ContainsFunc(trackerCalls, func(c trackerCall) bool { return c.theirs == name.Str }), true)
	}

	// What the product holds after a call: a path in the job, and its value.
	stored := map[string][2]string{
		"create_application":                {"[status,sourceUrl,salary]", `["applied","https://example.com/job",null]`},
		"update_application":                {"[location,tags.#,contacts.#.name]", `["Köln",2,["Kim","Sam"]]`},
		"add_application_note":              {"activity.0.at", `"2020-02-03T12:00:00.000Z"`},
		"update_application_timeline_entry": {"activity.#.text", `["Wrote"]`},
		"delete_application_timeline_entry": {"activity.#.type", `["stage"]`},
		"attach_application_document":       {"resumeFileName", `"Müller.pdf"`},
		"remove_application_document":       {"resumeFileUrl", `null`},
		"bulk_update_applications":          {"[archived,tags.#]", `[true,3]`},
		"delete_application":                {"status", `404`},
	}
	tag := l.liveTag()
	walkTracker(t, l.Client, strings.TrimPrefix(tag, "test-"), tag, func(c trackerCall, id string) {
		job := l.rest(http.MethodGet, "/applications/"+id)
		if want, found := stored[c.theirs]; found {
			rig.Equal(t, "after "+c.theirs, job.Get(want[0]).Raw, want[1])
		}
		if file := job.Get("resumeFileUrl").Str; file != "" {
			rig.Equal(t, "the file", rig.Do(t, http.MethodGet, file, "").Body, tinyPDF)
			rig.Contains(t, l.Fail("attach_application_file", `{"id":%q,"kind":"resume","fileName":"b","dataBase64":"JVBERi0x"}`, id), "already has")
		}
	})
	rig.Equal(t, "what is left", l.Call("list_applications", `{"tags":[%q],"includeArchived":true}`, tag).Get("total").Raw, "0")
}

func TestLiveReactiveResumeTrackerLosesNothing(t *testing.T) {
	l := startLive(t)
	tag := l.liveTag()
	id := l.Call("add_job", `{"company":"Acme","role":"Engineer","url":"https://example.com","followUpAt":"2030-01-31T09:00:00Z","notes":"Keep","tags":[%q]}`, tag).Get("id").Str
	stored := func(path string) string { return l.rest(http.MethodGet, "/applications/"+id).Get(path).Raw }
	update := func(changes string) gjson.Result { return l.Call("update_application", `{"id":%q,%s}`, id, changes) }

	var chats sync.WaitGroup
	for i := range 10 {
		chats.Go(func() { update(fmt.Sprintf(`"addTags":["t%d","shared"],"addContacts":[{"name":"C%d"}]`, i, i)) })
	}
	chats.Wait()
	rig.Equal(t, "additions at once", stored("[tags.#,contacts.#]"), "[12,10]")
	update(`"removeTags":["shared"],"removeContacts":["C1","C2"],"addContacts":[{"name":"C2","role":"CTO"},{"name":"C3"}]`)
	rig.Equal(t, "after removals", stored(`[tags.#,contacts.#,contacts.#(name=="C2").role]`), `[11,9,"CTO"]`)

	update(`"salary":"1","url":"","notes":"","followUpAt":null,"resumeId":"","company":"","addTags":[],"removeContacts":[]`)
	rig.Equal(t, "beside fillers", stored("[salary,sourceUrl,notes,followUpAt,contacts.#]"), `["1","https://example.com","Keep","2030-01-31T09:00:00.000Z",9]`)
	rig.Equal(t, "an erased link", update(`"url":""`).Get("oldUrl").Str, "https://example.com")
	rig.Contains(t, update(`"followUpAt":""`).Get("oldFollowUpAt").Str, "2030")
	rig.Equal(t, "erased", stored("[sourceUrl,followUpAt,notes]"), `[null,null,"Keep"]`)
	t.Log(l.Fail("update_application", `{"id":%q,"followUpAt":"next week"}`, id))

	large := base64.StdEncoding.EncodeToString([]byte(tinyPDF + strings.Repeat("x", 3_000_000)))
	l.Call("attach_application_file", `{"id":%q,"kind":"cover-letter","fileName":"Letter.pdf","dataBase64":%q}`, id, large)
	rows := strings.Repeat(fmt.Sprintf(`,{"company":"B","role":"r","tags":[%q]}`, tag), 60)
	l.Call("import_applications", `{"items":[%s]}`, rows[1:])
	l.Call("import_applications", `{"items":[%s]}`, rows[1:])
	rig.Equal(t, "an import that is sent again", l.Call("list_applications", `{"tags":[%q]}`, tag).Get("[total,nextOffset]").Raw, "[61,25]")
}
