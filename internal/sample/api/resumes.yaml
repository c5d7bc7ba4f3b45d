schemas:
  Resume:
    fields:
      id: string
      name: &name {type: string, minLength: 1, maxLength: 120, description: The name in the user's list.}
      # The pattern names the ASCII that is not allowed, since some clients refuse \p{L}.
      slug: &slug {type: string, pattern: '^[^\x00-,./:-`{-\x7f]+$', maxLength: 64, description: "A unique name for links: lower-case letters, digits and hyphens."}
      tags: &tags {type: array, maxItems: 30, items: {type: string, minLength: 1, maxLength: 64}}
      folderId: &folder {type: [string, "null"], minLength: 1, description: "A folder's id, or null for the root."}
      isPublic: &public {type: boolean, description: Whether anyone with the share link can see it.}
      isLocked: boolean
      sharePath: {type: string, description: "Where it is shown on this site, while it is public."}
      createdAt: string
      updatedAt: {type: string, description: "Changes with every write. In quotes, it is the ETag."}
      data?: ResumeData
  Analysis:
    type: [object, "null"]
    fields:
      overallScore: integer
      scorecard:
        type: array
        items:
          fields: {dimension: string, score: integer, rationale: string}
      suggestions:
        type: array
        items:
          fields: {title: string}
      method: string
      updatedAt: string
  Folder:
    fields: {id: string, name: string, slug: string}

operations:
  listResumes:
    route: GET /resumes
    summary: List resumes, without their data.
    input:
      fields:
        tags?: {type: array, items: string, description: Only resumes that have all of these tags.}
        sort?: {type: string, enum: [lastUpdatedAt, createdAt, name], description: The default is lastUpdatedAt.}
    reply: {type: array, items: Resume}
  listResumeTags:
    route: GET /resumes/tags
    summary: List the tags in use, sorted.
    reply: {type: array, items: string}
  createResume:
    route: POST /resumes
    summary: Create a resume, and return its id.
    input:
      fields:
        name: *name
        slug?: *slug
        tags?: *tags
        folderId?: *folder
        withSampleData?: {type: boolean, description: Start from placeholder content instead of empty sections.}
    reply: string
  importResume:
    route: POST /resumes/import
    summary: Create a resume from whole data, and return its id.
    input:
      fields:
        data: ResumeData
        name?: *name
    reply: string
  duplicateResume:
    route: POST /resumes/{id}/duplicate
    summary: Copy a resume within its folder, and return the copy's id. The copy is private and unlocked.
    input:
      fields:
        name?: *name
        slug?: *slug
        tags?: *tags
    reply: string
  getResume:
    route: GET /resumes/{id}
    summary: Get a resume with its data.
    reply: Resume
  updateResume:
    route: PUT /resumes/{id}
    summary: Replace the given parts of a resume. Without expectedUpdatedAt or If-Match, the last write wins.
    guarded: true
    input:
      fields:
        name?: *name
        slug?: *slug
        tags?: *tags
        isPublic?: *public
        data?: ResumeData
        expectedUpdatedAt?: &expected {type: string, minLength: 1, description: The updatedAt that was read. Any other gets 409.}
    reply: Resume
  patchResume:
    route: PATCH /resumes/{id}
    summary: Apply a JSON Patch (RFC 6902) to a resume's data, whole or not at all.
    guarded: true
    input:
      fields:
        operations:
          type: array
          minItems: 1
          items:
            fields:
              op: {type: string, enum: [add, remove, replace, move, copy, test]}
              path: &pointer {type: string, pattern: "^(/|$)"}
              from?: *pointer
              value?: {}
        expectedUpdatedAt?: *expected
    reply: Resume
  setResumeLocked:
    route: POST /resumes/{id}/lock
    summary: Lock or unlock a resume. Changing or deleting a locked one gets 423.
    input:
      fields: {isLocked: boolean}
  deleteResume:
    route: DELETE /resumes/{id}
    summary: Delete a resume and its versions for good.
    guarded: true
  listResumeVersions:
    route: GET /resumes/{resumeId}/versions
    summary: List the states that the data had before its latest changes, newest first.
    reply:
      type: array
      items:
        fields: {id: string, label: string, createdAt: string}
  restoreResumeVersion:
    route: POST /resumes/{resumeId}/versions/{versionId}/restore
    summary: Put an earlier version's data back. The data that it replaces becomes a version.
    reply: Resume
  downloadResumePdf:
    route: GET /resumes/{id}/pdf
    summary: Download a resume or its cover letter.
    input:
      fields:
        target?: {type: string, enum: [resume, cover-letter], description: The default is resume.}
    file: application/pdf
  getResumeStatistics:
    route: GET /resumes/{id}/statistics
    summary: Count the views of a resume's share page, and its downloads.
    reply:
      fields: {isPublic: boolean, views: integer, downloads: integer, lastViewedAt: &time {type: [string, "null"]}, lastDownloadedAt: *time}
  getResumeAnalysis:
    route: GET /resumes/{id}/analysis
    summary: Get the latest saved analysis, or null.
    reply: Analysis
  analyzeResume:
    route: POST /resumes/{id}/analysis
    summary: Score a resume by fixed rules, without AI, and save the result.
    reply: Analysis
  uploadPhoto:
    route: POST /photos
    summary: Store a JPEG, PNG or WebP picture, and return the path for a resume's photo.
    form: file
    reply:
      fields: {path: string}

  listFolders:
    route: GET /folders
    summary: List folders.
    reply: {type: array, items: Folder}
  createFolder:
    route: POST /folders
    summary: Create a folder. Without a slug, one is made from the name.
    input:
      fields:
        name: *name
        slug?: *slug
    reply: Folder
  deleteFolder:
    route: DELETE /folders/{id}
    summary: Delete an empty folder.
  moveResume:
    route: POST /resumes/{id}/move
    summary: Move a resume to another folder, or to the root.
    input:
      fields: {folderId: *folder}
    reply: Resume
