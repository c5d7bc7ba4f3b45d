package caddymodule

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/caddyserver/caddy/v2/caddyconfig"
	"github.com/tidwall/gjson"
)

func adapt(caddyfile string) ([]byte, error) {
	config, _, err := caddyconfig.GetAdapter("caddyfile").Adapt([]byte(caddyfile), nil)
	return config, err
}

// Each file in testdata holds a directive, a line of dashes, and the handler's JSON.
func TestCaddyfileGivesJSON(t *testing.T) {
	files, err := filepath.Glob("testdata/*.caddyfiletest")
	if err != nil || len(files) == 0 {
		t.Fatal("no files", err)
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		directive, expected, _ := strings.Cut(string(content), "----------")
		for _, caddyfile := range []string{":80 {\n" + directive + "}", "\ufeff:80 {\r\n" + strings.ReplaceAll(directive, "\n", "\r\n") + "}"} {
			config, err := adapt(caddyfile)
			handler := gjson.GetBytes(config, "apps.http.servers.srv0.routes.0.handle.0").Raw
			var got, want any
			if json.Unmarshal([]byte(handler), &got) != nil || json.Unmarshal([]byte(expected), &want) != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %s, %v", file, handler, err)
			}
		}
	}
}

func TestAMistakeNamesItsLineAndFix(t *testing.T) {
	const upstream = "\nupstream http://127.0.0.1:3000"
	for block, want := range map[string]string{
		"profile standard":                                         "needs the line `upstream <url>`, with the base URL of the REST API, at Caddyfile:2",
		"upstream 127.0.0.1:3000":                                  "it starts with https:// or http://, and then a host, at Caddyfile:3",
		"upstream http://a http://b":                               "list them after `to` in its block, at Caddyfile:3",
		"upstream http://a {\nlb_polcy first\n}":                   "lb_polcy, at Caddyfile:4",
		"profle standard" + upstream:                               `"profle" is not a setting; did you mean "profile"?, at Caddyfile:3`,
		"profile reactive_resume" + upstream:                       `did you mean "reactive-resume"?, at Caddyfile:3`,
		"profile standard\nprofile cvgen" + upstream:               "profile is given twice, at Caddyfile:4",
		"rate_limit 600" + upstream:                                "as in `rate_limit 600 1m`, or `rate_limit off`, at Caddyfile:3",
		"rate_limit 600 minute" + upstream:                         `"minute" is not a duration such as 30s, 1m or 7d, at Caddyfile:3`,
		"webhook https://hooks.example.com" + upstream:             "the form is `webhook <url> <secret>`, at Caddyfile:3",
		"store sqlite x.db" + upstream:                             "there are: bolt, redis, at Caddyfile:3",
		`secret "{$UNSET_SECRET}"` + upstream:                      "secret has an empty value, at Caddyfile:3",
		"oauth server {\nclient a {\nsecret \"\"\n}\n}" + upstream: "secret has an empty value, at Caddyfile:5",
		"oauth" + upstream:                                         "oauth needs a kind; there are: issuer, off, server, at Caddyfile:3",
		"oauth server {\nlogin apikey\n}" + upstream:               `did you mean "api_key"?, at Caddyfile:4`,
		"credential header A b\ncredential header A c" + upstream:  "the header A is given twice, at Caddyfile:4",
		"api_keys verify /me" + upstream:                           "each setting has a line of its own, at Caddyfile:3",
		"api_keys {\nverify /me header X\n}" + upstream:            "the form is `verify <value>`, at Caddyfile:4",
		"credential header X-Service-Key" + upstream:               "the form is `header <name> <value>`, at Caddyfile:3",
		"upstream http://a {\nhandle_response {\n}\n}":             "handle_response has no place here",
	} {
		_, err := adapt(":80 {\nmcp_gateway https://resumes.example.com/mcp {\n" + block + "\n}\n}")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", block, err, want)
		}
	}
	if _, err := adapt(":80 {\nmcp_gateway http://resumes.example.com/mcp\n}"); err == nil || !strings.Contains(err.Error(), "use https://resumes.example.com/mcp, at Caddyfile:2") {
		t.Errorf("plain http: %v", err)
	}
}
