package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/gateway/photo/phototest"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// growth lists work with its sizes, each ten times the one before. A size names the
// resume, or is a count that the work's client gets, with a resume of 20 KB.
var growth = []struct {
	work
	sizes string
}{
	{read, "2KB 20KB 200KB"},
	{readChanged, "20KB 200KB"},
	{readPart, "20KB 200KB"},
	{readText, "20KB 200KB"},
	{jq, "resumes=20 resumes=200"},
	{search, "20KB 200KB"},
	{search, "resumes=5 resumes=50"},
	{diff("diff-copy", func(data string) string { return strings.ReplaceAll(data, place, "Gdańsk") }), "20KB 200KB"},
	{diff("diff-unrelated", func(data string) string { return generate(len(data), 2) }), "20KB 200KB"},
	{patch, "2KB 20KB 200KB"},
	{patchItems, "20KB 200KB"},
	{patchItems, "items=5 items=50"},
	{patchMany, "operations=10 operations=100"},
	{patchText, "bullets=10 bullets=100"},
	{replaceText, "20KB 200KB"},
	{patchUndo, "20KB 200KB"},
	{patch.under(unguardedProfile, "patch-unguarded"), "20KB 200KB"},
	{patch.under(realProfile, "patch-real"), "copies=1 copies=10"},
	{patchItems.under(realProfile, "patch-items-real"), "items=1 items=10"},
	{patchText.under(realProfile, "patch-text-real"), "bullets=10 bullets=100"},
	{readChildren, "jobs=5 jobs=50"},
	{patchChildren, "jobs=5 jobs=50"},
	{create, "tags=3 tags=30"},
	{importing, "jobs=5 jobs=50"},
	{download, "pages=2 pages=20"},
	{view("view", false, ""), "pages=2 pages=20"},
	{view("view-pictures", true, `"mimeType":"image/jpeg"`), "pages=1 pages=10"},
	{view("view", false, "").under(realProfile, "view-real"), "copies=1 copies=10"},
	{upload("photo", 1), "megapixels=2 megapixels=20"},
	{upload("photo-turned", 6), "megapixels=2 megapixels=20"},
}

func (w work) under(profile, name string) work {
	w.profile, w.name = profile, name
	return w
}

// place is a word that many of a generated resume's texts have.
const place = "Kraków"

// patchOf reads a resume once, and then sends the patch that next makes of a new mark.
func patchOf(name string, prepare func(*client) (next func(mark string) string), want ...string) work {
	return work{name: name, first: readWhole, step: func(c *client) step {
		next, want := prepare(c), slices.Concat(want, []string{`\"undo\":`})
		return func(ctx context.Context) error {
			return c.ask(ctx, toolCall("patch_resume", byID(c, lastBase(c)+`,"operations":`+next(serial())), want...))
		}
	}}
}

