# Reactive Resume 5. The upstream URL ends in /api/openapi.
extends: standard
name: reactive-resume
title: Reactive Resume
openapi: spec.json

# get-session names a key's owner but allows only 60 calls a minute, so the
# tags are what show that a key is live.
keys: !replace
  check: listResumeTags
  identify: &whoami GET /api/auth/get-session
  subject: .user.id
  name: .user.email
  page: /dashboard/settings/api-keys

session: !replace
  identify: *whoami
  subject: .user.id
  name: .user.email
  login: /auth/login # It cannot be told where to come back to.
  mint: {operation: POST /api/auth/api-key/create, request: "{name: .name[:32]}", key: .key, id: .id}
  revoke: {operation: POST /api/auth/api-key/delete, request: "{keyId: .id}"}

scopes:
  jobs:read: {title: Read your job applications}
  jobs:write: {title: Add and update job applications, includes: ["jobs:read"]}

errors:
  - when: .body.code? == "RESUME_LOCKED" # It comes as a 500.
    say: This resume is locked (RESUME_LOCKED). If the user agrees, unlock_resume unlocks it; or work on a duplicate.
    status: 423
  - when: .body.code? == "RESUME_SLUG_ALREADY_EXISTS"
    say: Another of the user's resumes has this slug. Choose a different one.
  - when: .body.code? == "TOO_MANY_REQUESTS"
    wait: .body.data.reset / 1000 - now
  - when: .body.code? == "RATE_LIMITED"
    wait: .body.details.tryAgainIn / 1000

documents:
  resume:
    page: /builder/{id}
    html:
      - /summary/content
      - /metadata/notes
      - /**/items/*/description
      - /**/roles/*/description
      - /customSections/*/items/*/content
      - /customSections/*/items/*/recipient
    # /**/items/* is an item of any section, custom ones too.
    defaults:
      /**/hidden: false
      /**/icon: ""
      /**/website/label: ""
      /**/description: ""
      /**/period: ""
      /**/location: ""
      /**/phone: ""
      /**/items/*/position: ""
      /**/items/*/degree: ""
      /**/items/*/area: ""
      /**/items/*/grade: ""
      /**/items/*/proficiency: ""
      /**/items/*/fluency: ""
      /**/items/*/date: ""
      /**/items/*/awarder: ""
      /**/items/*/issuer: ""
      /**/items/*/publisher: ""
      /**/items/*/recipient: ""
      /basics/headline: ""
      /basics/email: ""
      /basics/website: {url: "", label: ""}
      /basics/customFields: []
      /customSections/*/items: []
      /metadata/layout/pages/*/fullWidth: false
      /metadata/layout/pages/*/sidebar: []
    design: [/picture, /metadata, /**/icon, /**/iconColor, /**/columns]
    guide: |
      /basics is the person, /summary and /sections hold the content, and /metadata is the design.
      To hide an item or a section without losing it, set its hidden to true.
      A section shows only if /metadata/layout/pages lists its key or, for a custom section, its id.
      The resume's own name, slug and tags are not part of the document: update_resume changes those.

