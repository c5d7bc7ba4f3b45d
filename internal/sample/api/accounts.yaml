# The files of this folder make both the OpenAPI document and the routes.
# openapi.go describes an operation's keys, and shorthand.go the schemas' abbreviations.
schemas:
  Error:
    fields: {code: string, status: integer, message: string}

operations:
  getMe:
    route: GET /me
    summary: Name the caller, and the credits and searches that they have left.
    auth: [apiKey, session]
    reply:
      fields: {id: string, email: string, credits: integer, searches: integer}
  createKey:
    route: POST /keys
    summary: Make an API key. Only this reply shows it.
    auth: [session]
    input:
      fields: {name: {type: string, minLength: 1, maxLength: 300}}
    reply:
      fields: {id: string, name: string, key: string}
  deleteKey:
    route: DELETE /keys/{id}
    summary: Delete an API key. A key may delete only itself.
    auth: [apiKey, session]
