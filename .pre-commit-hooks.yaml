- id: metadata-ls-check
  name: metadata-ls check
  description: Find mistakes in Netron's *-metadata.json files.
  entry: metadata-ls check --skip-unrelated
  language: python
  # An overlay lies on the installed Netron's file. The pin gives everybody the same findings.
  additional_dependencies: [netron==9.3.8]
  files: -metadata\.json5?$
  require_serial: true

- id: metadata-ls-check-new
  name: metadata-ls check (new findings)
  description: Find the mistakes that a commit adds to Netron's *-metadata.json files.
  entry: metadata-ls check --skip-unrelated --base HEAD
  language: python
  additional_dependencies: [netron==9.3.8]
  files: -metadata\.json5?$
  require_serial: true

- id: metadata-ls-format
  name: metadata-ls format
  description: Format Netron's *-metadata.json files, each in its own layout.
  entry: metadata-ls format --skip-unrelated
  language: python
  additional_dependencies: [netron==9.3.8]
  files: -metadata\.json5?$
  require_serial: true
