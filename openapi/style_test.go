package openapi

import (
	"encoding/json"
	"net/url"
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestStyles(t *testing.T) {
	values := []string{`"a b"`, `["a","b,c"]`, `{"x":1,"y":2.50}`}
	for parameter, want := range map[string][3]string{
		"in: path":                                   {"a%20b", "a,b%2Cc", "x,1,y,2.50"},
		"in: path, explode: true":                    {"a%20b", "a,b%2Cc", "x=1,y=2.50"},
		"in: path, style: label":                     {".a%20b", ".a,b%2Cc", ".x,1,y,2.50"},
		"in: path, style: label, explode: true":      {".a%20b", ".a.b%2Cc", ".x=1.y=2.50"},
		"in: path, style: matrix":                    {";p=a%20b", ";p=a,b%2Cc", ";p=x,1,y,2.50"},
		"in: path, style: matrix, explode: true":     {";p=a%20b", ";p=a;p=b%2Cc", ";x=1;y=2.50"},
		"in: query":                                  {"?p=a%20b", "?p=a&p=b%2Cc", "?x=1&y=2.50"},
		"in: query, explode: false":                  {"?p=a%20b", "?p=a,b%2Cc", "?p=x,1,y,2.50"},
		"in: query, style: spaceDelimited":           {"?p=a%20b", "?p=a%20b%2Cc", "?p=x%201%20y%202.50"},
		"in: query, style: pipeDelimited":            {"?p=a%20b", "?p=a%7Cb%2Cc", "?p=x%7C1%7Cy%7C2.50"},
		"in: query, style: deepObject":               {"?p=a%20b", "?p%5B%5D=a&p%5B%5D=b%2Cc", "?p%5Bx%5D=1&p%5By%5D=2.50"},
		"in: query, content: {application/json: {}}": {"?p=%22a%20b%22", "?p=%5B%22a%22%2C%22b%2Cc%22%5D", "?p=%7B%22x%22%3A1%2C%22y%22%3A2.50%7D"},
	} {
		t.Run(parameter, func(t *testing.T) {
			route := "get /"
			if strings.Contains(parameter, "path") {
				route += "{p}"
			}
			for i, value := range values {
				check(t, only(t, route, "{parameters: [{name: p, "+parameter+"}]}"), `{"p":`+value+`}`, "GET /"+want[i])
			}
		})
	}
}

func TestQuery(t *testing.T) {
	o := only(t, "get /r", "{parameters: [{name: q, in: query}, {name: f, in: query, style: deepObject}, {name: 'ids[]', in: query}, {name: c, in: query, explode: false}]}")
	for args, want := range map[string]string{
		`{"q":null,"f":{"a":null},"ids":[],"c":[null]}`: "",
		`{"other":1}`:                           "",
		`{"q":""}`:                              "?q=",
		`{"q":false}`:                           "?q=false",
		`{"q":21000000}`:                        "?q=21000000",
		`{"q":"a&admin=1#+"}`:                   "?q=a%26admin%3D1%23%2B",
		`{"ids":[9007199254740993]}`:            "?ids%5B%5D=9007199254740993",
		`{"f":{"a":{"in":[1]},"or":[{"b":2}]}}`: "?f%5Ba%5D%5Bin%5D%5B%5D=1&f%5Bor%5D%5B0%5D%5Bb%5D=2",
	} {
		check(t, o, args, "GET /r"+want)
	}
}

func TestPathArguments(t *testing.T) {
	o := only(t, "get /résumés/{id}/x", "{}")
	for value, want := range map[string]string{
		`"a?x=1"`: "a%3Fx%3D1", `"a/b"`: "a%2Fb", `"a#b;c"`: "a%23b%3Bc", `"100%"`: "100%25", `"a..b"`: "a..b", `".env"`: ".env",
		`9007199254740993`: "9007199254740993",
	} {
		check(t, o, `{"id":`+value+`}`, "GET /r%C3%A9sum%C3%A9s/"+want+"/x")
	}
	for _, value := range []string{
		`null`, `""`, `" "`, `"/"`, `"."`, `".."`, `"../x"`, `"x/.."`, `"a/../b"`, `"./x"`, `"..\\x"`, `"..;/x"`, `"%2e%2E"`, `"..%2fx"`,
		`"%252e%252e%252fx"`, `"\u002e\u002e"`, `"a\nb"`, `[]`, `[".."]`, `{"..":1}`,
	} {
		if r, err := o.Request(arguments(t, `{"id":`+value+`}`)); err == nil || !strings.Contains(err.Error(), "argument id") {
			t.Errorf("%s: got %s, %v", value, r.Path, err)
		}
	}
	if _, err := o.Request(nil); err == nil {
		t.Error("a missing id was taken")
	}
}

func TestAValueStaysInItsPlace(t *testing.T) {
	o := only(t, "get /base/{id}", "{parameters: [{name: q, in: query}]}")
	pieces := rapid.SliceOfN(rapid.SampledFrom(strings.Split(`. .. / \ % %2e %2F ? # & = ; + a é`, " ")), 1, 6)
	rapid.Check(t, func(t *rapid.T) {
		value := strings.Join(pieces.Draw(t, "pieces"), "")
		raw, _ := json.Marshal(value)
		r, err := o.Request(map[string]json.RawMessage{"id": raw, "q": raw})
		if err != nil {
			return
		}
		u, err := url.Parse("http://example.com" + r.Path + "?" + r.Query)
		if err != nil || u.Path != "/base/"+value || strings.Count(u.EscapedPath(), "/") != 2 || len(u.Query()) != 1 || u.Query().Get("q") != value {
			t.Fatalf("got %v, %v", u, err)
		}
		for _, decoded := range []string{u.Path, unescape(u.Path)} {
			if resolved := path.Clean(strings.ReplaceAll(decoded, `\`, "/")); !strings.HasPrefix(resolved, "/base/") {
				t.Fatalf("an upstream that decodes would serve %s", resolved)
			}
		}
	})
}
