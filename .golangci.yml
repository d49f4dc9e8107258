version: "2"

run:
  allow-parallel-runners: true
  build-tags: [upgrade, runtimes, matrix, fixtures]

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - gosec
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - sloglint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        store: # daemon/ chooses and opens the backend; all other code reaches it through ledger/ and core/
          files: ["!$test", "!**/internal/ledger/**", "!**/internal/core/**", "!**/internal/daemon/**", "!**/ledgertest/**"]
          deny:
            - pkg: kept/ledgerd/internal/ledger/store
              desc: use core/view for what follows from the log, and core/working for other state
        format:
          files: ["!$test", "**/internal/ledger/entry/**", "**/internal/core/commitment/**"]
          deny:
            - pkg: kept/guest/wire
              desc: the stored format and the rules must not change with the transport
    gocognit:
      min-complexity: 30
    gosec:
      excludes:
        - G104 # errcheck reports unchecked errors
        - G115 # flags every conversion of a length or a sequence number
        # Paths, programs and addresses come from the operator's own flags and files.
        - G204
        - G304
        - G702
        - G703
        - G704
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules
    rules:
      - path: _test\.go
        linters: [gosec] # seeded randomness, made-up secrets and loose file modes are the point there
      - source: \) decide\(
        linters: [unparam] # every event has the one signature, though only some can be refused

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [kept]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
