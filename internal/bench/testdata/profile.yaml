# The standard profile over the benchmark's mock, with two calls that pass a reply through.
extends: standard

keys:
  prefix: bench_

documents:
  resume:
    html: [/summary/content, /**/items/*/description, /**/roles/*/description]

tools:
  get_statistics: {operation: getStatistics, scope: "resumes:read"}
  fetch_resume: {operation: getResume, scope: "resumes:read"}
  list_resumes: !replace
    operation: listResumes
    scope: resumes:read
    result: "{resumes: map({id, name, tags, isPublic, updatedAt}), total: length}"
  upload_resume_photo:
    upload: {operation: POST photos, patch: '[{op: "replace", path: "/basics/website/url", value: .url}]'}

  create_folder: null
  move_to_folder: null
  delete_folder: null
