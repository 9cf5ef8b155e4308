version: "2"
run:
  build-tags: [e2e]
  timeout: 15m
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, lll, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules: [colour, honours, behaviour, labelled]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
