# The mock's two pass-through operations, for a peer that cannot read OpenAPI 3.1.
openapi: 3.0.3
info: {title: Mock, version: "1"}
security: [{key: []}]
components:
  securitySchemes: {key: {type: apiKey, in: header, name: x-api-key}}
paths:
  /resumes/{id}:
    get:
      operationId: getResume
      parameters: &id [{name: id, in: path, required: true, schema: {type: string}}]
      responses: &any {"200": {description: The reply.}}
  /resumes/{id}/statistics:
    get: {operationId: getStatistics, parameters: *id, responses: *any}
