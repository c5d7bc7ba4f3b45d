package sample

import (
	"embed"
	"io/fs"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const apiBase = "/api/v1"

//go:embed api/*.yaml
var apiFiles embed.FS

var contract = readContract()

// OpenAPI is the REST API's OpenAPI 3.1 document, as JSON.
var OpenAPI = contract.document()

// area is one file of api/: the source of both the document and the routes.
type area struct {
	Schemas    map[string]shorthand
	Operations map[string]operation
}

type operation struct {
	Route, Summary string
	// Input is the query of a GET, and the JSON body of any other method.
	Input shorthand
	// Form, in place of Input, is the one field of a multipart body, which takes a file.
	Form string
	// Reply is the JSON reply. Without it or File, the reply is 204.
	Reply shorthand
	// File is the media type of a reply that is a file.
	File string
	// Auth lists the security schemes that it takes. The default is an API key.
	Auth []string
	// Guarded operations take If-Match.
	Guarded bool
}

func (o operation) schemes() []string {
	if o.Auth == nil {
		return []string{byKey}
	}
	return o.Auth
}

func readContract() area {
	all := area{map[string]shorthand{}, map[string]operation{}}
	for _, name := range must(fs.Glob(apiFiles, "api/*.yaml")) {
		var part area
		if err := yaml.Unmarshal(must(apiFiles.ReadFile(name)), &part); err != nil {
			panic(name + ": " + err.Error())
		}
		maps.Copy(all.Schemas, part.Schemas)
		maps.Copy(all.Operations, part.Operations)
	}
	return all
}

// must is for what is compiled in, where a failure is a mistake in this package.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type object = map[string]any

func (a area) document() []byte {
	paths := map[string]object{}
	for id, op := range a.Operations {
		method, path, _ := strings.Cut(op.Route, " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = op.describe(id)
	}
	return must(encode(object{
		"openapi": "3.1.0",
		"info":    object{"title": "Sample Resumes", "version": "1"},
		"servers": []object{{"url": apiBase}},
		"paths":   paths,
		"components": object{
			"schemas":   a.Schemas,
			"responses": object{"Refusal": object{"description": "A refusal.", "content": asJSON(object{"$ref": schemaRef + "Error"})}},
			"securitySchemes": object{
				byKey:     object{"type": "apiKey", "in": "header", "name": keyHeader},
				bySession: object{"type": "apiKey", "in": "cookie", "name": sessionCookie},
			},
		},
		"security": []object{{byKey: []string{}}},
	}))
}

var pathVariable = regexp.MustCompile(`\{(\w+)\}`)

func (o operation) describe(id string) object {
	out := object{"operationId": id, "summary": o.Summary}
	text := object{"type": "string"}
	parameters := []object{}
	for _, name := range pathVariable.FindAllStringSubmatch(o.Route, -1) {
		parameters = append(parameters, object{"name": name[1], "in": "path", "required": true, "schema": text})
	}
	if o.Guarded {
		parameters = append(parameters, object{"name": "If-Match", "in": "header", "schema": text})
	}
	switch {
	case strings.HasPrefix(o.Route, http.MethodGet):
		query := o.Input.members()
		for _, name := range slices.Sorted(maps.Keys(query.Properties)) {
			parameters = append(parameters, object{
				"name": name, "in": "query", "required": slices.Contains(query.Required, name), "schema": query.Properties[name],
			})
		}
	case o.Input != nil:
		out["requestBody"] = object{"required": true, "content": asJSON(o.Input)}
	case o.Form != "":
		form := object{"type": "object", "required": []string{o.Form}, "properties": object{o.Form: object{"type": "string", "format": "binary"}}}
		out["requestBody"] = object{"required": true, "content": object{"multipart/form-data": object{"schema": form}}}
	}
	out["parameters"] = parameters

	status, success := "200", object{"description": "Success."}
	switch {
	case o.File != "":
		success["content"] = object{o.File: object{"schema": object{"type": "string", "contentMediaType": o.File}}}
	case o.Reply != nil:
		success["content"] = asJSON(o.Reply)
	default:
		status = "204"
	}
	out["responses"] = object{status: success, "default": object{"$ref": "#/components/responses/Refusal"}}
	if o.Auth != nil {
		var security []object
		for _, scheme := range o.Auth {
			security = append(security, object{scheme: []string{}})
		}
		out["security"] = security
	}
	return out
}

func asJSON(schema any) object { return object{"application/json": object{"schema": schema}} }
