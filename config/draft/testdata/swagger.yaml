# An API unlike the sample's: other names, envelopes, numeric ids, pages, and a PUT that replaces.
swagger: "2.0"
info: {title: CV Desk, version: "1"}
basePath: /v2
securityDefinitions:
  token: {type: apiKey, in: header, name: X-Desk-Token}
security: [{token: []}]
paths:
  /login:
    post: {operationId: login}
  /account:
    delete: {operationId: closeAccount}
  /templates:
    get: {operationId: templates}
  /cvs:
    get:
      parameters:
        - {name: page, in: query, type: integer, default: 1}
        - {name: per_page, in: query, type: integer, maximum: 2}
        - {name: q, in: query, type: string}
      responses:
        200:
          description: A page.
          schema:
            properties:
              results: {type: array, items: {$ref: "#/definitions/Record"}}
              meta: {properties: {total_pages: {type: integer}}}
    post:
      parameters: [{name: cv, in: body, required: true, schema: {properties: {label: {type: string}, content: {$ref: "#/definitions/Content"}}}}]
      responses: {201: {$ref: "#/responses/One"}}
  /cvs/{cvId}:
    parameters: [{name: cvId, in: path, required: true, type: integer}]
    get:
      responses: {200: {$ref: "#/responses/One"}}
    put:
      parameters: [{name: body, in: body, required: true, schema: {required: [cv], properties: {cv: {$ref: "#/definitions/Record"}}}}]
      responses: {200: {$ref: "#/responses/One"}, 409: {description: The revision is not the latest.}}
    delete:
      responses: {204: {description: Gone.}}
  /cvs/{cvId}/photo:
    post: {parameters: [{name: file, in: formData, type: file}]}
responses:
  One:
    description: One CV.
    schema: {properties: {ok: {type: boolean}, result: {$ref: "#/definitions/Record"}}}
definitions:
  Record:
    properties:
      cv_id: {type: integer, readOnly: true}
      label: {type: string}
      revision: {type: integer}
      content: {$ref: "#/definitions/Content"}
  Content:
    properties:
      person: {type: string}
      about: {type: string, format: html}
      jobs: {type: array, items: {properties: {employer: {type: string}}}}
