package render

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/schema"
)

func TestOutline(t *testing.T) {
	outline := gjson.ParseBytes(Outline(library(t).Root(), "id", nil)).Map()
	for path, want := range map[string]string{
		"":           "title,shelves[{}],blocks[{}],owner?{id}|null,counts?{*:int},extras?{note?},place?[num,text],tags?[text],opened?:date|null,free?:any",
		"/shelves/*": "name,level?:int 0..5,shelves?[{}]",
		"/blocks/*":  "body:text|[int],kind:quote|list|steps,ordered?:bool",
	} {
		if got := outline[path].Str; got != want {
			t.Errorf("%q: %s", path, got)
		}
	}
	if len(outline) != 4 {
		t.Error(outline)
	}
}

func TestOutlineOfReactiveResumeNamesEveryField(t *testing.T) {
	s, _ := reactiveResume(t)
	outline := string(Outline(s.Root(), "id", nil))
	if len(outline) > 4000 {
		t.Errorf("it has %d bytes", len(outline))
	}
	everyNode(s.Root(), "", nil, func(path string, n schema.Node) {
		for _, name := range n.Properties() {
			if !strings.Contains(outline, name) {
				t.Errorf("%s/%s is not in the outline", path, name)
			}
		}
	})
}
