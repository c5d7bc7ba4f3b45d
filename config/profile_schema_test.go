package config_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/openapi"
	"github.com/resumegate/resumegate/schema"
)

func publishedSchema(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile("profile.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// jsonTypes gives the types that YAML writes as something other than their kind suggests.
var jsonTypes = map[reflect.Type]string{
	reflect.TypeFor[expr.Expr](): "string", reflect.TypeFor[config.Source](): "string",
	reflect.TypeFor[config.Field](): "string", reflect.TypeFor[config.Arg](): "object",
}

func TestTheSchemaHasExactlyTheStructsKeys(t *testing.T) {
	root := gjson.ParseBytes(publishedSchema(t))
	var compare func(at string, goType reflect.Type, node gjson.Result)
	compare = func(at string, goType reflect.Type, node gjson.Result) {
		if ref := node.Get("$ref"); ref.Exists() {
			node = root.Get("$defs." + strings.TrimPrefix(ref.Str, "#/$defs/"))
		}
		if goType.Kind() == reflect.Pointer {
			goType = goType.Elem()
		}
		want := map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer"}[goType.Kind()]
		switch {
		case goType == reflect.TypeFor[config.Default]():
			return // It is a value of any type.
		case jsonTypes[goType] != "":
			want = jsonTypes[goType]
		case goType.Kind() == reflect.Map, strings.HasPrefix(goType.Name(), "Named["):
			want = "object"
			compare(at+".*", goType.Elem(), node.Get("additionalProperties"))
		case goType.Kind() == reflect.Slice:
			want = "array"
			compare(at+"[]", goType.Elem(), node.Get("items"))
		case goType.Kind() == reflect.Struct:
			want = "object"
			properties := node.Get("properties").Map()
			if strings.Count(at, ".") == 2 && strings.HasSuffix(at, ".*") {
				if !properties["like"].Exists() {
					t.Errorf("%s lacks like", at)
				}
				delete(properties, "like")
			}
			for field := range goType.Fields() {
				if key := field.Tag.Get("yaml"); key != "-" && field.IsExported() {
					if properties[key].Get("description").Str == "" {
						t.Errorf("%s.%s is missing, or has no description", at, key)
					}
					compare(at+"."+key, field.Type, properties[key])
					delete(properties, key)
				}
			}
			if len(properties) > 0 || node.Get("additionalProperties").Raw != "false" {
				t.Errorf("%s allows more than the loader does: %v", at, slices.Sorted(maps.Keys(properties)))
			}
		}
		if !strings.Contains(node.Get("type").Raw, `"`+want+`"`) {
			t.Errorf("%s has the type %s, want %s", at, node.Get("type").Raw, want)
		}
	}
	compare("profile", reflect.TypeFor[config.Profile](), root)
}

func TestTheSchemaJudgesProfilesAsWritten(t *testing.T) {
	compiled, err := schema.Compile(publishedSchema(t))
	if err != nil {
		t.Fatal(err)
	}
	violations := func(profile []byte) []schema.Violation {
		written, err := openapi.ToJSON(profile)
		if err != nil {
			t.Fatal(err)
		}
		return compiled.Validate(written)
	}
	for _, name := range config.BuiltIn() {
		profile, err := os.ReadFile(filepath.Join("profiles", name+".yaml"))
		if err != nil {
			t.Fatal(err)
		}
		if found := violations(profile); len(found) > 0 {
			t.Errorf("%s: %v", name, found)
		}
	}
	for profile, at := range map[string]string{
		"tool: {}":                                  "/tool",
		"tools: {a: {opration: x}}":                 "/tools/a/opration",
		"tools: {a: {request: {id: 1}}}":            "/tools/a/request",
		"documents: {a: {body: data}}":              "/documents/a/body",
		"documents: {a: {write: {version: ETag}}}":  "/documents/a/write/version",
		"errors: [{when: .status, status: 200}]":    "/errors/0/status",
		"scopes: {a: {title: A, default: perhaps}}": "/scopes/a/default",
	} {
		if found := violations([]byte(profile)); len(found) != 1 || found[0].Path.String() != at {
			t.Errorf("%s: got %v, want a violation at %s", profile, found, at)
		}
	}
}
