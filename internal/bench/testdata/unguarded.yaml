# A product that takes only whole documents, and has no version guard.
extends: profile.yaml
documents:
  resume:
    version: null
    write: !replace {operation: "PUT resumes/{id}/data", document: ""}
