package products

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/gateway/pdf"
	"github.com/resumegate/resumegate/internal/rig"
)

// startsWith reports whether a quote starts with these words. With some fonts
// the product's PDF does not name every character.
func startsWith(quote, words string) bool {
	start := string([]rune(quote + words)[:len(words)])
	return regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(start), string(pdf.Unknown), ".")).MatchString(words) && quote != ""
}

func TestLiveReactiveResumeIsBroughtToOnePage(t *testing.T) {
	l := startLive(t)
	id := l.keep(l.Call("create_resume", `{"name":"Ada Quill","withSampleData":true}`))
	byID := fmt.Sprintf(`{"id":%q}`, id)
	l.Call("read_resume", byID)
	layout := func(main, sidebar string) {
		l.Call("apply_resume_patch", operation(id, "replace", "/metadata/layout/pages", `[{"fullWidth":false,"main":[`+main+`],"sidebar":[`+sidebar+`]}]`))
	}

	// This template draws the sidebar's sections below the others.
	l.Call("apply_resume_patch", operation(id, "replace", "/metadata/template", `"onyx"`))
	layout(`"summary","education","experience"`, `"profiles","skills"`)
	reply := l.Try("view_resume", `{"id":%q,"images":true}`, id)
	t.Log(reply.Text())
	rig.Equal(t, "the content", reply.Get("result.content.#.type").Raw, `["text","image","image"]`)
	rig.Equal(t, "the picture", pictureSize(t, reply.Get("result.content.2.data").Str), "(800,1132)")
	pages := l.Call("view_resume", byID).Get("pages").Array()
	rig.Equal(t, "page 1 starts with the name", startsWith(pages[0].Get("starts").Str, "Ada Quill"), true)
	rig.Equal(t, "page 1 is full, in one column", pages[0].Get("full").Int() > 90 && !pages[0].Get("columns").Exists(), true)
	rig.Equal(t, "page 2 is less than half full", pages[1].Get("full").Int() < 50, true)

	// This one has a coloured sidebar of the page's whole height, at the right.
	l.Call("apply_resume_patch", operation(id, "replace", "/metadata/template", `"chikorita"`))
	layout(`"summary","education","experience"`, `"profiles"`)
	view := l.Call("view_resume", byID)
	t.Log(view.Raw)
	rig.Equal(t, "pages and columns", view.Get("pages.#.columns.#").Raw, "[2]")
	main, sidebar := view.Get("pages.0.columns.0.full").Int(), view.Get("pages.0.columns.1.full").Int()
	rig.Equal(t, "the page is as full as its main column", view.Get("pages.0.full").Int(), main)
	rig.Equal(t, "the sidebar is short, and the main column is not", sidebar < 40 && main > 60 && main < 90, true)

	l.Call("lock_resume", byID)
	rig.Equal(t, "a locked resume", l.Call("view_resume", byID).Raw, view.Raw)
	l.Call("unlock_resume", byID)

	// The product prints a resume five times a minute.
	for range 10 {
		if reply = l.Try("view_resume", byID); !reply.Succeeded() {
			break
		}
	}
	t.Log(reply.Text())
	rig.Contains(t, reply.Text(), "Try again in "+reply.Header.Get("Retry-After")+" seconds")
}
