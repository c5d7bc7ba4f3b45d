# The reactive-resume profile over the benchmark's mock, with the standard names for a read and a patch.
extends: reactive-resume
keys: !replace {identify: GET me, subject: .id, prefix: bench_}
tools:
  get_resume: {read: resume, scope: "resumes:read"}
  patch_resume: {patch: resume, scope: "resumes:write", event: resume.updated}
  read_resume: null
  apply_resume_patch: null
