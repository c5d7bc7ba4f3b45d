package openapi

import (
	"slices"
	"strings"
	"testing"
)

const swagger = `
swagger: 2.0
consumes: [application/json]
securityDefinitions: {key: {type: apiKey, in: header, name: X-Token}}
parameters:
  ID: {name: id, in: path, type: integer, maximum: 9007199254740993, required: true}
responses:
  One: {description: One, headers: {etag: {type: string}}, schema: {$ref: '#/definitions/CV'}}
paths:
  /cvs:
    get:
      operationId: list
      parameters:
        - {name: csv, in: query, type: array, items: {type: string}}
        - {name: multi, in: query, type: array, items: {type: string}, collectionFormat: multi}
        - {name: tsv, in: query, type: array, items: {type: string}, collectionFormat: tsv}
        - {name: X-Token, in: header, type: string}
    post:
      operationId: form
      parameters:
        - {name: name, in: formData, type: string, required: true}
        - {name: tags, in: formData, type: array, items: {type: string}, collectionFormat: pipes}
    put: {operationId: upload, parameters: [{name: file, in: formData, type: file}]}
    patch: {operationId: twice, parameters: [{name: a, in: body, schema: {}}, {name: b, in: body, schema: {}}]}
  /cvs/{id}:
    parameters: [{$ref: '#/parameters/ID'}]
    get: {operationId: pdf, produces: [application/pdf], responses: {200: {description: A file}}}
    put:
      operationId: save
      parameters: [{name: cv, in: body, required: true, schema: {$ref: '#/definitions/CV'}}]
      responses: {200: {$ref: '#/responses/One'}, 412: {description: Stale}}
    post: {operationId: far, parameters: [{name: cv, in: body, schema: {$ref: 'far.json'}}]}
definitions:
  CV:
    type: object
    properties:
      title: {type: string, x-nullable: true}
      age: {type: integer, minimum: 0, exclusiveMinimum: true}
`

func TestSwagger(t *testing.T) {
	d := load(t, swagger)
	op := func(id string) *Operation { o, _ := d.Operation(id); return o }
	check(t, op("list"), `{"csv":["a","b"],"multi":["a","b"],"tsv":["a","b"]}`, "GET /cvs?csv=a,b&multi=a&multi=b&tsv=a%09b")
	check(t, op("form"), `{"name":"N","tags":["a","b"]}`, "POST /cvs application/x-www-form-urlencoded name=N&tags=a%7Cb")
	check(t, op("save"), `{"id":4,"age":1,"title":null}`, `PUT /cvs/4 application/json {"title":null,"age":1}`)
	const members = `"title":{"type":["string","null"]},"age":{"type":"integer","exclusiveMinimum":0}}`
	save := op("save")
	for got, want := range map[string]string{
		string(save.Input()):       `{"type":"object","properties":{"id":{"type":"integer","maximum":9007199254740993},` + members + `,"required":["id"]}`,
		string(replySchema(save)):  `{"type":"object","properties":{` + members + `}`,
		string(op("form").Input()): `{"type":"object","properties":{"name":{"type":"string"},"tags":{"type":"array","items":{"type":"string"}}},"required":["name"]}`,
		save.Reply().Ref():         "#/definitions/CV",
		d.KeyHeader():              "X-Token",
	} {
		if got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
	if !op("pdf").ReturnsFile || save.ReturnsFile || !slices.Equal(save.ReplyHeaders, []string{"Etag"}) || !slices.Equal(save.Statuses, []string{"200", "412"}) {
		t.Errorf("replies: %v, %+v", op("pdf").ReturnsFile, save)
	}
	for id, want := range map[string]string{"upload": "multipart", "twice": "multiple body", "far": "far.json"} {
		if err := op(id).Unusable; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", id, err, want)
		}
	}
}
