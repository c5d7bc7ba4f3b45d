//go:build linux

package load

import (
	"net/http"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestHonestBurstsAreNotRefused(t *testing.T) {
	n := startNode(t)
	wantAll := func(what string, count int, call func(i int) rig.Reply) {
		together(count, func(i int) {
			if reply := call(i); !reply.Succeeded() {
				t.Errorf("%s: %.300s", what, reply)
			}
		})
	}
	n.product.addResume("long", list(200, `{"id":"s%d","name":"`+strings.Repeat("word ", 200)+`"}`))
	wantAll("256 reads of 200 KB", 256, func(int) rig.Reply { return n.as(0).Try("get_resume", `{"id":"long"}`) })

	n.product.addResume("photo", list(1, `{"id":"photo","name":"data:image/png;base64,`+strings.Repeat("QUJD", 5_000_000/3)+`"}`))
	wantAll("reads and previews beside a 5 MB photo", 6, func(i int) rig.Reply {
		if i%2 == 0 {
			return n.as(0).Try("get_resume", `{"id":"photo"}`)
		}
		return n.as(0).Try("preview_resume_patch", `{"id":"photo","operations":[%s]}`, addSkill)
	})

	owner, id := rig.Client{T: t, URL: n.Origin + "/mcp", Bearer: n.product.Users[0].Key}, n.product.FirstResume()
	skills := func() int64 {
		return n.product.REST(0, http.MethodGet, "/resumes/"+id, "").Get("data.content.skills.#").Int()
	}
	before := skills()
	wantAll("50 appends", 50, func(i int) rig.Reply {
		return owner.Try("patch_resume", `{"id":%q,"operations":[{"op":"add","path":"/content/skills/-","value":{"name":"Skill %d"}}]}`, id, i)
	})
	rig.Equal(t, "skills added", skills()-before, 50)
	n.wantUnderCap()
}
