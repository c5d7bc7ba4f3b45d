package openapi

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/tidwall/gjson"
)

// fromSwagger converts a Swagger 2 operation to OpenAPI 3. The converter gets
// only an outline, since it would reorder and round schemas: each schema of
// the result is a $ref to its place in the document as written.
func (d *Document) fromSwagger(source Shape, parameters []Shape) (Shape, error) {
	inherited := func(name string) []string {
		return texts(gjson.Parse(cmp.Or(source.child(name).raw, d.find("#/"+name).raw)))
	}
	outline := &openapi2.Operation{Produces: inherited("produces"), Responses: openapi2.NewResponsesWithCapacity(0)}
	for _, parameter := range parameters {
		outline.Parameters = append(outline.Parameters, &openapi2.Parameter{
			In: parameter.get("in").Str, Name: parameter.get("name").String(), Description: parameter.get("description").Str,
			Required: parameter.get("required").Bool(), Schema: &openapi2.SchemaRef{Value: &openapi2.Schema{}},
		})
	}
	schemas := map[string]Shape{}
	for status, reply := range source.child("responses").children {
		reply, _ = reply.resolve() // The call works without its reply's description.
		response := &openapi2.Response{Headers: map[string]*openapi2.Header{}}
		for name := range reply.child("headers").children {
			response.Headers[name] = &openapi2.Header{}
		}
		if schemas[status] = reply.child("schema"); status != "204" {
			response.Schema = &openapi2.SchemaRef{Value: &openapi2.Schema{}}
		}
		outline.Responses.Set(status, response)
	}
	operation, err := openapi2conv.ToV3Operation(&openapi3.Components{}, nil, outline, bodyTypes(inherited("consumes"), parameters))
	if err != nil {
		return Shape{}, err
	}
	for status, reply := range operation.Responses.Map() {
		for _, media := range reply.Value.Content {
			media.Schema = refTo(schemas[status])
		}
	}
	for _, parameter := range parameters {
		restore(operation, parameter)
	}
	raw, err := json.Marshal(operation)
	return Shape{d, source.ref, string(raw)}, err
}

// bodyTypes gives the media types of a body. Many documents say "consumes:
// application/json" once, and still have forms.
func bodyTypes(consumes []string, parameters []Shape) []string {
	const multipart = "multipart/form-data"
	switch {
	case slices.ContainsFunc(parameters, func(p Shape) bool { return p.get("type").Str == "file" }):
		return []string{multipart}
	case !slices.ContainsFunc(parameters, func(p Shape) bool { return p.get("in").Str == "formData" }):
		return consumes
	case slices.Contains(consumes, multipart) && !slices.Contains(consumes, formType):
		return []string{multipart}
	}
	return []string{formType}
}

// restore gives a converted parameter its schema, which in Swagger 2 is the
// parameter itself, and its style, which the converter sets only in some cases.
func restore(operation *openapi3.Operation, parameter Shape) {
	in, name := parameter.get("in").Str, parameter.get("name").String()
	format := parameter.get("collectionFormat").Str
	style := map[string]string{"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}[format]
	explode := new(format == "multi" || format == "" && strings.HasSuffix(name, "[]"))
	if in != "body" && in != "formData" {
		converted := operation.Parameters.GetByInAndName(in, name)
		converted.Schema, converted.Style, converted.Explode = refTo(parameter), style, explode
		return
	}
	body := operation.RequestBody.Value
	body.Required = body.Required || parameter.get("required").Bool()
	for _, media := range body.Content {
		if in == "body" {
			media.Schema = refTo(parameter.child("schema"))
		} else {
			media.Schema.Value.Properties[name] = refTo(parameter)
			media.WithEncoding(name, &openapi3.Encoding{Style: style, Explode: explode})
		}
	}
}

func refTo(schema Shape) *openapi3.SchemaRef {
	if schema.IsZero() {
		return nil
	}
	return &openapi3.SchemaRef{Ref: schema.ref}
}
