version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign

  exclusions:
    presets:
      - std-error-handling

  settings:
    # A package imports only from the rows below its own. Each rule lists what its row may use, top row first.
    depguard:
      rules:
        desktop:
          list-mode: lax
          files: ["**/backend/desktop/**"]
          deny: [{ pkg: dsh-keeper/, desc: the window goes through backend/keeper }]
          allow:
            - dsh-keeper/backend/desktop
            - dsh-keeper/backend/keeper
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/wording
            - dsh-keeper/backend/internal/dshtest
            - dsh-keeper/backend/internal/sample
        cli:
          list-mode: lax
          files: ["**/backend/cli/**"]
          deny: [{ pkg: dsh-keeper/, desc: the commands go through backend/keeper }]
          allow:
            - dsh-keeper/backend/cli
            - dsh-keeper/backend/keeper
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/wording
            - dsh-keeper/backend/internal/dshtest
            - dsh-keeper/backend/internal/sample
        keeper:
          list-mode: lax
          files: ["**/backend/keeper/**"]
          deny: [{ pkg: dsh-keeper/, desc: &upwards a package imports only from the rows below its own }]
          allow:
            - dsh-keeper/backend/keeper
            - dsh-keeper/backend/internal/
        capability:
          list-mode: lax
          files: ["**/backend/internal/capability/**", "**/backend/internal/sample/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/sample
            - dsh-keeper/backend/internal/change
            - dsh-keeper/backend/internal/catalog
            - dsh-keeper/backend/internal/part/
            - dsh-keeper/backend/internal/dsh/
            - dsh-keeper/backend/internal/bridge
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/wording
        change:
          list-mode: lax
          files: ["**/backend/internal/change/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/catalog
            - dsh-keeper/backend/internal/part/
            - dsh-keeper/backend/internal/dsh/
            - dsh-keeper/backend/internal/bridge
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/wording
        catalog:
          list-mode: lax
          files: ["**/backend/internal/catalog/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/part/
            - dsh-keeper/backend/internal/dsh/
            - dsh-keeper/backend/internal/bridge
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/wording
        part:
          list-mode: lax
          files: ["**/backend/internal/part/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/dsh/
            - dsh-keeper/backend/internal/bridge
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/wording
        dsh:
          list-mode: lax
          files: ["**/backend/internal/dsh/**", "**/backend/internal/bridge/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/dsh/event
            - dsh-keeper/backend/internal/dsh/layout
            - dsh-keeper/backend/internal/dsh/rules
            - dsh-keeper/backend/internal/dsh/sessionlog
            - dsh-keeper/backend/internal/dsh/surface
            - dsh-keeper/backend/internal/fsx
            - dsh-keeper/backend/internal/wording
        fsx:
          list-mode: lax
          files: ["**/backend/internal/fsx/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
          allow:
            - dsh-keeper/backend/internal/wording
        wording:
          list-mode: lax
          files: ["**/backend/internal/wording/**", "!$test"]
          deny: [{ pkg: dsh-keeper/, desc: *upwards }]
        test-support:
          files: ["!$test", "!**/backend/internal/dshtest/**"]
          deny: [{ pkg: dsh-keeper/backend/internal/dshtest, desc: only tests start DSH }]
        tests-of-internal:
          files: ["**/backend/internal/**_test.go"]
          deny:
            - { pkg: dsh-keeper/backend/desktop, desc: *upwards }
            - { pkg: dsh-keeper/backend/cli, desc: *upwards }
            - { pkg: dsh-keeper/backend/keeper, desc: *upwards }

    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^gjson\.Valid(Bytes)?$', msg: 'it recurses without limit, so use fsx.IsJSON' }

    usetesting:
      os-mkdir-temp: false

    revive:
      enable-default-rules: true
      rules:
        - { name: unused-parameter, disabled: true }

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [dsh-keeper]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
