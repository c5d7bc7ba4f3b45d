package document

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestARemoveThatNamesAnItemDoesNotTakeItsWholeArray(t *testing.T) {
	w := plain(t)
	w.read()
	for _, lines := range []string{`remove /tags "y"`, `remove /tags ["y"]`, `remove /links {"id":7}`} {
		w.refused(lines, "operation 0", "the whole array", "its index or @id")
	}
	w.patch(`remove /tags/0 "x"; remove /tags ["y","z"]; remove /links null; remove /pages ""; remove /order {}; remove /headline "Engineer"`)
	w.want("@keys", `["name","skills"]`)
}

func TestALoneItemForAnArrayIsNotAdvisedToReplaceIt(t *testing.T) {
	w := plain(t)
	w.read()
	for lines, want := range map[string]string{
		`add /skills {"name":"E"}`: `"/skills/-"`, `replace /tags "w"`: `"/tags/-"`, `add /skills/@a/uses {}`: `"/skills/@a/uses/-"`,
	} {
		_, err := w.try(request(lines))
		if w.contains(fmt.Sprint(err), "must be an array", want); strings.Contains(err.Error(), "[ ]") {
			t.Error(err)
		}
	}
	w.refused(`add /skills/@b/uses {}`, "put a single item in [ ]")
}

func TestAListedArraySaysWhenItIsNotTheStoredOne(t *testing.T) {
	w := plain(t)
	w.refused(`remove /skills/@a; remove /skills/1`, "no record", "not as it is stored")
	w.read()
	w.refused(`remove /skills/0; remove /skills/3`, "its length is 3", "not as it is stored")
	if _, err := w.try(request(`replace /skills/0/level 2; remove /skills/4`)); err == nil || strings.Contains(err.Error(), "is stored") {
		t.Error(err)
	}
}

func TestTheSchemaOfAForbiddenKeyIsAnErrorWithTheFix(t *testing.T) {
	w := plain(t)
	w.options.Schema = compile(json.RawMessage(`{"type":"object","additionalProperties":false,"properties":{"skills":{"type":"array"}}}`))
	w.restart()
	for path, want := range map[string]string{"/skils": `Did you mean "skills"`, "/data/skills": `Leave that out: "/skills"`, "/data": "Its keys are: skills"} {
		_, err := w.kind.SchemaView(path)
		w.contains(fmt.Sprint(err), want)
	}
}
