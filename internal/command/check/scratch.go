package check

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
	"github.com/resumegate/resumegate/schema"
	"github.com/resumegate/resumegate/schema/render"
)

// scratch is the document that --write creates, edits and deletes.
type scratch struct {
	// title is random, so that nothing else in the product holds it.
	title string
	// id is set only once the document is known to be the one that was created.
	id string
	// listed says that the user's list showed it.
	listed bool
	// place is where a patch has stored text, and is nil until one has.
	place rawjson.Pointer
	// texts counts the texts that have been made for it.
	texts int
}

// toolTo returns the profile's tool with a name such as create_resume, or nil.
func (d *documentChecker) toolTo(verb string) *tool.Tool {
	return d.surface.Tool(verb + "_" + d.spec.Name)
}

// whyNoScratch says why no document can be both created and deleted, or is "".
func (d *documentChecker) whyNoScratch() string {
	name := d.spec.Name
	switch {
	case d.caller == nil || d.kind() == nil:
		return "It needs a user, and the operations of a " + name + "."
	case d.spec.PerUser():
		return "Each user has one " + name + ", so none can be created."
	case d.toolTo("create") == nil:
		return "The profile has no tool create_" + name + ", so it cannot create a " + name + " to write to."
	case d.toolTo("delete") == nil || idArgument(d.toolTo("delete")) == "":
		return "The profile has no tool delete_" + name + " that takes an id, so it could not delete a " + name + " that it created."
	}
	return ""
}

// create makes the scratch document. An interrupt does not stop it, or its id would be lost.
func (d *documentChecker) create() outcome {
	name, ctx := d.spec.Name, context.WithoutCancel(d.ctx)
	if reason := d.whyNoScratch(); reason != "" {
		return skip("%s\nNothing is written, and no patch, stale write or undo is proved.", reason)
	}
	before, err := d.listIfAny(ctx)
	if err != nil {
		return skip("It needs the list, to tell a new %s from the others.", name)
	}
	s := &d.scratch
	s.title = "mcp-check-" + strings.ToLower(rand.Text()[:8])
	made := d.runTool(ctx, d.toolTo("create"), s.title, "name", "title")

	// A wrong profile may give the id of a document that was there before. So the new one
	// must show its title, or else be both the result's and new in the list.
	after, _ := d.listIfAny(ctx) // Without it, the title must show in a read.
	titled := slices.IndexFunc(after, func(e source.Entry) bool { return strings.Contains(e.Title, s.title) && !isIn(before, e.ID) })
	switch id := made.DocumentID; {
	case titled >= 0:
		s.id = after[titled].ID
	case id != "" && !isIn(before, id) && (isIn(after, id) || d.shows(ctx, id, s.title)):
		s.id = id
	}
	s.listed = isIn(after, s.id)
	switch leftOver := fmt.Sprintf("If the product now has a %s called %s, delete it there.", name, s.title); {
	case made.Err != nil:
		return fail("create_%s failed: %v", name, made.Err).fix("Correct that tool in the profile. %s", leftOver)
	case s.id == "":
		return fail("create_%s gave %s, which is not the id of a new %[1]s. Nothing more is written.", name, rawjson.Abbreviate(string(made.Text), 200)).
			fix("Have its result give {id}. %s", leftOver)
	case made.DocumentID != s.id && !strings.Contains(string(made.Text), s.id):
		return fail("create_%s made the %[1]s %s, but gave %s, so an assistant would not learn the new id.", name, s.id, rawjson.Abbreviate(string(made.Text), 200)).
			fix("Have its result give {id}.")
	case titled < 0 && !d.shows(ctx, s.id, s.title):
		return warn("Created the %s %s, but it does not show the name %s.", name, s.id, s.title).
			fix("If the product takes a name, have the request of create_%s send it where the product looks for it.", name)
	}
	return pass("Created the %s %s, as %s.", name, s.id, s.title)
}

func isIn(entries []source.Entry, id string) bool {
	return slices.ContainsFunc(entries, func(e source.Entry) bool { return e.ID == id })
}

func (d *documentChecker) listIfAny(ctx context.Context) ([]source.Entry, error) {
	if d.spec.List == nil {
		return nil, nil
	}
	return d.kind().List(ctx, d.as(d.caller))
}

// shows reports whether a read of a document has a text anywhere in its reply.
func (d *documentChecker) shows(ctx context.Context, id, text string) bool {
	_, _, err := d.kind().Body(ctx, d.as(d.caller), id)
	return err == nil && strings.Contains(string(d.reply.Body), text)
}

// delete removes the scratch document, even after an interrupt.
func (d *documentChecker) delete() outcome {
	name, s, ctx := d.spec.Name, d.scratch, context.WithoutCancel(d.ctx)
	if s.id == "" {
		return outcome{}
	}
	remove := d.toolTo("delete")
	problem := d.runTool(ctx, remove, s.id, idArgument(remove)).Err
	// A product with a recycle bin may still give the document by its id.
	entries, _ := d.listIfAny(ctx) // If that fails, the product's answer to the delete stands.
	if problem == nil && (isIn(entries, s.id) || !s.listed && d.shows(ctx, s.id, "")) {
		problem = fmt.Errorf("It answered, but the %s is still there.", name)
	}
	if problem != nil {
		return fail("delete_%s failed: %v", name, problem).fix("Delete the %s %s (%s) in the product, and correct that tool in the profile.", name, s.id, s.title)
	}
	return pass("Deleted the %s %s.", name, s.id)
}

// idArgument returns the argument by which a tool takes an id, or "".
func idArgument(t *tool.Tool) string {
	for name := range rawjson.Children(properties(t.Input)) {
		if name == "id" {
			return name
		}
	}
	for _, required := range rawjson.Children(rawjson.Get(string(t.Input), "required")) {
		if name := rawjson.Text(required); namesID(name) {
			return name
		}
	}
	return ""
}

// namesID reports whether a name is such as id, userId or owner_uuid.
func namesID(name string) bool {
	words := strings.Split(openapi.SnakeCase(name), "_")
	return slices.Contains([]string{"id", "uuid"}, words[len(words)-1])
}

// runTool calls a tool with a text for each of these arguments that it has, and for
// any other that requires free text. Other required arguments get the least valid value.
func (d *documentChecker) runTool(ctx context.Context, t *tool.Tool, text string, names ...string) tool.Result {
	input, err := schema.Compile(t.Input)
	if err != nil {
		return tool.Result{Err: err}
	}
	root := input.Root()
	args := string(render.Example(root, "", nil))
	for _, name := range root.Properties() {
		if slices.Contains(names, name) || slices.Contains(root.Required(), name) && takesText(root.Member(name), text) {
			args = rawjson.With(args, name, rawjson.Quote(text))
		}
	}
	caller := *d.caller
	caller.AllScopes = true
	return t.Run(ctx, tool.Request{Caller: &caller}, []byte(args))
}
