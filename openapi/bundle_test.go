package openapi

import "testing"

func TestSchema(t *testing.T) {
	const other = `"$defs":{"B":{"type":"string"}}`
	for _, c := range []struct{ name, version, schema, want string }{
		{"as written", "3.1.0", `{properties: {z: {const: null}, a: {maximum: 9007199254740993, default: 1.50}, id: true, nullable: {}, $ref: {}}}`,
			`{"properties":{"z":{"const":null},"a":{"maximum":9007199254740993,"default":1.50},"id":true,"nullable":{},"$ref":{}}}`},
		{"values are not schemas", "3.1.0", `{default: {$ref: x, nullable: true}}`, `{"default":{"$ref":"x","nullable":true}}`},
		{"nullable", "3.0.3", `{type: string, nullable: true, enum: [a]}`, `{"type":["string","null"],"enum":["a",null]}`},
		{"not nullable", "3.0.3", `{type: string, nullable: false}`, `{"type":"string"}`},
		{"nullable reference", "3.0.3", `{nullable: true, description: d, allOf: [{$ref: '#/components/schemas/B'}]}`,
			`{"anyOf":[{"allOf":[{"$ref":"#/$defs/B"}]},{"type":"null"}],"description":"d",` + other + `}`},
		{"boolean bounds", "3.0.3", `{minimum: 0, exclusiveMinimum: true, maximum: 5, exclusiveMaximum: false}`, `{"exclusiveMinimum":0,"maximum":5}`},
		{"bounds as text", "3.0.3", `{maximum: '21000000', minimum: n/a}`, `{"maximum":21000000}`},
		{"numeric bounds", "3.1.0", `{exclusiveMinimum: 0}`, `{"exclusiveMinimum":0}`},
		{"beside $ref in 3.0", "3.0.3", `{items: {$ref: '#/components/schemas/B', maxLength: 1}}`, `{"items":{"$ref":"#/$defs/B"},` + other + `}`},
		{"beside $ref in 3.1", "3.1.0", `{items: {$ref: '#/components/schemas/B', maxLength: 1}}`, `{"items":{"$ref":"#/$defs/B","maxLength":1},` + other + `}`},
		{"only a reference", "3.1.0", `{$ref: '#/components/schemas/B', description: d}`, `{"type":"string","description":"d"}`},
		{"itself", "3.1.0", `{items: {$ref: '#/components/schemas/A'}}`, `{"items":{"$ref":"#"}}`},
		{"a pasted JSON Schema", "3.1.0", `{$id: 'urn:a', prefixItems: [{$ref: '#/$defs/B'}, {$ref: '#/components/schemas/B'}, {$ref: '#'}], $defs: {B: {type: integer}}}`,
			`{"prefixItems":[{"$ref":"#/$defs/B"},{"$ref":"#/$defs/B_2"},{"$ref":"#"}],"$defs":{"B":{"type":"integer"},"B_2":{"type":"string"}}}`},
		{"escaped names", "3.1.0", `{items: {$ref: '#/components/schemas/Page%C2%ABa~1b%C2%BB'}}`, `{"items":{"$ref":"#/$defs/Page_a_1b_"},"$defs":{"Page_a_1b_":{}}}`},
		{"an old tuple", "3.0.3", `{items: [{type: string}], additionalItems: false}`, `{"prefixItems":[{"type":"string"}],"items":false}`},
		{"OpenAPI's own words", "3.0.3", `{example: 1, xml: {}, x-order: 1, discriminator: {}, required: true, description: null}`, `{"examples":[1]}`},
	} {
		d := load(t, "openapi: "+c.version+"\ncomponents: {schemas: {B: {type: string}, Page«a/b»: {}, A: "+c.schema+"}}")
		got, err := d.Schema("#/components/schemas/A")
		if err != nil || string(got) != c.want {
			t.Errorf("%s: %v\n got %s\nwant %s", c.name, err, got, c.want)
			continue
		}
		compile(t, got)
	}
}
