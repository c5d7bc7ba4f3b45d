package openapi

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

const thorough = `
openapi: 3.0.3
security: [{k: []}]
servers: [{url: /v1}]
paths:
  /r/{id}:
    parameters: [{name: id, in: path, style: matrix, schema: {type: string}}]
    post:
      parameters: [{name: q, in: query, content: {application/json: {schema: {type: [string], nullable: true, enum: [a]}}}}]
      requestBody: {content: {application/json: {schema: {allOf: [{$ref: '#/components/schemas/A'}, {properties: {a: {minimum: 1}}}]}}}}
      responses: {200: {headers: {ETag: {}}, content: {application/json: {schema: {$ref: '#/components/schemas/A'}}}}}
components:
  securitySchemes: {k: {type: apiKey, in: header, name: K}}
  schemas:
    A: {required: [a], properties: {a: {nullable: true, oneOf: [{items: {$ref: '#/components/schemas/A'}}]}}}
`

func TestAWrongValueAnywhereIsSurvived(t *testing.T) {
	for _, source := range []string{thorough, swagger} {
		root := load(t, source).root
		var places []string
		var gather func(Shape)
		gather = func(s Shape) {
			for _, child := range s.children {
				places = append(places, child.raw)
				gather(child)
			}
		}
		gather(root)
		slices.Sort(places)
		for _, place := range slices.Compact(places) {
			for _, wrong := range []string{`null`, `[]`, `{}`, `"x"`, `{"$ref":"#/paths"}`} {
				broken := strings.ReplaceAll(root.raw, ":"+place, ":"+wrong)
				d, err := Load([]byte(strings.ReplaceAll(broken, "["+place, "["+wrong)))
				if err != nil {
					continue
				}
				for _, o := range d.Operations() {
					if input, output := o.Input(), replySchema(o); !json.Valid(input) || output != nil && !json.Valid(output) {
						t.Fatalf("%s for %s: got %s and %s", wrong, place, input, output)
					}
					if r, err := o.Request(arguments(t, `{"id":1,"a":[1],"q":{},"body":{}}`)); err == nil && r.Method != o.Method {
						t.Fatalf("%s for %s: got %+v", wrong, place, r)
					}
				}
			}
		}
	}
}
