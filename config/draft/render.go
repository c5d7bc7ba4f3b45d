package draft

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/openapi"
)

const (
	scopeRead   = "resumes:read"
	scopeWrite  = "resumes:write"
	scopeDelete = "resumes:delete"
)

func (d *drafter) render(source, check string, tools []tool) []byte {
	t := new(text)
	title := cmp.Or(strings.TrimSpace(oneLine(d.doc.Title())), "Resumes")
	t.comment("", "A profile for "+title+", drafted from its OpenAPI document. Look it over, then try it with `mcp check`.")
	if base := d.doc.BasePath(); base != "" {
		t.line("#")
		t.comment("", "The document puts its operations below "+base+", so the upstream's URL should end with that.")
	}
	t.notes("Guessed:", d.Guessed)
	t.notes("Not found:", d.Missing)
	t.blank()
	// A title with no Latin letters leaves only the prefix.
	name := strings.TrimPrefix(openapi.SnakeCase("resumes "+title), "resumes_")
	t.set("name", strings.ReplaceAll(name, "_", "-"))
	t.set("title", title)
	t.set("openapi", source)

	t.blank()
	t.block("keys", func() {
		t.comment("", "A cheap GET that answers 2xx only to a live key.")
		t.setOrSuggest("check", check, "GET me")
		t.setOrSuggest("header", d.doc.KeyHeader(), "x-api-key")
		t.comment("", "Until a call names a key's owner, each key counts as a user of its own.")
		t.setOrSuggest("identify", "", "GET me")
		t.setOrSuggest("subject", "", ".id")
	})

	t.blank()
	t.block("scopes", func() {
		t.line(scopeRead + ": {title: Read your resumes, default: true}")
		t.line(scopeWrite + ": {title: Create and edit resumes, default: true}")
		t.line(scopeDelete + ": {title: Delete resumes, risky: true}")
	})

	if d.resume != nil {
		t.blank()
		t.block("documents", func() { t.block("resume", func() { t.resume(d.resume) }) })
	}
	t.blank()
	t.block("tools", func() { t.tools(d.resume, tools) })
	return t.Bytes()
}

func (t *text) notes(heading string, notes []string) {
	if len(notes) > 0 {
		t.line("#")
		t.comment("", heading)
	}
	for _, note := range notes {
		t.comment("- ", note)
	}
}

func (t *text) setOrSuggest(key, value, example string) {
	if value == "" {
		t.within("# ", func() { t.set(key, example) })
	}
	t.set(key, value)
}

func (t *text) resume(r *resume) {
	t.set("read", ref(r.read))
	t.comment("", `Where the reply holds the resume, as a JSON Pointer. "" is all of it.`)
	t.line("body: " + quote(r.body.path.String()))
	if r.write != nil {
		t.set("version", r.write.versionFrom)
	}
	if title, found := scalar(r.outside, titleNames...); found && r.isNested() {
		t.block("fields", func() { t.set(title.name(), title.path.String()) })
	}
	t.setOrSuggest("schema", r.schema, "resume.schema.json")
	if len(r.html) > 0 {
		t.block("html", func() {
			for _, pointer := range r.html {
				t.line("- " + quote(pointer))
			}
		})
	}
	if l := r.list; l != nil && l.entries != "" {
		t.comment("", "For looking a resume up by its title.")
		t.block("list", func() {
			t.set("operation", ref(l.operation))
			t.set("request", l.request())
			t.set("items", l.entries)
			t.set("next", l.next)
		})
	}
	if r.write != nil {
		t.comment("", "These pointers are places in the request's body.")
		t.block("write", func() { t.write(r.write) })
	}
}

func (t *text) write(w *write) {
	t.set("operation", ref(w.operation))
	key := "document"
	if w.isPatch {
		key = "operations"
	}
	t.line(key + ": " + quote(w.change.path.String()))
	if w.change.shape.Is("string") {
		t.line("as_string: true")
	}
	t.set("version", w.versionTo)
	if len(w.keep) > 0 {
		t.comment("", "Sent back as they were read.")
		t.block("keep", func() {
			for _, kept := range w.keep {
				t.set(kept[0].path.String(), kept[1].path.String())
			}
		})
	}
}

func (t *text) tools(r *resume, tools []tool) {
	if r != nil {
		for i, kind := range []string{"read", "schema", "guide", "preview", "patch"} {
			scope := scopeRead
			if kind == "patch" {
				scope = scopeWrite
			}
			if kind == "read" || kind == "schema" && r.schema != "" || kind != "schema" && r.write != nil {
				t.line(fmt.Sprintf("%s: {%s: resume, scope: %q}", documentTools[i], kind, scope))
			}
		}
	}
	// Standard tools have a description of their own, and come first.
	others := slices.IndexFunc(tools, func(each tool) bool { return each.description == "" })
	for i, each := range tools {
		if each.description != "" || i == others {
			t.blank()
		}
		if i == others {
			t.comment("", "The API's other operations. Turn on those that a model needs, but none that changes a resume's content: "+
				"such a write would pass by the checks on a patch.")
		}
		margin := ""
		if each.suggested {
			margin = "# "
		}
		t.within(margin, func() { t.tool(each) })
	}
}

func (t *text) tool(each tool) {
	o := each.operation
	kind, scope, hint := "operation", scopeWrite, "destructive: true"
	switch {
	case o.Method == http.MethodGet || o.Method == http.MethodHead:
		scope, hint = scopeRead, "read_only: true"
		if o.ReturnsFile {
			kind = "download"
		}
	case o.Method == http.MethodDelete && each.name != "unlock_resume":
		scope = scopeDelete
	case o.Method == http.MethodPost && !each.destructive:
		hint = "destructive: false"
	}
	if each.description == "" {
		t.line(fmt.Sprintf("%s: {%s: %q, scope: %q, %s}", quote(each.name), kind, ref(o), scope, hint))
		return
	}
	t.block(each.name, func() {
		t.set("description", each.description)
		t.set(kind, ref(o))
		t.set("scope", scope)
		t.line(hint)
		t.args(each)
		t.set("request", each.request())
		t.set("next", each.next)
		t.set("result", each.result)
		if each.validate != "" {
			t.block("validate", func() { t.set(each.validate, "resume") })
		}
	})
}

// args declares a tool's arguments, unless they are just the operation's own.
func (t *text) args(each tool) {
	renamed := each.id != "" && each.id != "id"
	if len(each.args) == len(each.operation.Arguments()) && !renamed {
		return
	}
	if len(each.args) == 0 {
		t.line("args: {}")
		return
	}
	t.block("args", func() {
		for _, a := range each.args {
			// {} keeps the operation's schema for an argument.
			name, schema := a.Name, "{}"
			if renamed && name == each.id {
				name, schema = "id", "{type: string}"
				if a.Shape.Is("integer") {
					schema = "{type: integer}"
				}
			}
			if !a.Required {
				name += "?"
			}
			t.line(quote(name) + ": " + schema)
		}
	})
}
