version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    staticcheck:
      # Errors that a model or a person reads are whole sentences.
      checks: [all, -ST1005]
    revive:
      enable-default-rules: true
      rules:
        - {name: error-strings, disabled: true}
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
