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
  jobs:delete: {title: "Delete job applications, their notes and files for good", risky: true, optional: true}

errors:
  - when: .body.code? == "RESUME_LOCKED" # It comes as a 500.
    say: This resume is locked (RESUME_LOCKED). If the user agrees, unlock_resume unlocks it; or work on a duplicate.
    status: 423
  - when: .body.code? == "RESUME_SLUG_ALREADY_EXISTS"
    say: Another of the user's resumes has this slug. Choose a different one.
  - when: .status == 500 and (.path | test("/applications/(.*/)?ai/")) # The reply gives no reason.
    say: The app's AI failed. No AI provider can be used unless the site's operator has set ENCRYPTION_SECRET; or else the user's provider failed. You can do this work yourself.
  - when: .body.code? == "TOO_MANY_REQUESTS"
    wait: .body.data.reset / 1000 - now
  - when: .body.code? == "RATE_LIMITED"
    wait: .body.details.tryAgainIn / 1000

documents:
  # It only gives writes a queue, so that two additions to one list both stay.
  application: {read: "GET applications/{id}"}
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
    warnings:
      summary_not_in_layout: null
      markdown:
        paths:
          - /summary/content
          - /sections/*/items/*/description
          - /sections/experience/items/*/roles/*/description
          - /customSections/*/items/*/description
          - /customSections/*/items/*/roles/*/description
          - /customSections/*/items/*/content
          - /customSections/*/items/*/recipient
      no_heading:
        paths: &sections [/summary, /sections/*, /customSections/*]
        reads: [title, type, hidden, content, items/*/hidden]
        when: |
          (.title | trim) == "" and (.hidden | not) and .type != "cover-letter"
          and (.type or (.content // "") != "" or any(.items[]?; .hidden | not))
        say: This section prints with no heading. Set its title.
      # A cover letter has a PDF of its own, and leafish prints the summary in its header.
      not_in_layout:
        paths: *sections
        reads: [id, type, hidden, content, items/*/hidden, /metadata/layout/pages, /metadata/template]
        when: |
          (.id // $path[-1]) as $key
          | select(all($document.metadata.layout.pages[]; (.main | index($key)) or (.fullWidth | not) and (.sidebar | index($key)) | not)
            and (.hidden | not) and .type != "cover-letter"
            and (.type or (.content // "") != "" and $document.metadata.template != "leafish" or any(.items[]?; .hidden | not)))
          | $key
        say: >-
          This section does not print, because no page of the layout shows it (a fullWidth page shows no sidebar).
          Add its key or id at /metadata/layout/pages/0/main/-, or set its hidden to true.
          To place a new section in the same patch, give it an id of your own.
      twice_in_layout:
        paths: [/metadata/layout/pages]
        when: "[.[] | .main[], (select(.fullWidth | not) | .sidebar[])] | group_by(.) | map(.[1])"
        say: The layout lists this section more than once, and it prints each time. Remove all but one.
      unknown_in_layout:
        paths: [/metadata/layout/pages/*/main/*, /metadata/layout/pages/*/sidebar/*]
        reads: [/sections/*/hidden, /customSections/*/id]
        when: select(IN("summary", ($document.sections | keys[]), $document.customSections[].id) | not)
        say: This names no section, and is ignored. Use summary, a key of /sections or a custom section's id, or remove it.
      cover_letter_in_layout:
        paths: [/customSections/*]
        reads: [id, type, hidden, /metadata/layout/pages]
        when: .type == "cover-letter" and (.hidden | not) and (.id | IN($document.metadata.layout.pages[] | .main[], (select(.fullWidth | not) | .sidebar[])))
        say: If the resume is shared, its public PDF includes this cover letter. Remove its id from /metadata/layout/pages; its own PDF needs no place there.
      unnamed_role:
        paths: [/sections/experience/items/*/roles/*/position, /customSections/*/items/*/roles/*/position]
        when: trim == ""
        say: A role does not print while its position is blank. Fill it in.
      color:
        paths: [/metadata/design/colors/*, /picture/borderColor, /picture/shadowColor]
        when: select(test("^\\s*(#[0-9a-f]{3}|#[0-9a-f]{6}|black|)\\s*$|rgba?\\(?\\s*([\\d.]+%?[,\\s]+){2}[\\d.]"; "i") | not)
        say: "This color prints as black. Write it as rgba(30, 58, 138, 1) or #1e3a8a."
      # The product has some 500 fonts and no API that lists them. So this knows only what is surely not
      # one: a lower-case start, a CSS list, and the fonts of Windows and macOS that people ask for.
      font:
        paths: [/metadata/typography/*/fontFamily]
        when: |
          select(test("^[^A-Z]|[,\"']| $|^(Helvetica|Arial|Calibri|Cambria|Garamond) |^Times( Roman)?$|^Source (Sans|Serif) Pro$|^Computer Modern$")
            or test("^(Aptos|Avenir|Baskerville|Book Antiqua|Bookman|Candara|Century|Comic Sans|Consolas|Constantia|Corbel|Courier New|Didot|Franklin Gothic|Frutiger|Futura|Georgia|Gill Sans|Gotham|Impact|Lucida|Menlo|Microsoft YaHei|Minion|Monaco|Myriad|Optima|Palatino|PingFang|Proxima Nova|Rockwell|San Francisco|Segoe|SF Pro|SimHei|SimSun|Tahoma|Trebuchet|Univers|Verdana)\\b"))
        say: Reactive Resume has no such font, and prints IBM Plex Serif instead. Use one such as Inter, Roboto, Lato, Helvetica, Merriweather or EB Garamond.
    guide: |
      /basics is the person, /summary and /sections hold the content, and /metadata is the design.
      To hide an item or a section without losing it, set its hidden to true.
      A shared resume's public data includes what is hidden.
      A section shows only if /metadata/layout/pages lists its key or, for a custom section, its id. It has a heading only if it has a title.
      To add and place a custom section in one patch, choose its id: [{"op":"add","path":"/customSections/-","value":{"id":"talks","type":"projects","title":"Talks","items":[]}},{"op":"add","path":"/metadata/layout/pages/0/main/-","value":"talks"}]
      The resume's own name, slug and tags are not part of the document: update_resume changes those.

      ## Design
      /metadata/template has one column in onyx, bronzor, kakuna, lapras, meowth, rhyhorn and scizor, and a sidebar in azurill, chikorita, ditgar, ditto, gengar, glalie, leafish and pikachu.
      A fontFamily in /metadata/typography is one of some 500 popular Google Fonts, spelled exactly. Any other name prints as IBM Plex Serif, not always with a warning. These work: Inter, Roboto, Open Sans, Lato, Source Sans 3, IBM Plex Sans, Helvetica, Arial, Calibri, Merriweather, Lora, EB Garamond, IBM Plex Serif, Times New Roman, Computer Modern Serif.
      A color is rgba(30, 58, 138, 1) or #1e3a8a, never a name.

      ## To fit one page
      1. Each item of /metadata/layout/pages starts a new page, as does a section's startOnNewPage. Move all the sections into the first item, and remove the others.
      2. In /metadata/typography/body, lower lineHeight to 1.2 and fontSize to 9. In /metadata/page, lower gapY (between items) to 3 and marginY (also between sections) to 10. Each saves up to a tenth.
      3. If it is still too long, in a one-column template set columns to 3 on skills, languages and interests. A template with a sidebar saves about a quarter. Or ask the user what to hide or shorten.
      Check with view_resume. The format free-form is one page of any length, which does not suit paper.

tools:
  get_resume: null
  patch_resume: null
  create_folder: null
  move_to_folder: null
  delete_folder: null

  # With these paths a model can read a part, or set a field, without first reading the whole.
  read_resume:
    like: get_resume
    description: >-
      Read a resume and its version. Paths, here and in patches, start inside the result's data:
      /basics/{name,headline,email,phone,location}, /summary/content, /sections/{experience,education,skills,projects,…}/items,
      /customSections (which may hold more jobs), /metadata (the design).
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
        as: id
        request: .tags //= [] | .slug //= (.name | slug([$steps.others[]?.slug]))
      # The product leaves titles empty, and its PDF then has no headings. These are the words that its editor shows.
      - {operation: getResume, request: "{id: $steps.id}", as: created}
      - operation: patchResume
        when: any($steps.created.data | .summary, .sections[], .customSections[]; .title == "")
        request: &headings |
          {id: $steps.id, operations: [$steps.created.data
            | ["summary", "summary", .summary], (.sections | to_entries[] | ["sections/\(.key)", .key, .value]),
              (.customSections | to_entries[] | ["customSections/\(.key)", .value.type, .value])
            | select(.[2].title == "")
            | {op: "replace", path: "/\(.[0])/title", value: (.[1] | (.[:1] | ascii_upcase) + .[1:])}]}
    result: '{id: $steps.id, url: "\($origin)/builder/\($steps.id)"}'
    destructive: false

  # Import and duplicate both overwrite the locale, so a later step puts it back.
  import_resume:
    operation: null
    prepare: include "jsonresume"; include "reactive-resume"; prepare(resume)
    steps:
      - {operation: listResumes, when: .name, request: "{}", as: others}
      - {operation: importResume, request: "{data}", as: id}
      - operation: patchResume
        as: created
        request: '{id: $steps.id, operations: [{op: "replace", path: "/metadata/page/locale", value: .data.metadata.page.locale}]}'
      # In another language, English headings would replace those that the editor shows.
      - operation: patchResume
        when: $steps.created.data | (.metadata.page.locale | startswith("en")) and any(.summary, .sections[], .customSections[]; .title == "")
        request: *headings
      - operation: updateResume # Import takes no name.
        when: .name
        request: '{id: $steps.id, name, slug: (.name | slug([$steps.others[]?.slug]))}'
    result: |
      $steps.created.data as $stored
      | [$args.data | paths(type != "object" and type != "array") as $path
         | select(getpath($path) != (try ($stored | getpath($path)) catch null)) | "/" + ($path | join("/"))] as $lost
      | {id, name, url: "\($origin)/builder/\(.id)"} + $steps.prepare.report + if $lost == [] then {} else {notStoredAsSent: $lost[:20]} end
    destructive: false

  duplicate_resume:
    description: >-
      Copies a resume, so that it can be tailored while the original stays as it is. Returns the copy's id and a link to it.
      Its items keep their ids: if you have just read the original, patch the copy by @id, with no new read and no base.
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
          | .name //= "\($from.name) (copy)" | .tags //= $from.tags | .slug //= (.name | slug([$steps.others[]?.slug]))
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
      + if $args.isPublic then {public: [
          "Anyone with the link\(if .hasPassword then " and its password" else "" end) sees the resume"
          + ([.data.basics | ("email", "phone", "location") as $key | select(.[$key] != "") | $key]
             | if . == [] then "." else ", including its \(join(", "))." end),
          (.data | [.metadata.layout.pages[] | .main[], (select(.fullWidth | not) | .sidebar[])] as $placed
           | ([(select(.picture.hidden and .picture.url != "") | "/picture"),
               (path(.summary, .sections[], .customSections[]) as $at | getpath($at) | ($at | "/" + join("/")) as $path
                | select((.content // "") != "" or (.items | length) > 0)
                | if .hidden or ((.id // $at[-1]) | IN($placed[]) | not) then $path
                  else "\($path)/items/\(.items // [] | to_entries[] | select(.value.hidden).key)" end)]
              | select(. != [])
              | "Its public data also holds what is hidden or not in the layout: \(.[:10] | join(", "))\(if length > 10 then " and \(length - 10) more" else "" end). To keep that private, share a copy without it."),
             (.customSections | to_entries[]
              | select(.value | .type == "cover-letter" and (.hidden | not) and any(.items[]; .hidden | not) and (.id | IN($placed[])))
              | "The public page and PDF show the cover letter /customSections/\(.key). To keep it private, share a copy without it."),
             (select(.metadata.notes != "") | "The notes stay private."))]} else {} end
      + if $steps.before then {oldTags: $steps.before.tags} else {} end

  download_resume_pdf:
    request: |
      if .target == "cover-letter"
        and all($steps.resume.data.customSections[] | select(.type == "cover-letter" and (.hidden | not)) | .items[]; .hidden)
      then error("This resume has no visible cover letter.") end

  upload_resume_photo:
    optional: true
    upload: !replace
      operation: POST storage/uploadFile # The OpenAPI document omits it.
      patch: '[{op: "replace", path: "/picture/url", value: .url}, {op: "replace", path: "/picture/hidden", value: false}]'

  list_resume_versions:
    description: Lists a resume's saved versions, newest first. Each holds the state after an edit.

  # These 14 tools do the work of the product's 19 for its tracker. Where the names differ:
  #   get_application             read_application
  #   get_application_stats       also list_application_tags
  #   add_job                     create_application
  #   update_applications         bulk_update_applications
  #   save_application_entry      add_application_note, update_application_timeline_entry
  #   attach_application_file     attach_application_document
  #   delete_from_application     delete_application_timeline_entry, remove_application_document
  #   delete_applications         delete_application, bulk_delete_applications
  #   extract_job_details         autofill_application_from_job
  #   ask_application_ai          score_application_match, draft_application_message
  #   tailor_application_with_ai  tailor_resume_for_application
  list_applications:
    title: List applications
    description: Lists the jobs in the user's tracker, a page at a time, the last changed first.
    operation: listApplications
    scope: jobs:read
    args:
      status?: Only jobs with this status.
      tags?: Only jobs that have all of these tags.
      includeArchived?: Also list archived jobs.
      limit?: {type: integer, minimum: 1, maximum: 100, description: The size of the page. The default is 25.}
      offset?: {type: integer, minimum: 0, description: The nextOffset of the page before.}
    request: "{status, tags, includeArchived}"
    result: |
      ($args.offset // 0) as $from | ($from + ($args.limit // 25)) as $to
      | {applications: .[$from:$to] | map({id, company, role, status, matchScore, updatedAt}
           + ({tags, followUpAt, archived} | with_entries(select(.value and .value != [])))),
         total: length, nextOffset: (if $to < length then $to else null end)}

  get_application:
    title: Get an application
    description: Gets one tracked job, with its posting, notes, contacts, files and resume. Its timeline is in activity.
    operation: getApplication
    scope: jobs:read
    args: {id: &application An id from list_applications.}

  get_application_stats:
    optional: true
    title: Sum up the tracker
    description: Counts the jobs that are not archived, by status and by source, and lists every tag in the tracker.
    scope: jobs:read
    args: {}
    steps:
      - {operation: listApplicationTags, as: tags}
      - {operation: getApplicationStats}
    result: ". + {tags: $steps.tags}"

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
      status?: The default is saved.
      stageEnteredAt?: The day that it got this status, as YYYY-MM-DD. The default is today.
      # The operations also take null for these, which some models send in place of nothing.
      location?: &text {type: string}
      salary?: *text
      source?: &source {type: string, description: Where the user found the job.}
      notes?: *text
      followUpAt?: &followUpAt {type: string, description: "When to follow up, such as 2030-01-31T09:00:00Z."}
      followUpNote?: *text
      tags?: {}
      contacts?: People at the employer. type is a label, such as Recruiter.
    request: with_entries(select(.value != "") | if .key == "url" then .key = "sourceUrl" end)
    result: "{id: .}"

  import_applications:
    optional: true
    title: Track many jobs
    description: Starts tracking up to 500 jobs, such as the rows of a spreadsheet. It does not look for jobs that are already tracked.
    operation: importApplications
    scope: jobs:write
    event: application.created

  update_application:
    title: Update an application
    description: Changes one tracked job. What you leave out stays. To erase a text, send it empty as the only change.
    scope: jobs:write
    event: application.updated
    writes: application
    args:
      id: *application
      status?: The new status.
      archived?: An archived job is kept, but left out of lists.
      notes?: {type: string, description: These replace the old notes. save_application_entry adds a note and keeps the others.}
      company?: {}
      role?: {}
      url?: {type: string, description: The link to the posting.}
      jobDescription?: {type: string, maxLength: 20000}
      resumeId?: {type: string, description: The resume to apply with.}
      location?: *text
      salary?: *text
      source?: *source
      followUpAt?: *followUpAt
      followUpNote?: *text
      addTags?: &names {type: array, items: {type: string}}
      removeTags?: *names
      addContacts?:
        type: array
        items:
          type: object
          required: [name]
          additionalProperties: false
          properties: {name: {type: string, minLength: 1}, role: *text, type: {type: string, description: "A label, such as Recruiter."}}
      removeContacts?: {<<: *names, description: "Their names. To change a contact, remove and add it in one call."}
      resumeFileUrl?: &fileUrl {type: string, description: A link to the file that was sent.}
      resumeFileName?: *text
      coverLetterUrl?: *fileUrl
      coverLetterName?: *text
    steps:
      - operation: getApplication
        when: any(.[]; . == "") or .addTags or .removeTags or .addContacts or .removeContacts
        request: "{id}"
        as: before
      - operation: updateApplication
        # The product replaces whole lists, and takes only null for no link, date or resume.
        request: |
          def edited($removed; $added): reduce $added[] as $item (. - $removed; if index([$item]) then . else . + [$item] end);
          $steps.before as $old
          | ([.addTags, .removeTags, .addContacts, .removeContacts] | map(arrays // [])) as [$addTags, $removeTags, $addContacts, $names]
          | if $addTags + $removeTags != [] then .tags = ($old.tags | edited($removeTags; $addTags)) end
          | ($names - [$old.contacts[]?.name]) as $unknown
          | if $unknown != [] then error("No contact is named \($unknown[0] | tojson), so nothing was changed. get_application lists them.") end
          | if $addContacts + $names != []
            then .contacts = ($old.contacts | edited(map(select(.name | IN($names[]))); $addContacts | map({role: "", type: ""} + .))) end
          | del(.addTags, .removeTags, .addContacts, .removeContacts)
          | with_entries(if .key == "url" then .key = "sourceUrl" end | if .value == "" and (.key | test("(Url|At|Id)$")) then .value = null end)
          | if length < 2 then error("Give at least one change, such as status, notes or both.") end
    # What was erased is shown, so that it can be put back: notes as oldNotes, and so on.
    result: |
      {id, company, role, status, notes}
      + if $args.addTags or $args.removeTags then {tags} else {} end
      + if $args.addContacts or $args.removeContacts then {contacts} else {} end
      + ([$args | to_entries[] | select(.value == "").key
          | {("old" + (.[:1] | ascii_upcase) + .[1:]): $steps.before[if . == "url" then "sourceUrl" end]}] | add)

  update_applications:
    optional: true
    title: Update many applications
    description: Sets the status of up to 200 tracked jobs, archives them or adds tags. Returns how many it found.
    operation: bulkUpdateApplications
    scope: jobs:write
    event: application.updated
    destructive: true
    idempotent: true
    request: if del(.ids) | all(. == []) then error("Give status, archived or addTags.") end

  save_application_entry:
    optional: true
    title: Write in an application's timeline
    description: Adds a note to a tracked job's timeline or, with entryId, corrects an entry. Of a change of status, only the date can be corrected.
    scope: jobs:write
    event: application.updated
    args:
      id: *application
      entryId?: &entryId {type: string, minLength: 1, description: An id from get_application's activity.}
      text?: {}
      date?: YYYY-MM-DD. A new note's default is today.
    steps:
      - operation: addApplicationNote
        when: .entryId == null
        request: if .text then . else error("Give the note's text.") end
      - {operation: updateApplicationTimelineEntry, when: .entryId}
    result: |
      {id, entry: (.activity | if $args.entryId then map(select(.id == $args.entryId))[0] else map(select(.type == "note")) | max_by(.id) end)}

  attach_application_file:
    optional: true
    title: Attach a PDF to an application
    description: Stores with a tracked job the PDF that was sent, of up to 3 MB. Use it only if you have the file's bytes.
    scope: jobs:write
    event: application.updated
    args:
      id: *application
      kind: &fileKind {type: string, enum: [resume, cover-letter]}
      fileName: {type: string, minLength: 1, maxLength: 255}
      dataBase64: {type: string, minLength: 1}
    writes: application
    steps:
      - {operation: getApplication, request: "{id}", as: before}
      - operation: POST applications/{id}/documents/{kind}
        file: '{field: "file", name: .fileName, type: "application/pdf", base64: .dataBase64}'
        # The product would delete the file that is there, and takes any bytes for a PDF. JVBERi is "%PDF" in base64.
        request: |
          if $steps.before[if .kind == "resume" then "resumeFileUrl" else "coverLetterUrl" end]
          then error("This application already has a \(.kind) file. If the user agrees, delete_from_application deletes it for good.")
          elif .dataBase64[:6] != "JVBERi" then error("dataBase64 must be a PDF file in base64, with no prefix.") end
          | {id, kind}
    result: '{id, url: (if $args.kind == "resume" then .resumeFileUrl else .coverLetterUrl end)}'

  delete_from_application:
    optional: true
    title: Delete an application's entry or file
    description: Deletes for good one entry of a tracked job's timeline, or one of its files. Ask the user first.
    scope: jobs:delete
    other_scopes: ["jobs:read"]
    event: application.updated
    args:
      id: *application
      entryId?: *entryId
      file?: *fileKind
    steps:
      - operation: deleteApplicationTimelineEntry
        when: if (.entryId == null) == (.file == null) then error("Give either entryId or file.") else .entryId end
      - {operation: removeApplicationDocument, when: .file, request: "{id, kind: .file}"}
    result: "{id, deleted: ($args.entryId // $args.file)}"

  delete_applications:
    optional: true
    title: Delete applications
    description: Deletes up to 200 tracked jobs for good, with their notes and files. Ask the user first; archiving keeps them. Returns how many it found.
    operation: bulkDeleteApplications
    scope: jobs:delete
    other_scopes: ["jobs:read"]
    event: application.deleted
    destructive: true
    idempotent: true

  # These three count as writes even where they store nothing, so that a call that is sent again is paid for once.
  extract_job_details:
    optional: true
    title: Extract a posting's details with AI
    description: Has the app's AI find the employer, role, location and salary in a posting, and stores nothing. It spends the user's AI credit, so prefer to read the posting yourself.
    operation: aiAutofillApplication
    scope: jobs:write
    event: application.ai_used
    open_world: true

  ask_application_ai:
    optional: true
    title: Score or draft with AI
    description: Has the app's AI compare a tracked job with its resume, and saves the score; or has it draft a message, which is neither saved nor sent. It spends the user's AI credit.
    scope: jobs:write
    other_scopes: ["resumes:read"]
    event: application.ai_used
    open_world: true
    args:
      id: *application
      task: {type: string, enum: [match-score, cover-letter, follow-up], description: match-score needs the job's resumeId and jobDescription.}
    steps:
      - {operation: aiApplicationMatchScore, when: .task == "match-score", request: "{id}"}
      - {operation: aiDraftApplicationMessage, when: .task != "match-score", request: "{id, kind: .task}"}

  tailor_application_with_ai:
    optional: true
    title: Tailor an application's resume with AI
    description: Has the app's AI copy a tracked job's resume and rewrite the copy's summary for the posting. The job then links to the copy. It spends the user's AI credit.
    operation: aiTailorResumeForApplication
    scope: jobs:write
    other_scopes: ["resumes:write"]
    event: application.updated
    open_world: true
    args: {id: A job that has a resumeId and a jobDescription.}
    result: '{id: .resumeId, name, url: "\($origin)/builder/\(.resumeId)"}'
