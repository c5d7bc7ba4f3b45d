# The mock's API. Replies have no schema, so that no peer spends time validating them.
openapi: 3.1.0
info: {title: Benchmark, version: "1"}
security: [{key: []}]
paths:
  /resumes:
    get: {operationId: listResumes, summary: Lists the user's resumes., responses: &ok {"200": {description: Done.}}}
    post:
      operationId: createResume
      responses: *ok
      requestBody: &labels
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, minLength: 1, maxLength: 100}
                slug: {type: string, pattern: "^[a-z0-9-]+$"}
                tags: {type: array, items: {type: string}}
                folderId: {type: string}
                isPublic: {type: boolean}
                isLocked: {type: boolean}
  /resumes/{id}:
    get:
      operationId: getResume
      summary: Gets one resume, with its content.
      parameters: &id [{name: id, in: path, required: true, schema: {type: string}}]
      responses: *ok
    patch:
      operationId: patchResume
      parameters: *id
      responses: *ok
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [operations]
              properties:
                operations: {type: array, items: {type: object}}
                expectedUpdatedAt: {type: string}
    put: {operationId: updateResume, parameters: *id, requestBody: *labels, responses: *ok}
    delete: {operationId: deleteResume, parameters: *id, responses: *ok}
  /resumes/{id}/statistics:
    get: {operationId: getStatistics, summary: Counts a resume's views by day., parameters: *id, responses: *ok}
  /resumes/{id}/pdf:
    get:
      operationId: downloadResumePdf
      parameters: [{name: id, in: path, required: true, schema: {type: string}}, {name: target, in: query, schema: {type: string}}]
      responses: *ok

  # These, with update and delete, are never called. They give tools/list its usual size.
  /resumes/import:
    post:
      operationId: importResume
      responses: *ok
      requestBody: {content: {application/json: {schema: {type: object, properties: {data: {type: object}}}}}}
  /resumes/{id}/duplicate:
    post: {operationId: duplicateResume, parameters: *id, requestBody: *labels, responses: *ok}
  /resumes/{id}/lock:
    post: {operationId: setResumeLocked, parameters: *id, requestBody: *labels, responses: *ok}
  /resumes/{resumeId}/versions:
    get:
      operationId: listResumeVersions
      parameters: [&resumeId {name: resumeId, in: path, required: true, schema: {type: string}}]
      responses: *ok
  /resumes/{resumeId}/versions/{versionId}/restore:
    post:
      operationId: restoreResumeVersion
      parameters: [*resumeId, {name: versionId, in: path, required: true, schema: {type: string}}]
      responses: *ok

components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
  schemas:
    ResumeData:
      type: object
      additionalProperties: false
      required: [basics, summary, sections, customSections, metadata]
      properties:
        basics:
          type: object
          additionalProperties: false
          required: [name, headline, email, location, website]
          properties:
            name: &line {type: string, maxLength: 200, description: One line of plain text.}
            headline: *line
            email: {type: string, pattern: "^$|^[^@\\s]+@[^@\\s]+$", description: Where to write to.}
            location: *line
            website: &link {$ref: "#/components/schemas/Link"}
        summary:
          type: object
          additionalProperties: false
          required: [hidden, content]
          properties:
            hidden: &hidden {type: boolean, default: false, description: Whether it is left off the page.}
            content: &html {type: string, description: Paragraphs and lists in HTML.}
        sections:
          type: object
          additionalProperties: false
          required: [experience, education, skills]
          properties:
            experience:
              <<: &section {type: object, additionalProperties: false, required: [title, columns, hidden, items]}
              properties:
                <<: &heading {title: *line, columns: {type: integer, minimum: 1, maximum: 4, default: 1}, hidden: *hidden}
                items: &jobs {type: array, items: {$ref: "#/components/schemas/Job"}}
            education:
              <<: *section
              properties: {<<: *heading, items: &courses {type: array, items: {$ref: "#/components/schemas/Course"}}}
            skills:
              <<: *section
              properties: {<<: *heading, items: &skills {type: array, items: {$ref: "#/components/schemas/Skill"}}}
        customSections:
          type: array
          description: Further sections. The type says which items one holds.
          items:
            oneOf:
              - <<: &custom {type: object, additionalProperties: false, required: [id, type, title, items]}
                properties: {<<: *heading, id: &itemId {type: string, minLength: 1}, type: {const: experience}, items: *jobs}
              - {<<: *custom, properties: {<<: *heading, id: *itemId, type: {const: education}, items: *courses}}
              - {<<: *custom, properties: {<<: *heading, id: *itemId, type: {const: skills}, items: *skills}}
        metadata:
          type: object
          additionalProperties: false
          required: [template, paper, accent, order]
          properties:
            template: {type: string, enum: [alder, birch, cedar, elm, hazel, larch, maple, oak, rowan, willow]}
            paper: {type: string, enum: [a4, letter]}
            accent: {type: string, pattern: "^#[0-9a-f]{6}$"}
            order: {type: array, uniqueItems: true, items: {type: string}}
    Link:
      type: object
      additionalProperties: false
      required: [url, label]
      properties: {url: {type: string, pattern: "^$|^https?://"}, label: *line}
    Period:
      description: Free text, or a range of months whose end is null while it lasts.
      anyOf:
        - {type: string}
        - type: object
          additionalProperties: false
          required: [from, to]
          properties:
            from: &month {type: string, pattern: "^\\d{4}-\\d{2}$"}
            to: {anyOf: [*month, {type: "null"}]}
    Job:
      type: object
      additionalProperties: false
      required: [id, hidden, company, position, contract, period, website, description, roles]
      properties:
        id: *itemId
        hidden: *hidden
        company: *line
        position: *line
        contract: {type: string, enum: [permanent, temporary, freelance, internship], default: permanent}
        period: &period {$ref: "#/components/schemas/Period"}
        website: *link
        description: *html
        roles:
          type: array
          default: []
          description: Earlier positions with the same employer.
          items:
            type: object
            additionalProperties: false
            required: [id, position, period, description]
            properties: {id: *itemId, position: *line, period: *period, description: *html}
    Course:
      type: object
      additionalProperties: false
      required: [id, hidden, school, degree, grade, period, description]
      properties:
        id: *itemId
        hidden: *hidden
        school: *line
        degree: {type: string, enum: [certificate, bachelor, master, doctorate]}
        grade: {type: [string, number, "null"]}
        period: *period
        description: *html
    Skill:
      type: object
      additionalProperties: false
      required: [id, hidden, name, level, keywords]
      properties:
        id: *itemId
        hidden: *hidden
        name: *line
        level: {type: integer, minimum: 0, maximum: 5, default: 0}
        keywords: {type: array, items: *line, default: []}
