version: 2
project_name: driftscan

before:
  hooks:
    - make completions

builds:
  - main: ./cmd/driftscan
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs/*.md
      - docs/*.json
      - docs/*.png
      - examples/**/*
      - src: bin/completions/*
        dst: completions
        strip_parent: true

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "0.0.0-snapshot-{{ .ShortCommit }}"
