package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/config/expr"
)

func TestAnExpressionIncludesModules(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"mine": `include "convert"; def mine: convert({title: (.a.missing // .b | text)});`, "loop": `include "loop";`, "broken": "def"} {
		if err := os.WriteFile(filepath.Join(dir, name+".jq"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	load := func(prepare string) (*Profile, error) {
		return Parse(filepath.Join(dir, "p.yaml"), []byte("extends: standard\ntools: {import_resume: {prepare: '"+prepare+"'}}"))
	}
	for name, want := range map[string]string{"loop": "circular", "broken": `the module "broken"`, "absent": "absent.jq"} {
		if _, err := load(`include "` + name + `"; .`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	profile, err := load(`include "mine"; mine | [.document, .unused]`)
	if err != nil {
		t.Fatal(err)
	}
	got, err := profile.Tools.Find("import_resume").Prepare.JSON(t.Context(), expr.Decode([]byte(`{"b":" x ","c":[{"d":false},{"d":""}],"e":[null]}`)), expr.Vars{})
	if want := `[{"title":"x"},["/c"]]`; string(got) != want || err != nil {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}
