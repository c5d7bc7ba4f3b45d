// Package layout tests which packages of the module import which.
package layout

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/resumegate/resumegate/"

// In the tables below, a path stands for itself and all below it, unless it ends in "$".

// layers run from the top down. A package imports only from its own layer and
// lower ones, and belongs to the first layer that names it.
var layers = [][]string{
	{"cmd", "internal/e2e", "internal/bench", "internal/rig", "internal/need", "internal/sample"},
	{"caddymodule"},
	{"internal/command"},
	{"gateway$"},
	{"gateway"},
	{"config", "openapi", "schema"},
	{"internal/rawjson"},
	{"internal/cache", "internal/clip", "internal/slug"},
}

// restricted lists the imports that only some packages may have.
var restricted = []struct{ imports, only []string }{
	{
		imports: []string{"github.com/caddyserver"},
		only:    []string{"caddymodule", "cmd", "internal/command", "internal/rig"},
	}, {
		imports: []string{"internal/sample"},
		only:    []string{"cmd", "internal/sample"},
	}, {
		imports: []string{"github.com/tidwall/gjson"},
		only:    []string{"internal/rawjson", "internal/rig", "internal/sample"},
	}, {
		imports: []string{"github.com/go-faster/jx", "github.com/segmentio/encoding"},
		only:    []string{"internal/rawjson"},
	}, {
		imports: []string{"github.com/hashicorp/golang-lru"},
		only:    []string{"internal/cache", "gateway/store"},
	},
}

func TestImportsPointOneWay(t *testing.T) {
	layerOf := func(path string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return matches(path, layer) })
	}
	for importer, imports := range sourceImports(t) {
		own := layerOf(importer)
		if own < 0 {
			t.Errorf("%s is in no layer; add it to one", importer)
		}
		for _, imported := range imports {
			if layer := layerOf(imported); layer >= 0 && layer < own {
				t.Errorf("%s imports %s, which is in a higher layer", importer, imported)
			}
		}
	}
}

func TestRestrictedImportsStayInTheirPackages(t *testing.T) {
	for importer, imports := range sourceImports(t) {
		for _, imported := range imports {
			for _, rule := range restricted {
				if matches(imported, rule.imports) && !matches(importer, rule.only) {
					t.Errorf("%s imports %s, which is only for tests and %s", importer, imported, strings.Join(rule.only, ", "))
				}
			}
		}
	}
}

func matches(path string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return path+"$" == pattern || strings.HasPrefix(path+"/", pattern+"/")
	})
}

// sourceImports returns what each package imports outside its tests. The
// module's own packages are named by their folders.
func sourceImports(t *testing.T) map[string][]string {
	t.Helper()
	list := exec.Command("go", "list", "-json=Dir,ImportPath,Imports", "./...")
	list.Dir, list.Stderr = "../../..", os.Stderr
	output, err := list.Output()
	if err != nil {
		t.Fatal("go list:", err)
	}
	imports := map[string][]string{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var listed struct {
			Dir, ImportPath string
			Imports         []string
		}
		if err := decoder.Decode(&listed); err != nil {
			t.Fatal(err)
		}
		// `go test` reuses a result until something that the test itself read has
		// changed. Reading these folders makes it notice an edit or a new package.
		for _, folder := range []string{listed.Dir, filepath.Dir(listed.Dir)} {
			if _, err := os.ReadDir(folder); err != nil {
				t.Fatal(err)
			}
		}
		for i, imported := range listed.Imports {
			listed.Imports[i] = strings.TrimPrefix(imported, module)
		}
		imports[strings.TrimPrefix(listed.ImportPath, module)] = listed.Imports
	}
	if !slices.Contains(imports["caddymodule"], "gateway") {
		t.Fatalf("go list does not show the module's imports:\n%s", output)
	}
	return imports
}
