package bench

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// step makes one call and checks its reply.
type step func(context.Context) error

// work is one thing that clients do, over and over.
type work struct {
	name string
	// first, if set, is what each client asks before the timing starts.
	first func(*client) request
	step  func(*client) step
	// floor is the REST call whose reply it moves. Without one, the plain proxy
	// moves as many bytes as the gateway's own reply has.
	floor func(*client) step
	// profile is "" for testdata/profile.yaml.
	profile string
	// other, if set, makes the content of the user's other resumes from that of the first.
	other func(data string) string
	// restless means that the resume is never the same twice.
	restless bool
	// allowance is how often one client may do it before it meets a rate limit, or 0.
	allowance int
}

// repeat makes each client send one request again and again.
func repeat(build func(*client) request) func(*client) step {
	return func(c *client) step {
		r := build(c)
		return func(ctx context.Context) error { return c.ask(ctx, r) }
	}
}

func fixed(r request) func(*client) step { return repeat(func(*client) request { return r }) }

func byID(c *client, more string) string { return `{"id":"` + c.id + `"` + more + `}` }

// lastBase is the base argument from the client's last reply, or "" if that has none.
func lastBase(c *client) string {
	_, after, found := bytes.Cut(c.body.Bytes(), []byte(`\"base\":\"`))
	if base, _, _ := bytes.Cut(after, []byte(`\`)); found {
		return `,"base":"` + string(base) + `"`
	}
	return ""
}

// whole has the reply hold the client's whole resume, whose last part is its metadata.
func whole(c *client, r request) request {
	r.want, r.least = append(r.want, "basics", "template"), len(c.data)*9/10
	return r
}

func smallCall(tool string) work {
	return work{name: "call", floor: get("/api/resumes/{id}/statistics", lastMember), step: repeat(func(c *client) request {
		return toolCall(tool, byID(c, ""), c.id, lastMember)
	})}
}

func largeCall(tool string) work {
	return work{name: "call", floor: getResume, step: repeat(func(c *client) request {
		return whole(c, toolCall(tool, byID(c, ""), c.id, lastMember))
	})}
}

func reading(tool string) func(*client) request {
	return func(c *client) request { return whole(c, toolCall(tool, byID(c, ""))) }
}

var (
	getResume = get("/api/resumes/{id}", lastMember)
	readWhole = reading("get_resume")

	small = smallCall("get_statistics")
	large = largeCall("fetch_resume")
	read  = work{name: "read", floor: getResume, step: repeat(readWhole)}
	patch = work{name: "patch", floor: patchDirectly, first: readWhole, step: patching("patch_resume", true)}

	readChanged = work{name: "read-changed", floor: getResume, step: repeat(readWhole), restless: true}
	// readFirst reads each of a user's resumes once, and then goes on as a new user, whose key must first be checked.
	readFirst = work{name: "read-first", floor: getResume, step: func(c *client) step {
		reads := 0
		return func(ctx context.Context) error {
			if reads++; reads%c.count == 0 {
				c.header.Set("Authorization", "Bearer "+keyPrefix+c.addUser())
			}
			return c.ask(ctx, whole(c, toolCall("get_resume", `{"id":"resume-`+serial()+`"}`)))
		}
	}}
	patchItems = work{name: "patch-items", floor: patchDirectly, first: readWhole, step: func(c *client) step {
		swap := rawjson.Array(slices.Repeat([]string{`{"op":"add","path":"/sections/skills/items/-","value":{"name":"Typesetting"}},{"op":"remove","path":"/sections/skills/items/0"}`}, c.count))
		return func(ctx context.Context) error {
			return c.ask(ctx, toolCall("patch_resume", byID(c, lastBase(c)+`,"operations":`+swap), c.id, `\"ids\":`, `\"filled\":`, `\"undo\":`))
		}
	}}

	listTools = work{name: "tools-list", step: fixed(request{method: "tools/list", want: []string{"patch_resume", "delete_resume", "get_statistics"}})}
	jq        = work{name: "call-jq", floor: get("/api/resumes", "resume-19"), step: repeat(func(c *client) request {
		return toolCall("list_resumes", "{}", "resume-19", fmt.Sprintf(`\"total\":%d`, c.count))
	})}
	outline  = work{name: "schema-outline", step: fixed(toolCall("get_resume_schema", "{}", "customSections"))}
	itemView = work{name: "schema-item", step: fixed(toolCall("get_resume_schema", `{"path":"/sections/experience/items/-"}`, "company", "roles"))}
	refresh  = work{name: "refresh", step: refreshing, allowance: 60}

	readPart = work{name: "read-part", floor: getResume, step: repeat(func(c *client) request {
		return toolCall("get_resume", byID(c, `,"paths":["/basics","/sections/experience/items/0"]`), c.id, "headline", "company")
	})}
	preview = work{name: "preview", floor: getResume, first: readWhole, step: repeat(func(c *client) request {
		return toolCall("preview_resume_patch", byID(c, `,"operations":`+edit("previewed")), c.id, "previewed", `\"preview\":true`)
	})}
	refused = work{name: "patch-refused", floor: getResume, first: readWhole, step: repeat(func(c *client) request {
		r := toolCall("patch_resume", byID(c, `,"operations":[{"op":"replace","path":"/metadata/template","value":"plastic"}]`), "/metadata/template", "plastic")
		r.refused = true
		return r
	})}
	prompt = work{name: "prompt", floor: getResume, step: repeat(func(c *client) request {
		return whole(c, request{method: "prompts/get", name: "review_resume", params: `"name":"review_resume","arguments":` + byID(c, ""), want: []string{c.id}})
	})}
	resource = work{name: "resource", floor: getResume, step: repeat(func(c *client) request {
		return whole(c, request{method: "resources/read", name: "resume://" + c.id, params: `"uri":"resume://` + c.id + `"`, want: []string{c.id}})
	})}
)

