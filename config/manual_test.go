package config_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheManualNamesEverySetting(t *testing.T) {
	page, err := os.ReadFile("../docs/profiles.md")
	if err != nil {
		t.Fatal(err)
	}
	root := gjson.ParseBytes(publishedSchema(t))
	sections := root.Get("$defs").Map()
	sections["profile"] = root
	for section, definition := range sections {
		for name := range definition.Get("properties").Map() {
			asKey := regexp.MustCompile("[\\s{`]" + name + ":")
			if !strings.Contains(string(page), "`"+name+"`") && !asKey.Match(page) && !strings.Contains(string(page), "."+name+"`") {
				t.Errorf("profiles.md does not name the setting %s of %s", name, section)
			}
		}
	}
}
