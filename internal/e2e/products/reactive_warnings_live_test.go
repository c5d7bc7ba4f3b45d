package products

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

// edit applies operations to the resume as it is now, and returns the result's warnings.
func (l live) edit(id, operations string) string {
	base := l.Call("read_resume", `{"id":%q}`, id).Get("base").Str
	return l.Call("apply_resume_patch", `{"id":%q,"base":%q,"operations":[%s]}`, id, base, operations).Get("warnings").Raw
}

func (l live) view(id string) gjson.Result { return l.Call("view_resume", `{"id":%q}`, id) }

// Each resume here has so little text that a view quotes all of it.
func TestLiveReactiveResumePrintsAsItsWarningsSay(t *testing.T) {
	l := startLive(t)
	const (
		summary = `{"op":"replace","path":"/summary/content","value":"<p>Plain words</p>"}`
		talks   = `{"op":"add","path":"/customSections/-","value":{"id":"talks","type":"projects","title":"Talks","items":[{"name":"GopherCon"}]}}`
		noName  = `{"op":"replace","path":"/basics/name","value":""}`
	)
	for i, c := range []struct{ operations, warning, text string }{
		{summary, "", "Summary Plain words"},
		{summary + `,{"op":"replace","path":"/summary/title","value":""}`, "no heading", "Plain words"},
		{`{"op":"replace","path":"/summary/content","value":"<p>Some **bold** words</p>"}`, "Markdown", "Summary Some **bold** words"},
		{summary + "," + talks, "does not print", "Summary Plain words"},
		{talks + `,{"op":"add","path":"/metadata/layout/pages/0/main/-","value":"talks"}`, "", "Talks GopherCon"},
		{summary + `,{"op":"add","path":"/metadata/layout/pages/0/sidebar/-","value":"summary"}`, "more than once", "Summary Plain words Summary Plain words Summary Pl…"},
		{summary + `,{"op":"add","path":"/metadata/layout/pages/0/main/-","value":"Work Experience"}`, "names no section", "Summary Plain words"},
		{summary + `,{"op":"add","path":"/sections/experience/items/-","value":{"company":"Acme","roles":[{"position":"","period":"2020"}]}}`, "is blank", "Summary Plain words Experience Acme"},
		{summary + `,{"op":"add","path":"/sections/skills/items/-","value":{"name":"Go"}},{"op":"replace","path":"/metadata/layout/pages/0/fullWidth","value":true}`, "does not print", "Summary Plain words"},
	} {
		id := l.keep(l.Call("create_resume", `{"name":%q}`, fmt.Sprint("Warnings ", i)))
		warnings := l.edit(id, noName+","+c.operations)
		rig.Equal(t, "whether "+c.operations+" warns: "+warnings, warnings != "", c.warning != "")
		view := l.view(id)
		rig.Contains(t, warnings, c.warning)
		rig.Contains(t, view.Get("warnings").Raw, c.warning)
		rig.Equal(t, c.operations, view.Get("pages.0.starts").Str, c.text)
	}
}

func TestLiveReactiveResumeFitsOnePageByTheGuide(t *testing.T) {
	l := startLive(t)
	id := l.keep(l.Call("create_resume", `{"name":"One page","withSampleData":true}`))
	l.edit(id, `{"op":"replace","path":"/metadata/layout/pages","value":[{"main":["summary","education","experience","projects"],"sidebar":["profiles","skills","languages"]}]}`)
	view := l.view(id)
	rig.Equal(t, "pages at first", view.Get("pages.#").Int(), 2)
	rig.Lacks(t, view.Raw, "no heading")
	rig.Equal(t, "warnings", l.edit(id, `
		{"op":"replace","path":"/metadata/typography/body/lineHeight","value":1.2},
		{"op":"replace","path":"/metadata/typography/body/fontSize","value":9},
		{"op":"replace","path":"/metadata/page/gapY","value":3},
		{"op":"replace","path":"/metadata/page/marginY","value":10}`), "")
	rig.Equal(t, "pages after", l.view(id).Get("pages.#").Int(), 1)
}

func TestLiveReactiveResumeSharesWhatItSays(t *testing.T) {
	l := startLive(t)
	id := l.keep(l.Call("create_resume", `{"name":"Shared","withSampleData":true}`))
	l.edit(id, `{"op":"add","path":"/sections/skills/items/0","value":{"name":"Lockpicking","hidden":true}},
		{"op":"replace","path":"/metadata/notes","value":"<p>Ask for more</p>"}`)
	shared := l.Call("update_resume", `{"id":%q,"isPublic":true}`, id)
	rig.Contains(t, shared.Get("public").Raw, "/sections/skills/items/0", "cover letter /customSections/1", "notes stay private")
	link, err := url.Parse(shared.Get("shareUrl").Str)
	if err != nil {
		t.Fatal(err)
	}
	public := rig.Do(t, http.MethodGet, l.api+"/resumes"+link.Path, "").Body
	rig.Contains(t, public, "Lockpicking", `"cover-letter"`)
	rig.Lacks(t, public, "Ask for more")
}