var (
	readText = work{name: "read-text", step: repeat(func(c *client) request {
		r := toolCall("get_resume", byID(c, `,"format":"text"`), "/basics", "description (html)")
		r.least = len(c.data) / 2
		return r
	})}
	search = work{name: "search", step: repeat(func(c *client) request {
		return toolCall("search_resumes", `{"query":"kraków"}`, place, fmt.Sprintf(`\"searched\":%d`, c.count))
	})}

	patchMany = patchOf("patch-many", func(c *client) func(string) string {
		var paths []string
		for _, field := range []string{"skills/items/%d/name", "skills/items/%d/keywords/0", "skills/items/%d/keywords/1", "experience/items/%d/company", "experience/items/%d/position", "education/items/%d/school"} {
			section, _, _ := strings.Cut(field, "/")
			for i := range gjson.Get(c.data, "sections."+section+".items.#").Int() {
				paths = append(paths, "/sections/"+fmt.Sprintf(field, i))
			}
		}
		return func(mark string) string {
			operations := make([]string, c.count)
			for i := range operations {
				operations[i] = fmt.Sprintf(`{"op":"replace","path":%q,"value":"Edit %d of %s"}`, paths[i%len(paths)], i, mark)
			}
			return rawjson.Array(operations)
		}
	})
	// patchText rewrites one text, so that no line of it stays.
	patchText = patchOf("patch-text", func(c *client) func(string) string {
		a := author{rand.New(rand.NewPCG(3, 3))}
		return func(string) string {
			return `[{"op":"replace","path":"/sections/experience/items/0/description","value":` + a.html(c.count) + `}]`
		}
	})
	// replaceText changes a word in every job, so its edits grow with the resume.
	replaceText = patchOf("replace-text", func(*client) func(string) string {
		last := place
		return func(mark string) string {
			find := last
			last = mark
			return `[{"op":"replace_text","path":"/sections/experience","all":true,"find":"` + find + `","value":"` + mark + `"}]`
		}
	}, `\"count\":`)
	patchUndo = work{name: "patch-and-undo", first: readWhole, step: func(c *client) step {
		write := patching("patch_resume", false)(c)
		return func(ctx context.Context) error {
			if err := write(ctx); err != nil {
				return err
			}
			return c.ask(ctx, toolCall("undo_resume_edit", byID(c, `,"undo":[`+c.result("undo").Raw+`]`), `\"applied\":2`))
		}
	}}

	readChildren  = work{name: "read-children", profile: childrenProfile, step: repeat(readTree)}
	patchChildren = work{name: "patch-children", profile: childrenProfile, first: readTree, step: func(c *client) step {
		return func(ctx context.Context) error {
			operations := `[{"op":"replace","path":"/jobs/0/highlights/0/text","value":"` + serial() + `"}]`
			return c.ask(ctx, toolCall("patch_resume", `{"id":"1"`+lastBase(c)+`,"operations":`+operations+`}`, `\"applied\":1`))
		}
	}}

	create = work{name: "create", step: func(c *client) step {
		tags := rawjson.Array(slices.Repeat([]string{`"engineering"`}, c.count))
		return func(ctx context.Context) error {
			return c.ask(ctx, toolCall("create_resume", `{"name":"`+serial()+`","tags":`+tags+`}`, "/resumes/"+c.id))
		}
	}}
	importing = work{name: "import", profile: realProfile, step: func(c *client) step {
		source := jsonResume(c.count)
		return func(ctx context.Context) error {
			return c.ask(ctx, toolCall("import_resume", `{"name":"`+serial()+`","jsonResume":`+source+`}`, "/builder/"+c.id))
		}
	}}
	download = work{name: "download", step: func(c *client) step {
		return func(ctx context.Context) error {
			return c.followLink(ctx, "download_resume_pdf", http.MethodGet, "", "", "%%EOF")
		}
	}}
)

func readTree(c *client) request {
	return toolCall("get_resume", `{"id":"1"}`, fmt.Sprint("Job ", c.count-1), "Led", "London")
}

// diff compares a resume with the one that other makes of it.
func diff(name string, other func(data string) string) work {
	return work{name: name, other: other, step: repeat(func(c *client) request {
		return toolCall("diff_resumes", byID(c, `,"otherId":"resume-0"`), "{+", "/sections/experience")
	})}
}

// view asks as a client with no Apps does, for which nothing is drawn unless it wants pictures.
func view(name string, pictures bool, want string) work {
	return work{name: name, step: repeat(func(c *client) request {
		c.header.Set("Mcp-Protocol-Version", modernEra)
		return toolCall("view_resume", byID(c, fmt.Sprint(`,"images":`, pictures)), fmt.Sprintf(`\"page\":%d,`, c.count), want)
	})}
}

// upload makes a link, and posts to it a JPEG with this EXIF orientation.
func upload(name string, orientation byte) work {
	return work{name: name, step: func(c *client) step {
		// A camera's file has about 300 KB for each megapixel, where this plain picture has far less.
		form, contentType := phototest.Form(append(phototest.JPEG(5000, c.count*200, orientation), make([]byte, c.count*300_000)...))
		return func(ctx context.Context) error {
			return c.followLink(ctx, "upload_resume_photo", http.MethodPost, contentType, form, "Your photo is on")
		}
	}}
}

// followLink has a tool make a link, and sends a request to it, as a browser would.
func (c *client) followLink(ctx context.Context, tool, method, contentType, body, want string) error {
	if err := c.ask(ctx, toolCall(tool, byID(c, ""), "http://")); err != nil {
		return err
	}
	defer func(header http.Header) { c.header = header }(c.header)
	c.header = http.Header{"Content-Type": {contentType}}
	if err := c.do(ctx, method, c.result("url").Str, body); err != nil {
		return err
	}
	return c.holds(want)
}
