package render

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/schema"
	"github.com/resumegate/resumegate/schema/internal/lists"
)

func TestMain(m *testing.M) {
	need.Seed()
	m.Run()
}

// library returns a schema with one of each construct that the forms must see through.
func library(t testing.TB) *schema.Schema {
	t.Helper()
	source, err := os.ReadFile("../testdata/library.json")
	if err != nil {
		t.Fatal(err)
	}
	return compile(t, string(source))
}

func compile(t testing.TB, source string) *schema.Schema {
	t.Helper()
	s, err := schema.Compile(json.RawMessage(source))
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return s
}

// at follows a path with no values to pick branches by.
func at(s *schema.Schema, path string) schema.Node {
	node := s.Root()
	for _, token := range strings.Split(path, "/")[1:] {
		node = node.Child(token, nil)
	}
	return node
}

func reactiveResume(t testing.TB) (s *schema.Schema, sample json.RawMessage) {
	t.Helper()
	return compile(t, string(need.Shared(t, "reactive-resume/schema.json"))),
		json.RawMessage(gjson.GetBytes(need.Shared(t, "reactive-resume/sample-resume.json"), "data|@ugly").Raw)
}

func lines(violations []schema.Violation) string {
	return strings.Join(lists.Map(violations, schema.Violation.String), "\n")
}

func TestTheZeroNodeAllowsAnything(t *testing.T) {
	var n schema.Node
	if got := fmt.Sprintf("%s %s %s", View(n, "id", nil), Example(n, "id", nil), gjson.ParseBytes(Resource(n, "id")).Get("@keys")); got != `{} "" ["$schema"]` {
		t.Error(got)
	}
}

func TestConcurrentUse(t *testing.T) {
	s := library(t)
	results := make([]string, 8)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			block := at(s, "/blocks/0")
			results[i] = fmt.Sprintf("%s %s %s %s %v", Published(s), Outline(s.Root(), "id", nil), View(block, "id", nil),
				block.Coerce([]byte(`{"kind":"list","body":"[1]"}`)), s.Validate([]byte(`{"blocks":[{"kind":"list"}]}`)))
		})
	}
	group.Wait()
	if len(slices.Compact(results)) != 1 {
		t.Error(results)
	}
}
