//go:build linux

package load

import (
	"fmt"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

// preview is a patch of the usual resume with more skills, if any are given.
type preview struct {
	name               string
	skills, operations string
	// says is part of its result.
	says string
}

const (
	skill      = `{"id":"s%d","name":"x"}`
	moveToEnd  = `{"op":"move","from":"/content/skills/@s%d","path":"/content/skills/-"}`
	addSkill   = `{"op":"add","path":"/content/skills/-","value":{"name":"x"}}`
	pastALimit = "past a limit"
)

func setSkills(value string) string {
	return `[{"op":"replace","path":"/content/skills","value":` + value + `}]`
}

// costlyPreviews are the costliest that the limits allow, of those that were tried.
var costlyPreviews = []preview{
	{"the most moves", list(32_000, skill), list(4, moveToEnd), `"preview":true`},
	{"the most violations", list(99_000, "0"), setSkills(list(49_000, "1")), "It must be an object"},
	{"the largest body", "", setSkills(list(16_000, `{"name":"`+strings.Repeat("x ", 80)+`"}`)), `"preview":true`},
}

// call adds the preview's resume to the product, and returns the body of its request.
func (p preview) call(n *node) string {
	id := "usual"
	if p.skills != "" {
		id = "costly"
		n.product.addResume(id, p.skills)
	}
	return toolCall("preview_resume_patch", fmt.Sprintf(`{"id":%q,"operations":%s}`, id, p.operations))
}

func TestCostlyPreviewsAreAllowedAndCostlierOnesAreNot(t *testing.T) {
	n := startNode(t)
	for user, p := range append([]preview{
		{"many moves in a long array", list(4500, skill), list(500, moveToEnd), pastALimit},
		{"many removals", list(60_000, "0"), list(500, `{"op":"remove","path":"/content/skills/0"}`), pastALimit},
		{"a resume of too many values to edit", list(150_000, "0"), list(1, addSkill), pastALimit},
		{"a resume of too many values to read", list(2_000_000, "0"), list(1, addSkill), "more than 200000 values"},
		{"too many values", "", setSkills(list(500_000, `{"a":0}`)), "more than 100000 values"},
		{"too many values inside a string", "", setSkills(`"` + list(1_900_000, "0") + `"`), "Refused"},
	}, costlyPreviews...) {
		body := p.call(n)
		n.as(user).Try("get_resume", `{"id":"costly"}`) // With a baseline a preview costs more.
		rig.Contains(t, p.name+": "+n.as(user).Post(body).Text(), p.says)
	}
	n.wantUnderCap()
}