// edit is a usual patch: a line, and HTML within an item. Marks of one length keep the resume's size level.
func edit(mark string) string {
	return `[{"op":"replace","path":"/basics/headline","value":"Engineer ` + mark + `"},` +
		`{"op":"replace","path":"/sections/experience/items/0/description","value":"<ul>` + points + `<li><p>Release ` + mark + `</p></li></ul>"}]`
}

var points = strings.Repeat(`<li><p>Cut the \"checkout\" page’s latency by <strong>40%</strong> for customers in Zürich and 東京</p></li>`, 3)

// patching writes a new value each time. Where the reply quotes the old one, that shows the last write was kept.
func patching(tool string, quotesOld bool) func(*client) step {
	return func(c *client) step {
		want := []string{"pplied"} // Ours says "applied", and Reactive Resume's own server "Applied".
		return func(ctx context.Context) error {
			mark := serial()
			err := c.ask(ctx, toolCall(tool, byID(c, lastBase(c)+`,"operations":`+edit(mark)), want...))
			if quotesOld {
				want = []string{c.id, "Engineer " + mark}
			}
			return err
		}
	}
}

func refreshing(c *client) step {
	c.header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	return func(ctx context.Context) error {
		form := url.Values{"grant_type": {"refresh_token"}, "client_id": {clientID}, "refresh_token": {c.refreshToken}}
		if err := c.do(ctx, http.MethodPost, c.url+"/oauth/token", form.Encode()); err != nil {
			return err
		}
		next := gjson.GetBytes(c.body.Bytes(), "refresh_token").Str
		if next == "" || next == c.refreshToken {
			return fmt.Errorf("the refresh token was not rotated: %s", &c.body)
		}
		c.refreshToken = next
		return c.holds(`"access_token"`)
	}
}

// get fetches a REST path, in which {id} stands for the client's resume.
func get(path, want string) func(*client) step {
	return func(c *client) step {
		address := c.url + strings.ReplaceAll(path, "{id}", c.id)
		return func(ctx context.Context) error {
			if err := c.do(ctx, http.MethodGet, address, ""); err != nil {
				return err
			}
			return c.holds(want)
		}
	}
}

// patchDirectly sends the write that the gateway would.
func patchDirectly(c *client) step {
	var resume stored
	return func(ctx context.Context) error {
		body := `{"expectedUpdatedAt":` + rawjson.Quote(resume.updatedAt()) + `,"operations":` + edit(serial()) + `}`
		if err := c.do(ctx, http.MethodPatch, c.url+"/api/resumes/"+c.id, body); err != nil {
			return err
		}
		resume.version++
		return c.holds(resume.updatedAt())
	}
}
