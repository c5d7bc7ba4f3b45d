package sample

import (
	"maps"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

func TestDocumentAndHandlersAgree(t *testing.T) {
	alex, _ := seeded(t)
	served := alex.with(keyHeader, "").do("GET", apiBase+"/openapi.json", nil)
	doc, err := openapi3.NewLoader().LoadFromData([]byte(served.body))
	if err != nil {
		t.Fatal(err)
	}
	if err := doc.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	var described []string
	for path, item := range doc.Paths.Map() {
		for method, op := range item.Operations() {
			described = append(described, op.OperationID)
			// An unknown route is 404, so a 401 shows that this one is both served and guarded.
			if got := alex.with(keyHeader, "").do(method, apiBase+pathVariable.ReplaceAllString(path, "x"), nil); got.status != 401 {
				t.Errorf("%s %s without a key answered %d", method, path, got.status)
			}
		}
	}
	slices.Sort(described)
	if handled := slices.Sorted(maps.Keys(handlers)); !slices.Equal(described, handled) {
		t.Errorf("the document has %v\nthe handlers are %v", described, handled)
	}
	alex.do("GET", apiBase+"/nowhere", nil).has(t, "code", `"NOT_FOUND"`)
}
