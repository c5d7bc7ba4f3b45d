schemas:
  Application:
    fields:
      id: string
      sourceUrl: string
      company: string
      role: string
      location: string
      jobDescription: string
      keywords: &words {type: array, items: string}
      status: &status {type: string, enum: [saved, applied, screening, interview, offer, rejected]}
      notes: string
      resumeId: {type: [string, "null"], description: The resume that applying sends.}
      matchScore: &score {type: [integer, "null"], description: The percentage of keywords that are among the resume's skills.}
      applyRun:
        type: [object, "null"]
        fields: {status: {type: string, enum: [awaiting_submit, submitted]}, note: string}
      createdAt: string
      updatedAt: string
  JobSearch:
    fields: {id: string, resumeId: string, status: {type: string, enum: [draft, completed]}, targets: *words, found: integer, method: string}

operations:
  listApplications:
    route: GET /applications
    summary: List tracked jobs, newest first.
    input:
      fields:
        status?: *status
    reply: {type: array, items: Application}
  getApplication:
    route: GET /applications/{id}
    summary: Get a tracked job.
    reply: Application
  addJob:
    route: POST /applications/from-link
    summary: Track a job by its link, which is never opened. A link that is already tracked returns that job, with the resume that is named.
    input:
      fields:
        url: {type: string, pattern: "^https?://", maxLength: 2000}
        resumeId?: {type: string, description: The default is the resume that was changed last.}
    reply: Application
  updateApplication:
    route: PUT /applications/{id}
    summary: Change a tracked job's status or notes.
    input:
      fields:
        status?: *status
        notes?: {type: string, maxLength: 20000}
      minProperties: 1
    reply: Application
  applyToJob:
    route: POST /applications/{id}/apply
    summary: Spend a credit to record a filled application form. No employer is contacted.
    reply: Application
  submitApplication:
    route: POST /applications/{id}/submit
    summary: Spend a credit to record that the filled form was submitted.
    reply: Application
  draftJobSearch:
    route: POST /job-searches
    summary: Draft a search for the job titles in a resume.
    input:
      fields: {resumeId: string}
    reply: JobSearch
  getJobSearch:
    route: GET /job-searches/{id}
    summary: Get a search's status and targets.
    reply: JobSearch
  startJobSearch:
    route: POST /job-searches/{id}/start
    summary: Spend a search to run a draft against the built-in postings.
    reply: JobSearch
  listDiscoveryMatches:
    route: GET /discovery/matches
    summary: List the jobs that searches found and that are not yet tracked, best first.
    reply:
      type: array
      items:
        fields: {sourceUrl: string, company: string, role: string, location: string, jobDescription: string, keywords: *words, matchScore: *score, resumeId: string}
