# No operation approves a submission or accepts a proposal: a signed-in person does, on the review page.
schemas:
  Submission:
    description: Metadata only, never the candidate's name or text.
    fields:
      id: string
      role: {type: string, description: The job that the candidate is put forward for.}
      status: {type: string, enum: [ready_for_review, approved]}
      revision: integer
      fingerprint: string
      field_paths: {type: array, items: string}
      review_path: string
      updated_at: string
  Export:
    fields: {id: string, submission_id: string, job_id: string, status: {type: string, enum: [ready]}, revision: integer}

operations:
  listSubmissions:
    route: GET /submissions
    summary: List submissions, newest first.
    input:
      fields:
        query?: {type: string, description: "Words that must all be in the id, role or status."}
        limit?: {type: integer, minimum: 1, maximum: 100}
        offset?: {type: integer, minimum: 0, maximum: 10000}
    reply: {type: array, items: Submission}
  getSubmission:
    route: GET /submissions/{id}
    summary: Get a submission's metadata.
    reply: Submission
  getEvidence:
    route: GET /submissions/{id}/evidence
    summary: Get the named fields and the quotes that they came from, with name and contact details hidden.
    input:
      fields: {paths: {type: array, minItems: 1, maxItems: 20, items: string}}
    reply:
      fields:
        revision: integer
        fields:
          type: array
          items:
            fields: {path: string, value: string, quote: string}
  createProposal:
    route: POST /submissions/{id}/proposals
    summary: Stage changes for a person to accept or reject.
    input:
      fields:
        expected_revision: &revision {type: integer, minimum: 1}
        changes: &changes
          type: array
          minItems: 1
          maxItems: 20
          items:
            fields: {path: string, value: {type: string, maxLength: 10000}}
        reason?: {type: string, maxLength: 2000}
    reply:
      fields: {id: string, submission_id: string, status: string, expected_revision: integer, changes: *changes, reason: string}
  createUploadLink:
    route: POST /upload-links
    summary: Make a short-lived link to the upload page. It works once, in the caller's signed-in browser.
    reply:
      fields: {path: string, expires_at: string}
  listAttachments:
    route: GET /attachments
    summary: List the placeholder CVs that stand for an applicant tracking system's.
    reply:
      type: array
      items:
        fields: {id: string, role: string}
  importAttachment:
    route: POST /attachments/{id}/import
    summary: Make a submission from an attachment, by reading its labelled lines, without OCR or AI.
    input:
      fields:
        idempotency_key: &key {type: string, minLength: 1, maxLength: 100}
    reply:
      fields: {submission_id: string, job_id: string}
  getJob:
    route: GET /jobs/{id}
    summary: Get the status of an extraction or export. The sample finishes each at once.
    reply:
      fields: {id: string, kind: {type: string, enum: [extraction, export]}, status: string, submission_id: string}
  createExport:
    route: POST /submissions/{id}/exports
    summary: Export the revision that a person approved. Any other gets 409.
    input:
      fields: {expected_revision: *revision, fingerprint: string, idempotency_key: *key}
    reply: Export
  getExport:
    route: GET /exports/{id}
    summary: Get an export's status.
    reply: Export
  downloadExport:
    route: GET /exports/{id}/file
    summary: Download an export, without the candidate's name and contact details.
    file: application/pdf