tools:
  get_resume: null
  patch_resume: null
  create_folder: null
  move_to_folder: null
  delete_folder: null

  read_resume: {like: get_resume}
  apply_resume_patch: {like: patch_resume}

  list_resumes: !replace
    title: List resumes
    description: Lists the user's resumes, without content. Other tools take their ids from here.
    operation: listResumes
    scope: resumes:read
    args:
      tags?: Only resumes that have all of these tags.
      sort?: The default is lastUpdatedAt.
    result: "{resumes: map(del(.createdAt))}"

  list_resume_tags:
    title: List tags
    description: Lists every tag on the user's resumes.
    operation: listResumeTags
    scope: resumes:read
    result: "{tags: .}"

  get_resume_analysis:
    title: Get the saved analysis
    description: Gets the latest AI analysis saved in the app, or null.
    operation: getResumeAnalysis
    scope: resumes:read
    args: &resume {id: {type: string}}
    result: "{analysis: .}"

  get_resume_statistics:
    title: Get statistics
    description: Counts a resume's views and downloads.
    operation: getResumeStatistics
    scope: resumes:read
    args: *resume

  create_resume:
    args:
      name: Its name in the user's list.
      slug?: &slug The last part of its share link.
      tags?: Tags to file it under.
      withSampleData?: Start from placeholder content.
    operation: null
    steps:
      - &others {operation: listResumes, when: .slug == null, request: "{}", as: others}
      - operation: createResume
        request: .tags //= [] | .slug //= (.name | slug($steps.others | map(.slug)))
    result: '{id: ., url: "\($origin)/builder/\(.)"}'

  # Import and duplicate both overwrite the locale, so a last step puts it back.
  import_resume:
    operation: null
    steps:
      - {operation: importResume, as: id}
      - operation: patchResume
        request: '{id: $steps.id, operations: [{op: "replace", path: "/metadata/page/locale", value: .data.metadata.page.locale}]}'
    result: |
      .data as $stored
      | [$args.data | paths(type != "object" and type != "array") as $path
         | select(getpath($path) != (try ($stored | getpath($path)) catch null)) | "/" + ($path | join("/"))] as $lost
      | {id, name, url: "\($origin)/builder/\(.id)"} + if $lost == [] then {} else {notStoredAsSent: $lost[:20]} end
    destructive: false

  duplicate_resume:
    operation: null
    args:
      id: The resume to copy.
      name?: The copy's name.
      slug?: *slug
      tags?: The default is the original's.
    steps:
      - {operation: getResume, request: "{id}", as: original}
      - *others
      - operation: duplicateResume
        as: id
        request: |
          $steps.original as $from
          | .name //= "\($from.name) (copy)" | .tags //= $from.tags | .slug //= (.name | slug($steps.others | map(.slug)))
      - operation: patchResume
        request: '{id: $steps.id, operations: [{op: "replace", path: "/metadata/page/locale", value: $steps.original.data.metadata.page.locale}]}'
    result: '{id, name, url: "\($origin)/builder/\(.id)"}'
    destructive: false

  update_resume:
    steps:
      - {operation: getResume, when: ".tags == []", request: "{id}", as: before}
      - operation: updateResume
        as: resume
        request: if length < 2 then error("Give at least one of name, slug, tags and isPublic.") end
      - {operation: *whoami, when: $steps.resume.isPublic, request: "{}", as: session}
    result: |
      $steps.resume | {id, name, slug, tags, isPublic,
        shareUrl: (if .isPublic then "\($origin)/\($steps.session.user.username | @uri)/\(.slug | @uri)" else null end)}
      + if $steps.before then {oldTags: $steps.before.tags} else {} end

  download_resume_pdf:
    request: |
      if .target == "cover-letter"
        and all($steps.resume.data.customSections[] | select(.type == "cover-letter" and (.hidden | not)) | .items[]; .hidden)
      then error("This resume has no visible cover letter.") end

  upload_resume_photo:
    upload: !replace
      operation: POST storage/uploadFile # The OpenAPI document omits it.
      patch: '[{op: "replace", path: "/picture/url", value: .url}, {op: "replace", path: "/picture/hidden", value: false}]'

  list_resume_versions:
    description: Lists a resume's saved versions, newest first. Each holds the state after an edit.

  list_applications:
    title: List applications
    description: Lists the jobs in the user's tracker, a page at a time.
    operation: listApplications
    scope: jobs:read
    args:
      status?: Only jobs with this status.
      limit?: {type: integer, minimum: 1, maximum: 100, description: The size of the page. The default is 25.}
      offset?: {type: integer, minimum: 0, description: The nextOffset of the page before.}
    request: "{status}"
    result: |
      ($args.offset // 0) as $from | ($from + ($args.limit // 25)) as $to
      | {applications: .[$from:$to] | map({id, company, role, status, matchScore, updatedAt}),
         total: length, nextOffset: (if $to < length then $to else null end)}

  get_application:
    title: Get an application
    description: Gets one tracked job, with its posting, status, notes and resume.
    operation: getApplication
    scope: jobs:read
    args: {id: An id from list_applications.}

  add_job:
    title: Track a job
    description: Starts tracking a job. The link is only stored, so give the employer and role too.
    operation: createApplication
    scope: jobs:write
    event: application.created
    args:
      company: The employer.
      role: The job's title.
      url?: {type: string, minLength: 1, description: The link to the posting.}
      jobDescription?: {type: string, minLength: 1, maxLength: 20000, description: The posting's text.}
      resumeId?: {type: string, minLength: 1, description: The resume to apply with.}
    request: "{company, role, sourceUrl: .url, jobDescription, resumeId}"
    result: "{id: .}"

  update_application:
    title: Update an application
    description: Changes a tracked job's status, its notes, or both.
    scope: jobs:write
    event: application.updated
    args:
      id: An id from list_applications.
      status?: The new status.
      # The operation also takes null, which would erase them.
      notes?: {type: string, description: "These replace the old notes. To erase them, send an empty text as the only change."}
    steps:
      - {operation: getApplication, when: .notes == "", request: "{id}", as: before}
      - operation: updateApplication
        request: if length < 2 then error("Give status, notes or both.") end
    result: "{id, company, role, status, notes} + if $steps.before then {oldNotes: $steps.before.notes} else {} end"
