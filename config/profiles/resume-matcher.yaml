# Resume Matcher (srbhr/Resume-Matcher). The upstream is its back end's origin.
# It has no pdf: the product's PDF depends on template settings that only the browser keeps.
extends: base
name: resume-matcher
title: Resume Matcher

login: {type: none}

errors:
  - on_success: true
    when: .body.data.raw_resume? and .body.data.processed_resume == null
    say: This resume has not been parsed, so it has no content to read or edit. The user can retry that in Resume Matcher.

documents:
  resume:
    read: GET /api/v1/resumes?resume_id={id}
    body: /data/processed_resume
    fields: {title: /data/title}
    page: /resumes/{id}
    schema: ./resume-matcher.schema.json
    new_ids: number
    html: [/**/description/*]
    guide: |
      /sectionMeta says which sections show, in what order and under what heading. A custom section needs an entry there, and its content under the same key in /customSections.
      Write one bullet to a string, with no dash or number before it. A bullet may use <strong>, <em>, <u> and <a>.
    list:
      operation: GET /api/v1/resumes/list?include_master=true
      items: '.data | map({id: .resume_id, title: (.title // .filename // "")})'
    write: {operation: "PATCH /api/v1/resumes/{id}", document: ""}

tools:
  update_resume:
    operation: PATCH /api/v1/resumes/{id}/title
    args: {id: The resume's id., name: {type: string, minLength: 1, maxLength: 80, description: Its name in the user's list.}}
    request: "{id, title: .name}"
  delete_resume: {operation: "DELETE /api/v1/resumes/{id}"}
