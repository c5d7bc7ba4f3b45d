extends: base
name: jadeai
title: JadeAI
login:
  type: cookie
  page: /login?callbackUrl={return}
  cookies: [authjs.session-token]
  identify: GET /api/auth/session
  subject: .user.id
  name: .user.email
documents:
  resume:
    read: GET /api/resume/{id}
    page: /editor/{id}
    pdf: GET /api/resume/{id}/export?format=pdf
    schema: jadeai.schema.json
    design: [/template, /themeConfig]
    ignore: [/userId, /isDefault, /shareToken, /sharePassword, /viewCount, /sections/*/resumeId, /**/createdAt, /**/updatedAt]
    list: {operation: GET /api/resume}
    write: {operation: 'PUT /api/resume/{id}', document: ""}
    guide: Sections cannot be added or removed, or change their type. Move one to reorder it, and set its visible to false to hide it.
    children: # The PUT changes the sections that it is sent, but adds and removes none.
      /sections: {embedded: true, position: sortOrder, update: {operation: 'PUT /api/resume/{document}', send: '{sections: [.item]}'}}
tools:
  create_resume:
    operation: POST /api/resume
    args: {name: {minLength: 1, description: Its name in the user's list.}, 'language?': {enum: [en, zh], description: The language of its headings. The default is zh.}}
    request: '{title: .name, language}'
    result: '{id}'
  duplicate_resume: {operation: 'POST /api/resume/{id}/duplicate', result: '{id}'}
  update_resume: {operation: 'PUT /api/resume/{id}', request: '{id, title: .name}'}
  delete_resume: {operation: 'DELETE /api/resume/{id}'}
  download_resume_pdf:
    description: Gives a short-lived link to the PDF of a resume, for the user to open.
    steps: [{operation: 'GET /api/resume/{id}'}] # A wrong id fails now, not in the user's browser.
    download: GET /api/resume/{id}/export?format=pdf
    scope: resumes:read
    args: {id: The resume's id.}
